package dev.tartan.internal.trace;

import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.Slice;
import dev.tartan.internal.op.Fold;
import dev.tartan.internal.op.Lists;
import dev.tartan.internal.op.View;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Which element of a value a loop needs at each of its positions, with an entry for each axis. */
record Path(List<Track> tracks) {
  /**
   * At position i of a loop's axis of extent n, the index {@code start + step * ((i - shift) mod
   * n)}.
   *
   * @param axis the loop's, or -1 if the index is always {@code start}
   */
  record Track(int axis, long start, long step, long shift) {
    static final Track FIRST = at(0);

    static Track at(long index) {
      return new Track(-1, index, 0, 0);
    }

    boolean moves() {
      return axis >= 0;
    }

    long end(long[] loop) {
      return moves() ? start + step * (loop[axis] - 1) : start;
    }
  }

  /** Returns the path of a value that has the loop's shape. */
  static Path identity(long[] loop) {
    return new Path(
        IntStream.range(0, loop.length)
            .mapToObj(axis -> loop[axis] == 1 ? Track.FIRST : new Track(axis, 0, 1, 0))
            .toList());
  }

  /** Returns the path of a fold's result, in a loop over the fold's terms. */
  static Path folded(long[] loop, Fold fold) {
    List<Track> tracks = new ArrayList<>(identity(loop).tracks);
    for (int axis : fold.axes().reversed()) {
      tracks.remove(axis);
      if (fold.keepDims()) {
        tracks.add(axis, Track.FIRST);
      }
    }
    return new Path(tracks);
  }

  /** Returns the path of an operand that broadcasts to this path's value. */
  Path broadcastFrom(long[] operand) {
    int added = tracks.size() - operand.length;
    return new Path(
        IntStream.range(0, operand.length)
            .mapToObj(axis -> operand[axis] == 1 ? Track.FIRST : tracks.get(axis + added))
            .toList());
  }

  /** Returns the path of a tensor of which this path's value is a box. */
  Path within(List<Slice> box) {
    List<Track> outer = new ArrayList<>();
    for (Track track : tracks) {
      Slice slice = box.get(outer.size());
      outer.add(
          new Track(
              track.axis,
              slice.start() + slice.step() * track.start,
              slice.step() * track.step,
              track.shift));
    }
    return new Path(outer);
  }

  /** Returns the path of the operand of a {@link Fusibility#isView view}, if there is one. */
  @Nullable Path through(Node view, long[] loop) {
    long[] operand = view.operands.getFirst().shape();
    return switch (view.primitive) {
      case View.Section it -> within(it.box());
      case View.Broadcast _ -> broadcastFrom(operand);
      case View.Transpose it ->
          new Path(
              Arrays.stream(Axes.inverse(Lists.ints(it.order()))).mapToObj(tracks::get).toList());
      case View.Roll it -> unrolled(it, operand[it.axis()], loop);
      default -> withUnitAxesOf(operand, view.result().shape());
    };
  }

  private @Nullable Path unrolled(View.Roll roll, long extent, long[] loop) {
    Track track = tracks.get(roll.axis());
    if (track.moves() && (track.step != 1 || loop[track.axis] != extent)) {
      return null;
    }
    List<Track> changed = new ArrayList<>(tracks);
    changed.set(
        roll.axis(),
        track.moves()
            ? new Track(track.axis, 0, 1, (track.shift + roll.shift()) % extent)
            : Track.at(Math.floorMod(track.start - roll.shift(), extent)));
    return new Path(changed);
  }

  private Path withUnitAxesOf(long[] operand, long[] shape) {
    Iterator<Track> longer =
        IntStream.range(0, shape.length)
            .filter(axis -> shape[axis] != 1)
            .mapToObj(tracks::get)
            .iterator();
    List<Track> changed = new ArrayList<>();
    for (long extent : operand) {
      changed.add(extent == 1 ? Track.FIRST : longer.next());
    }
    return new Path(changed);
  }

  /** Returns how many elements the loop reaches along this path. */
  double reached(long[] loop) {
    return tracks.stream()
        .filter(Track::moves)
        .mapToDouble(track -> (double) loop[track.axis])
        .reduce(1, (a, b) -> a * b);
  }

  /** Returns whether two paths through one value surely have no element in common. */
  boolean avoids(Path other, long[] loop) {
    for (int axis = 0; axis < tracks.size(); axis++) {
      Track a = tracks.get(axis);
      Track b = other.tracks.get(axis);
      if (Math.max(a.start, a.end(loop)) < Math.min(b.start, b.end(loop))
          || Math.max(b.start, b.end(loop)) < Math.min(a.start, a.end(loop))) {
        return true;
      }
    }
    return false;
  }
}
