package dev.tartan;

import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.array.internal.reduce.Reduction;
import dev.tartan.internal.DenseTensor;
import dev.tartan.internal.reduce.Cumulative;
import dev.tartan.internal.reduce.Differences;
import dev.tartan.internal.reduce.Reduce;

/**
 * NumPy's reductions and running totals.
 *
 * <p>Every function here is collective and returns a new tensor. A reduction runs over the given
 * axes, or over all if none are given. With {@code keepDims} they stay, with extent 1, so that the
 * result broadcasts against x. The operand never moves: the other axes stay cut as they were, and
 * the ranks that shared a reduced axis each get the same result.
 *
 * <p>With {@code -Dtartan.reproducible=true}, sums, means, variances and standard deviations have
 * the same bits for any distribution, rank count and thread count.
 */
public final class Reductions {
  private Reductions() {}

  /** Returns the sum, added pairwise. Integers and booleans add in INT64. */
  public static Tensor sum(Tensor x, int... axes) {
    return sum(x, false, axes);
  }

  /** As {@link #sum(Tensor, int...)}, and may keep the reduced axes. */
  public static Tensor sum(Tensor x, boolean keepDims, int... axes) {
    return Reduce.apply(Reduction.SUM, x, 0, keepDims, axes);
  }

  /** Returns the product. Integers and booleans multiply in INT64. */
  public static Tensor prod(Tensor x, int... axes) {
    return prod(x, false, axes);
  }

  /** As {@link #prod(Tensor, int...)}, and may keep the reduced axes. */
  public static Tensor prod(Tensor x, boolean keepDims, int... axes) {
    return Reduce.apply(Reduction.PROD, x, 0, keepDims, axes);
  }

  /** Returns the smallest element, or NaN if any is. An empty axis is refused. */
  public static Tensor min(Tensor x, int... axes) {
    return min(x, false, axes);
  }

  /** As {@link #min(Tensor, int...)}, and may keep the reduced axes. */
  public static Tensor min(Tensor x, boolean keepDims, int... axes) {
    return Reduce.apply(Reduction.MIN, x, 0, keepDims, axes);
  }

  /** Returns the largest element, or NaN if any is. An empty axis is refused. */
  public static Tensor max(Tensor x, int... axes) {
    return max(x, false, axes);
  }

  /** As {@link #max(Tensor, int...)}, and may keep the reduced axes. */
  public static Tensor max(Tensor x, boolean keepDims, int... axes) {
    return Reduce.apply(Reduction.MAX, x, 0, keepDims, axes);
  }

  /** Returns the average, which is FLOAT64 for integers and NaN for no elements. */
  public static Tensor mean(Tensor x, int... axes) {
    return mean(x, false, axes);
  }

  /** As {@link #mean(Tensor, int...)}, and may keep the reduced axes. */
  public static Tensor mean(Tensor x, boolean keepDims, int... axes) {
    return Reduce.apply(Reduction.MEAN, x, 0, keepDims, axes);
  }

  /** Returns the mean squared distance from the mean, found in two passes. */
  public static Tensor var(Tensor x, int... axes) {
    return var(x, 0, false, axes);
  }

  /** As {@link #var(Tensor, int...)}, dividing by the count less {@code ddof}. */
  public static Tensor var(Tensor x, double ddof, boolean keepDims, int... axes) {
    return Reduce.apply(Reduction.VAR, x, ddof, keepDims, axes);
  }

  /** Returns the square root of the {@link #var variance}. */
  public static Tensor std(Tensor x, int... axes) {
    return std(x, 0, false, axes);
  }

  /** As {@link #std(Tensor, int...)}, dividing by the count less {@code ddof}. */
  public static Tensor std(Tensor x, double ddof, boolean keepDims, int... axes) {
    return Reduce.apply(Reduction.STD, x, ddof, keepDims, axes);
  }

  /** Returns whether any element is not zero. */
  public static Tensor any(Tensor x, int... axes) {
    return any(x, false, axes);
  }

  /** As {@link #any(Tensor, int...)}, and may keep the reduced axes. */
  public static Tensor any(Tensor x, boolean keepDims, int... axes) {
    return Reduce.apply(Reduction.ANY, x, 0, keepDims, axes);
  }

  /** Returns whether no element is zero. */
  public static Tensor all(Tensor x, int... axes) {
    return all(x, false, axes);
  }

  /** As {@link #all(Tensor, int...)}, and may keep the reduced axes. */
  public static Tensor all(Tensor x, boolean keepDims, int... axes) {
    return Reduce.apply(Reduction.ALL, x, 0, keepDims, axes);
  }

  /** Returns how many elements are not zero, as INT64. */
  public static Tensor countNonzero(Tensor x, int... axes) {
    return countNonzero(x, false, axes);
  }

  /** As {@link #countNonzero(Tensor, int...)}, and may keep the reduced axes. */
  public static Tensor countNonzero(Tensor x, boolean keepDims, int... axes) {
    return Reduce.apply(Reduction.COUNT_NONZERO, x, 0, keepDims, axes);
  }

  /** Returns the position of the first smallest element or NaN, counted row-major over the axes. */
  public static Tensor argmin(Tensor x, int... axes) {
    return argmin(x, false, axes);
  }

  /** As {@link #argmin(Tensor, int...)}, and may keep the reduced axes. */
  public static Tensor argmin(Tensor x, boolean keepDims, int... axes) {
    return Reduce.apply(Reduction.ARGMIN, x, 0, keepDims, axes);
  }

  /** Returns the position of the first largest element or NaN, counted row-major over the axes. */
  public static Tensor argmax(Tensor x, int... axes) {
    return argmax(x, false, axes);
  }

  /** As {@link #argmax(Tensor, int...)}, and may keep the reduced axes. */
  public static Tensor argmax(Tensor x, boolean keepDims, int... axes) {
    return Reduce.apply(Reduction.ARGMAX, x, 0, keepDims, axes);
  }

  /** Returns the sum of the elements that are not NaN. */
  public static Tensor nansum(Tensor x, int... axes) {
    return nansum(x, false, axes);
  }

  /** As {@link #nansum(Tensor, int...)}, and may keep the reduced axes. */
  public static Tensor nansum(Tensor x, boolean keepDims, int... axes) {
    return Reduce.apply(Reduction.NANSUM, x, 0, keepDims, axes);
  }

  /** Returns the product of the elements that are not NaN. */
  public static Tensor nanprod(Tensor x, int... axes) {
    return nanprod(x, false, axes);
  }

  /** As {@link #nanprod(Tensor, int...)}, and may keep the reduced axes. */
  public static Tensor nanprod(Tensor x, boolean keepDims, int... axes) {
    return Reduce.apply(Reduction.NANPROD, x, 0, keepDims, axes);
  }

  /** Returns the smallest element that is not NaN, or NaN if all are. */
  public static Tensor nanmin(Tensor x, int... axes) {
    return nanmin(x, false, axes);
  }

  /** As {@link #nanmin(Tensor, int...)}, and may keep the reduced axes. */
  public static Tensor nanmin(Tensor x, boolean keepDims, int... axes) {
    return Reduce.apply(Reduction.NANMIN, x, 0, keepDims, axes);
  }

  /** Returns the largest element that is not NaN, or NaN if all are. */
  public static Tensor nanmax(Tensor x, int... axes) {
    return nanmax(x, false, axes);
  }

  /** As {@link #nanmax(Tensor, int...)}, and may keep the reduced axes. */
  public static Tensor nanmax(Tensor x, boolean keepDims, int... axes) {
    return Reduce.apply(Reduction.NANMAX, x, 0, keepDims, axes);
  }

  /** Returns the average of the elements that are not NaN. */
  public static Tensor nanmean(Tensor x, int... axes) {
    return nanmean(x, false, axes);
  }

  /** As {@link #nanmean(Tensor, int...)}, and may keep the reduced axes. */
  public static Tensor nanmean(Tensor x, boolean keepDims, int... axes) {
    return Reduce.apply(Reduction.NANMEAN, x, 0, keepDims, axes);
  }

  /** Returns the variance of the elements that are not NaN. */
  public static Tensor nanvar(Tensor x, int... axes) {
    return nanvar(x, 0, false, axes);
  }

  /** As {@link #nanvar(Tensor, int...)}, dividing by the count less {@code ddof}. */
  public static Tensor nanvar(Tensor x, double ddof, boolean keepDims, int... axes) {
    return Reduce.apply(Reduction.NANVAR, x, ddof, keepDims, axes);
  }

  /** Returns the standard deviation of the elements that are not NaN. */
  public static Tensor nanstd(Tensor x, int... axes) {
    return nanstd(x, 0, false, axes);
  }

  /** As {@link #nanstd(Tensor, int...)}, dividing by the count less {@code ddof}. */
  public static Tensor nanstd(Tensor x, double ddof, boolean keepDims, int... axes) {
    return Reduce.apply(Reduction.NANSTD, x, ddof, keepDims, axes);
  }

  /** Returns the {@link #argmin} of the elements that are not NaN. An all-NaN lane is refused. */
  public static Tensor nanargmin(Tensor x, int... axes) {
    return nanargmin(x, false, axes);
  }

  /** As {@link #nanargmin(Tensor, int...)}, and may keep the reduced axes. */
  public static Tensor nanargmin(Tensor x, boolean keepDims, int... axes) {
    return Reduce.apply(Reduction.NANARGMIN, x, 0, keepDims, axes);
  }

  /** Returns the {@link #argmax} of the elements that are not NaN. An all-NaN lane is refused. */
  public static Tensor nanargmax(Tensor x, int... axes) {
    return nanargmax(x, false, axes);
  }

  /** As {@link #nanargmax(Tensor, int...)}, and may keep the reduced axes. */
  public static Tensor nanargmax(Tensor x, boolean keepDims, int... axes) {
    return Reduce.apply(Reduction.NANARGMAX, x, 0, keepDims, axes);
  }

  /** Returns the running sums along an axis of a dense tensor, typed as a {@link #sum}. */
  public static Tensor cumulativeSum(Tensor x, int axis) {
    return cumulativeSum(x, axis, false);
  }

  /** As {@link #cumulativeSum(Tensor, int)}, with a 0 in front if {@code includeInitial}. */
  public static Tensor cumulativeSum(Tensor x, int axis, boolean includeInitial) {
    return Cumulative.of(Op.ADD, DenseTensor.require(x, "cumulativeSum"), axis, includeInitial);
  }

  /** Returns the running products along an axis of a dense tensor, typed as a {@link #prod}. */
  public static Tensor cumulativeProd(Tensor x, int axis) {
    return cumulativeProd(x, axis, false);
  }

  /** As {@link #cumulativeProd(Tensor, int)}, with a 1 in front if {@code includeInitial}. */
  public static Tensor cumulativeProd(Tensor x, int axis, boolean includeInitial) {
    return Cumulative.of(
        Op.MULTIPLY, DenseTensor.require(x, "cumulativeProd"), axis, includeInitial);
  }

  /**
   * Returns the differences of neighbours along the last axis; for booleans, whether they differ.
   */
  public static Tensor diff(Tensor x) {
    return diff(x, 1, -1);
  }

  /**
   * As {@link #diff(Tensor)}, taken {@code n} times along an axis, which gets shorter by n. To
   * prepend or append values, join them first with {@link Shapes#concat}.
   */
  public static Tensor diff(Tensor x, int n, int axis) {
    return Differences.of(x, n, axis);
  }
}
