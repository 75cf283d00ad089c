package dev.tartan.internal.trace;

import dev.tartan.array.internal.Slice;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.fuse.Access;
import dev.tartan.internal.exec.dense.DenseShard;
import dev.tartan.internal.exec.dense.shape.Joining;
import dev.tartan.internal.exec.dense.shape.Slicing;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.Placement;
import dev.tartan.layout.internal.Distributions;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How each rank reaches, in a tensor, the elements that its part of a loop needs: in its own shard,
 * in that and a rim of its neighbours' elements, or only after the tensor has moved.
 *
 * @param rim the width that is needed along each axis, the same on all ranks; null if it must move
 * @param wraps whether the rim goes round the ends of each axis
 * @param first the index in this rank's shard that the loop starts at
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared or changed.
record Fetch(Path path, Distribution space, long @Nullable [] rim, boolean[] wraps, long[] first) {
  static Fetch of(Distribution source, Path path, Distribution space, int rank) {
    long[] rim = new long[source.ndim()];
    boolean[] wraps = new boolean[rim.length];
    long[] first = new long[rim.length];
    Fetch moving = new Fetch(path, space, null, wraps, new long[rim.length]);
    for (int axis = 0; axis < rim.length; axis++) {
      Path.Track track = path.tracks().get(axis);
      Placement held = source.placement(axis);
      Placement loop = track.moves() ? space.placement(track.axis()) : unitAxisBeside(held, space);
      if (held.parts() == 1) {
        boolean cut = track.moves() && loop.parts() > 1;
        if (cut && (loop.kind() == Placement.Kind.CYCLIC || track.shift() != 0)) {
          return moving;
        }
        first[axis] =
            track.start() + (cut ? track.step() * loop.indices(loop.partOfRank(rank)).first() : 0);
      } else if (!source.mesh().equals(space.mesh())
          || !Arrays.equals(held.meshAxes(), loop.meshAxes())) {
        return moving;
      } else if (!held.equals(loop)
          || track.start() != 0
          || track.step() != 1
          || track.shift() != 0) {
        wraps[axis] = track.shift() != 0;
        long shift =
            2 * track.shift() > loop.extent() ? track.shift() - loop.extent() : track.shift();
        if (held.kind() != Placement.Kind.BLOCKS
            || loop.kind() != Placement.Kind.BLOCKS
            || track.step() < 0
            || (wraps[axis] && loop.extent() != held.extent())) {
          return moving;
        }
        rim[axis] =
            overhang(held.boundaries(), loop.boundaries(), track.start() - shift, track.step());
        if (rim[axis] > Math.max(1, held.largestPart() / 2)) {
          return moving;
        }
        int part = loop.partOfRank(rank);
        first[axis] =
            track.start()
                - shift
                + track.step() * loop.boundaries()[part]
                - held.boundaries()[part];
      }
    }
    Fetch near = new Fetch(path, space, rim, wraps, first);
    return near.needsRim() && !Distributions.contiguous(source).equals(source) ? moving : near;
  }

  /**
   * One index of a cut axis is at hand if the loop runs only on the ranks that hold it, or nearly.
   */
  private static Placement unitAxisBeside(Placement held, Distribution space) {
    return space.placements().stream()
        .filter(each -> each.extent() == 1 && Arrays.equals(each.meshAxes(), held.meshAxes()))
        .findFirst()
        .orElse(Placement.whole(1));
  }

  /** Returns how far any part of the loop reaches beyond the matching block. */
  private static long overhang(long[] blocks, long[] loop, long start, long step) {
    long width = 0;
    for (int part = 0; part + 1 < loop.length; part++) {
      if (loop[part] < loop[part + 1]) {
        if (blocks[part] == blocks[part + 1]) {
          return Long.MAX_VALUE;
        }
        long before = blocks[part] - (start + step * loop[part]);
        long after = start + step * (loop[part + 1] - 1) - (blocks[part + 1] - 1);
        width = Math.max(width, Math.max(before, after));
      }
    }
    return width;
  }

  boolean moves() {
    return rim == null;
  }

  boolean needsRim() {
    return rim != null && Arrays.stream(rim).anyMatch(width -> width > 0);
  }

  /**
   * Returns where a tensor that {@link #moves} must lie, once the box of the path is cut out of it.
   */
  Distribution target() {
    return Distribution.of(
        space.mesh(),
        path.tracks().stream()
            .map(track -> track.moves() ? space.placement(track.axis()) : Placement.whole(1))
            .toList());
  }

  /** Returns the box that a tensor that {@link #moves} is read in. */
  List<Slice> box() {
    return path.tracks().stream()
        .map(
            track ->
                track.moves()
                    ? new Slice(track.start(), track.step(), space.extent(track.axis()))
                    : new Slice(track.start(), 1, 1))
        .toList();
  }

  /** Brings that box to the ranks of the loop. Collective. */
  DenseShard moved(DenseShard tensor) {
    DenseShard box = Slicing.of(tensor, box().toArray(Slice[]::new));
    for (int axis = 0; axis < box.ndim(); axis++) {
      long shift = path.tracks().get(axis).shift();
      box = shift == 0 ? box : Joining.roll(box, shift, axis);
    }
    return box.movedTo(target());
  }

  /** Returns how the loop walks this rank's array: the shard, or what {@link #moved} gave. */
  Access access(Strided array) {
    long[] strides = new long[space.ndim()];
    long[] shifts = new long[strides.length];
    for (int axis = 0; axis < first.length; axis++) {
      Path.Track track = path.tracks().get(axis);
      if (track.moves()) {
        strides[track.axis()] = array.stride(axis) * (moves() ? 1 : track.step());
        shifts[track.axis()] = moves() || wraps[axis] ? 0 : track.shift();
      }
    }
    return new Access(strides, shifts);
  }

  long address(Strided array) {
    long offset = 0;
    for (int axis = 0; axis < first.length; axis++) {
      offset += first[axis] * array.stride(axis);
    }
    return array.address() + offset * array.dtype().byteSize();
  }
}
