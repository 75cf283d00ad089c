package dev.tartan.layout.internal;

import dev.tartan.layout.Distribution;
import dev.tartan.layout.IndexRuns;
import dev.tartan.layout.Placement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Who sends what to whom so that every shard gains a rim of its neighbours' elements, corners
 * included. A rim reaches past empty and thin shards; an empty shard gets none.
 *
 * @param distribution where the tensor lies; no axis is cyclic
 * @param widths the rim's width for each axis
 * @param periodic for each axis, whether the rim wraps around the tensor's ends or stops there
 */
public record HaloPlan(Distribution distribution, List<Long> widths, List<Boolean> periodic) {
  private static final long MOST_LAPS = 256;

  /** Checks that there is a sensible width for each axis. */
  public HaloPlan {
    if (widths.size() != distribution.ndim() || periodic.size() != distribution.ndim()) {
      throw new IllegalArgumentException(
          "a halo on %d axes needs a width and a periodic flag for each, but got %s and %s"
              .formatted(distribution.ndim(), widths, periodic));
    }
    for (int axis = 0; axis < widths.size(); axis++) {
      long width = widths.get(axis);
      long extent = distribution.extent(axis);
      if (width < 0) {
        throw new IllegalArgumentException("a halo cannot have the negative width " + width);
      }
      if (periodic.get(axis) && extent > 0 && Math.ceilDiv(width, extent) > MOST_LAPS) {
        throw new IllegalArgumentException(
            "a periodic halo of width %d wraps more than %d times around axis %d of extent %d"
                .formatted(width, MOST_LAPS, axis, extent));
      }
    }
  }

  /** The ghost cells in front of a rank's own, along an axis. */
  public long before(int rank, int axis) {
    return rim(rank, axis, distribution.indices(rank, axis).first());
  }

  /** The ghost cells behind a rank's own, along an axis. */
  public long after(int rank, int axis) {
    IndexRuns own = distribution.indices(rank, axis);
    return rim(rank, axis, distribution.extent(axis) - own.first() - own.size());
  }

  private long rim(int rank, int axis, long toEdge) {
    if (isEmpty(rank)) {
      return 0;
    }
    return periodic.get(axis) ? widths.get(axis) : Math.min(widths.get(axis), toEdge);
  }

  private boolean isEmpty(int rank) {
    return Distributions.indices(distribution, rank).stream().anyMatch(own -> own.size() == 0);
  }

  /** The shape of a rank's shard with its rim. */
  public long[] paddedShape(int rank) {
    long[] shape = distribution.localShape(rank);
    for (int axis = 0; axis < shape.length; axis++) {
      shape[axis] += before(rank, axis) + after(rank, axis);
    }
    return shape;
  }

  /** A bound on the elements of any rank's padded shard. */
  public double largestPadded() {
    double elements = 1;
    for (int axis = 0; axis < distribution.ndim(); axis++) {
      double padded = (double) distribution.placement(axis).largestPart() + 2.0 * widths.get(axis);
      elements *=
          periodic.get(axis) ? padded : Math.min(padded, (double) distribution.extent(axis));
    }
    return elements;
  }

  /** The pieces that make up a rank's padded shard, its own among them, by sender. */
  public List<Piece> incoming(int receiver) {
    return sameCopy(receiver)
        .mapToObj(sender -> piece(sender, receiver))
        .filter(piece -> !piece.isEmpty())
        .toList();
  }

  /** The pieces that a rank sends to others, by receiver. */
  public List<Piece> outgoing(int sender) {
    return sameCopy(sender)
        .filter(receiver -> receiver != sender)
        .mapToObj(receiver -> piece(sender, receiver))
        .filter(piece -> !piece.isEmpty())
        .toList();
  }

  /** The ranks that, with this one, hold one copy of the tensor; none if its shard is empty. */
  private IntStream sameCopy(int rank) {
    Placement copies =
        Placement.blocks(distribution.mesh(), 0, Distributions.replicaAxes(distribution));
    return IntStream.range(0, isEmpty(rank) ? 0 : distribution.mesh().size())
        .filter(other -> copies.partOfRank(other) == copies.partOfRank(rank) && !isEmpty(other));
  }

  private Piece piece(int sender, int receiver) {
    List<List<Stretch>> axes = new ArrayList<>();
    for (int axis = 0; axis < distribution.ndim(); axis++) {
      IndexRuns has = distribution.indices(sender, axis);
      IndexRuns own = distribution.indices(receiver, axis);
      long from = own.first() - before(receiver, axis);
      long to = own.first() + own.size() + after(receiver, axis);
      long extent = distribution.extent(axis);
      List<Stretch> stretches = new ArrayList<>();
      long lastLap = Math.floorDiv(to - 1, extent);
      for (long lap = Math.floorDiv(from, extent); lap <= lastLap; lap++) {
        long first = has.first() + lap * extent;
        long start = Math.max(from, first);
        long length = Math.min(to, first + has.size()) - start;
        if (length > 0) {
          stretches.add(
              new Stretch(
                  1,
                  length,
                  new Stretch.Side(start - first, 0, 1),
                  new Stretch.Side(start - from, 0, 1)));
        }
      }
      axes.add(stretches);
    }
    return new Piece(sender, receiver, axes);
  }
}
