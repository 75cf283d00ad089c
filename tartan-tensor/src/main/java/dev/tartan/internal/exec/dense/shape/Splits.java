package dev.tartan.internal.exec.dense.shape;

import dev.tartan.array.internal.Strided;
import dev.tartan.internal.exec.common.RankWorld;
import dev.tartan.internal.exec.dense.DenseShard;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.Placement;
import dev.tartan.layout.internal.Distributions;
import java.util.Arrays;
import java.util.OptionalInt;

/** Plain splits: one axis is cut into a block for each rank, in rank order, evenly or not. */
public final class Splits {
  private Splits() {}

  public static boolean isPlain(Distribution distribution, int axis) {
    return distribution.mesh().ndim() == 1
        && distribution.splitAxis().equals(OptionalInt.of(axis))
        && distribution.placement(axis).kind() == Placement.Kind.BLOCKS;
  }

  /** Returns the tensor if it is plainly split along the axis, and else an even split of it. */
  public static DenseShard along(DenseShard tensor, int axis) {
    return isPlain(tensor.distribution(), axis) ? tensor : evenly(tensor, axis);
  }

  public static DenseShard evenly(DenseShard tensor, int axis) {
    return tensor.movedTo(Distribution.split(tensor.world().size(), axis, tensor.shape()));
  }

  /** Returns all of a tensor on every rank, as an array that must not be written. */
  public static Strided whole(DenseShard tensor) {
    return isLocal(tensor)
        ? tensor.array()
        : tensor.movedTo(Distribution.replicated(tensor.world().size(), tensor.shape())).array();
  }

  /** Returns whether every rank holds all of the tensor. */
  public static boolean isLocal(DenseShard tensor) {
    return Distributions.isWholeOnEveryRank(tensor.distribution());
  }

  /** Returns the split that gives each rank its extent of {@code axis}, whatever the shape says. */
  public static Distribution ofExtents(long[] shape, int axis, long[] extents) {
    Distribution even = Distribution.split(extents.length, axis, shape);
    return Distributions.reblock(even, axis, boundaries(extents));
  }

  /** Returns the running totals of the counts, from 0. */
  public static long[] boundaries(long[] counts) {
    long[] totals = new long[counts.length + 1];
    for (int i = 0; i < counts.length; i++) {
      totals[i + 1] = Math.addExact(totals[i], counts[i]);
    }
    return totals;
  }

  /** Returns the split that leaves everything on one rank. The shape needs an axis. */
  public static Distribution onRank(int ranks, int rank, long[] shape) {
    long[] extents = new long[ranks];
    extents[rank] = shape[0];
    return ofExtents(shape, 0, extents);
  }

  /** Makes a tensor of shards that may differ in extent along one axis. Collective. */
  public static DenseShard join(RankWorld world, Strided shard, int axis) {
    long[] extents = world.meet().allGather(shard.extent(axis));
    return new DenseShard(world, ofExtents(shard.shape(), axis, extents), shard);
  }

  /** Returns the number of elements at one index of {@code axis} and of the axes before it. */
  public static long inner(long[] shape, int axis) {
    return Arrays.stream(shape, axis + 1, shape.length).reduce(1, Math::multiplyExact);
  }
}
