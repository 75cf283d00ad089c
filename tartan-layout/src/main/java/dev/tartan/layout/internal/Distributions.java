package dev.tartan.layout.internal;

import dev.tartan.layout.Distribution;
import dev.tartan.layout.IndexRuns;
import dev.tartan.layout.Placement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Derives the distributions that operations need and produce. Axes here are never negative. */
public final class Distributions {
  /** The largest shard of an even enough split, over the mean. */
  private static final double TOLERATED_IMBALANCE = 1.25;

  private Distributions() {}

  /** Axis i of the result is axis {@code axes[i]} of {@code d}; axes left out are dropped. */
  public static Distribution permute(Distribution d, int... axes) {
    return Distribution.of(d.mesh(), Arrays.stream(axes).mapToObj(d::placement).toList());
  }

  /** Removes axes; the mesh axes that cut them now replicate. */
  public static Distribution dropAxes(Distribution d, int... axes) {
    return permute(d, complement(d.ndim(), axes));
  }

  /** Inserts a whole axis, which becomes axis number {@code axis}. */
  public static Distribution insertAxis(Distribution d, int axis, long extent) {
    List<Placement> placements = new ArrayList<>(d.placements());
    placements.add(axis, Placement.whole(extent));
    return Distribution.of(d.mesh(), placements);
  }

  /**
   * Makes axes whole without replicating: their mesh axes go to the remaining axis whose parts are
   * longest, which is cut into even blocks. With no remaining axis, they replicate after all.
   */
  public static Distribution makeWhole(Distribution d, int... axes) {
    int[] freed = meshAxesOf(d, axes);
    Distribution result = d;
    for (int axis : axes) {
      result = result.withWhole(axis);
    }
    int host = -1;
    for (int axis : complement(d.ndim(), axes)) {
      if (host < 0 || partLength(d, axis) > partLength(d, host)) {
        host = axis;
      }
    }
    if (host < 0 || freed.length == 0) {
      return result;
    }
    int[] over =
        IntStream.concat(Arrays.stream(d.placement(host).meshAxes()), Arrays.stream(freed))
            .toArray();
    return result.with(host, Placement.blocks(d.mesh(), d.extent(host), over));
  }

  private static double partLength(Distribution d, int axis) {
    return (double) d.extent(axis) / d.placement(axis).parts();
  }

  /**
   * Gives an axis a new extent, in even blocks over the same mesh axes; a whole one stays whole.
   */
  public static Distribution reblock(Distribution d, int axis, long extent) {
    return d.with(axis, Placement.blocks(d.mesh(), extent, d.placement(axis).meshAxes()));
  }

  /** Cuts an axis at new boundaries, the last being its new extent, over the same mesh axes. */
  public static Distribution reblock(Distribution d, int axis, long[] boundaries) {
    return d.with(axis, Placement.blocks(d.mesh(), boundaries, d.placement(axis).meshAxes()));
  }

  /** Turns cyclic axes into even blocks, so that every shard is one box of the tensor. */
  public static Distribution contiguous(Distribution d) {
    Distribution result = d;
    for (int axis = 0; axis < d.ndim(); axis++) {
      if (d.placement(axis).kind() == Placement.Kind.CYCLIC) {
        result = reblock(result, axis, d.extent(axis));
      }
    }
    return result;
  }

  /** Evens out the blocks of every axis; cyclic axes stay as they are. */
  public static Distribution balanced(Distribution d) {
    Distribution result = d;
    for (int axis = 0; axis < d.ndim(); axis++) {
      if (d.placement(axis).kind() == Placement.Kind.BLOCKS) {
        result = reblock(result, axis, d.extent(axis));
      }
    }
    return result;
  }

  /** The mesh axes that cut these tensor axes, in the order in which they number the parts. */
  public static int[] meshAxesOf(Distribution d, int... axes) {
    return Arrays.stream(axes).flatMap(a -> Arrays.stream(d.placement(a).meshAxes())).toArray();
  }

  /** The mesh axes that cut nothing, in ascending order: along them, shards are copies. */
  public static int[] replicaAxes(Distribution d) {
    return complement(d.mesh().ndim(), meshAxesOf(d, IntStream.range(0, d.ndim()).toArray()));
  }

  /** The first axis that is not whole, or -1. */
  public static int firstCutAxis(Distribution d) {
    return IntStream.range(0, d.ndim())
        .filter(a -> !d.placement(a).isWhole())
        .findFirst()
        .orElse(-1);
  }

  /** The number of ranks that hold each element. */
  public static int replicas(Distribution d) {
    int copies = d.mesh().size();
    for (int axis = 0; axis < d.ndim(); axis++) {
      copies /= d.placement(axis).parts();
    }
    return copies;
  }

  /** Whether every rank holds everything: replicated, or cut only by mesh axes of size one. */
  public static boolean isWholeOnEveryRank(Distribution d) {
    return replicas(d) == d.mesh().size();
  }

  /** Whether a rank is the lowest with its shard. The primary ranks hold each element once. */
  public static boolean isPrimary(Distribution d, int rank) {
    int primary = 0;
    for (int axis = 0; axis < d.ndim(); axis++) {
      Placement placement = d.placement(axis);
      primary = placement.rankOfPart(placement.partOfRank(rank), primary);
    }
    return primary == rank;
  }

  /** A rank's global indices along every axis. */
  public static List<IndexRuns> indices(Distribution d, int rank) {
    return IntStream.range(0, d.ndim()).mapToObj(axis -> d.indices(rank, axis)).toList();
  }

  /** The number of elements, as a double because it may pass 2^63. */
  public static double elements(Distribution d) {
    double elements = 1;
    for (int axis = 0; axis < d.ndim(); axis++) {
      elements *= (double) d.extent(axis);
    }
    return elements;
  }

  /** The number of elements in the largest shard. */
  public static double largestShard(Distribution d) {
    double elements = 1;
    for (int axis = 0; axis < d.ndim(); axis++) {
      elements *= (double) d.placement(axis).largestPart();
    }
    return elements;
  }

  private static int[] complement(int count, int[] taken) {
    return IntStream.range(0, count)
        .filter(axis -> Arrays.stream(taken).noneMatch(other -> other == axis))
        .toArray();
  }

  /** Splits the first axis that the ranks can share about evenly, or else the longest. */
  public static Distribution automatic(int ranks, long... shape) {
    if (shape.length == 0) {
      return Distribution.replicated(ranks);
    }
    int longest = 0;
    for (int axis = 0; axis < shape.length; axis++) {
      double mean = (double) shape[axis] / ranks;
      if (Math.ceil(mean) <= TOLERATED_IMBALANCE * mean) {
        return Distribution.split(ranks, axis, shape);
      }
      longest = shape[axis] > shape[longest] ? axis : longest;
    }
    return Distribution.split(ranks, longest, shape);
  }
}
