package dev.tartan.internal.exec.dense.index;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.index.Masks;
import dev.tartan.array.internal.index.Sequences;
import dev.tartan.internal.exec.common.RankWorld;
import dev.tartan.internal.exec.dense.DenseShard;
import dev.tartan.internal.exec.dense.shape.Reshape;
import dev.tartan.internal.exec.dense.shape.Splits;
import dev.tartan.layout.internal.Distributions;

/** Checks and makes lists of positions. */
public final class Positions {
  private Positions() {}

  /** Returns the least and greatest element, the wrong way round if there are none. Collective. */
  public static long[] bounds(DenseShard integers) {
    long[] bounds = Sequences.bounds(integers.array());
    if (!Splits.isLocal(integers)) {
      long[] all = integers.world().meet().allGather(bounds);
      for (int at = 0; at < all.length; at += 2) {
        bounds[0] = Math.min(bounds[0], all[at]);
        bounds[1] = Math.max(bounds[1], all[at + 1]);
      }
    }
    return bounds;
  }

  /** Returns positions on an axis as INT64 counted from its start, checking them. Collective. */
  public static DenseShard checked(DenseShard indices, long extent, int axis) {
    long[] bounds = bounds(indices);
    if (indices.size() > 0) {
      Axes.index(bounds[0], extent, axis);
      Axes.index(bounds[1], extent, axis);
    }
    return indices.withArray(
        bounds[0] < 0
            ? Sequences.map(indices.array(), index -> index + (index >> 63 & extent))
            : indices.array().as(DType.INT64));
  }

  /** Returns each index of a vector of counts, as often as its count says. */
  public static DenseShard repeated(DenseShard counts) {
    requireCount(bounds(counts)[0]);
    DenseShard split = Splits.along(counts, 0);
    RankWorld world = split.world();
    long first = split.distribution().indices(world.rank(), 0).first();
    DenseShard indices =
        Splits.join(world, world.fallible(() -> Sequences.repeated(first, split.array())), 0);
    return indices.movedTo(Distributions.balanced(indices.distribution()));
  }

  public static void requireCount(long count) {
    if (count < 0) {
      throw new IllegalArgumentException("cannot repeat something " + count + " times");
    }
  }

  /** Returns the row-major positions of the elements that are not zero. Each rank lists its own. */
  public static DenseShard ofNonzeros(DenseShard tensor) {
    tensor.world().expectThroughout(tensor.weight() * Long.BYTES);
    DenseShard flat = Reshape.flat(tensor);
    if (flat.isReplicated()) {
      return DenseShard.replicated(flat.world(), Masks.positions(flat.array(), 0));
    }
    DenseShard split = Splits.along(flat, 0);
    long first = split.distribution().indices(split.world().rank(), 0).first();
    return Splits.join(split.world(), Masks.positions(split.array(), first), 0);
  }
}
