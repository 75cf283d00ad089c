package dev.tartan.internal.reduce;

import dev.tartan.Tensor;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.array.internal.reduce.Reducer;
import dev.tartan.array.internal.reduce.Reduction;
import dev.tartan.internal.DenseTensor;
import dev.tartan.internal.RankWorld;
import dev.tartan.internal.SparseTensor;
import dev.tartan.internal.elementwise.Operations;
import dev.tartan.internal.move.Alignment;
import dev.tartan.internal.sparse.SparseReductions;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.Placement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/**
 * Reduces tensors where they lie: each rank reduces its shard, and the ranks that share the reduced
 * axes combine their results. No axes means all. Everything here is collective.
 */
public final class Reduce {
  private Reduce() {}

  /** Reduces one tensor. {@code ddof} counts only for variances and standard deviations. */
  public static Tensor apply(
      Reduction reduction, Tensor x, double ddof, boolean keepDims, int... axes) {
    int[] reduced = ascending(axes, x.ndim());
    return switch (x) {
      case SparseTensor sparse ->
          SparseReductions.reduce(reduction, sparse, reduced, keepDims, ddof);
      case DenseTensor dense ->
          run(
              dense.world(),
              dense.distribution(),
              reduced,
              keepDims,
              reducer -> reducer.reduce(reduction, dense.shard(), ddof));
    };
  }

  /**
   * Sums x * y, or conj(x) * y, over axes of their broadcast shape, in the type to which they
   * promote. The products of dense operands are never stored.
   */
  public static Tensor dot(Tensor x, Tensor y, boolean conjugate, boolean keepDims, int... axes) {
    boolean conjugates = conjugate && x.dtype().isComplex();
    if (x.isSparse() || y.isSparse()) {
      Tensor products =
          Operations.apply(Op.MULTIPLY, conjugates ? Operations.apply(Op.CONJ, x) : x, y);
      return apply(Reduction.SUM, products, 0, keepDims, axes).astype(products.dtype());
    }
    Alignment alignment = Alignment.of(List.of(x, y));
    int[] reduced = ascending(axes, alignment.result().ndim());
    List<Tensor> aligned = alignment.operands();
    Strided left = ((DenseTensor) aligned.get(0)).shard();
    Strided right = ((DenseTensor) aligned.get(1)).shard();
    return run(
        alignment.world(),
        alignment.result(),
        reduced,
        keepDims,
        reducer -> reducer.sumOf(conjugates ? Op.CONJ_MULTIPLY : Op.MULTIPLY, left, right));
  }

  /** Returns how the result of reducing ascending axes lies. Not collective. */
  public static Distribution resultDistribution(Distribution d, int[] axes, boolean keepDims) {
    List<Placement> placements = new ArrayList<>(d.ndim());
    for (int axis = 0; axis < d.ndim(); axis++) {
      if (Arrays.binarySearch(axes, axis) < 0) {
        placements.add(d.placement(axis));
      } else if (keepDims) {
        placements.add(Placement.whole(1));
      }
    }
    return Distribution.of(d.mesh(), placements);
  }

  private static Tensor run(
      RankWorld world,
      Distribution distribution,
      int[] axes,
      boolean keepDims,
      Function<Reducer, Strided> work) {
    RankPeers peers = RankPeers.of(world, distribution, axes);
    Strided result = peers.together(() -> work.apply(new Reducer(axes, keepDims, peers)));
    return new DenseTensor(world, resultDistribution(distribution, axes, keepDims), result);
  }

  private static int[] ascending(int[] axes, int ndim) {
    int[] sorted = axes.length == 0 ? new int[ndim] : Axes.distinct(axes, ndim);
    if (axes.length == 0) {
      Arrays.setAll(sorted, axis -> axis);
    }
    Arrays.sort(sorted);
    return sorted;
  }
}
