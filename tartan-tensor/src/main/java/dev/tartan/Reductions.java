package dev.tartan;

import static dev.tartan.internal.TensorHandle.tensor;
import static dev.tartan.internal.TensorHandle.value;

import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.internal.composite.Aggregates;
import dev.tartan.internal.composite.Formulae;
import dev.tartan.internal.composite.Softmax;

/**
 * NumPy's reductions and running totals.
 *
 * <p>Every function here is collective and returns a new tensor. A reduction runs over the given
 * axes, or over all if none are given. With {@code keepDims} they stay, with extent 1, so that the
 * result broadcasts against x. The operand never moves: the other axes stay cut as they were, and
 * the ranks that shared a reduced axis each get the same result.
 *
 * <p>A sum, product, mean, variance or standard deviation that fits its type is right even where
 * the plain formula would overflow or underflow on the way.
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
    return tensor(Aggregates.sum(value(x), keepDims, axes));
  }

  /** Returns the product. Integers and booleans multiply in INT64. */
  public static Tensor prod(Tensor x, int... axes) {
    return prod(x, false, axes);
  }

  /** As {@link #prod(Tensor, int...)}, and may keep the reduced axes. */
  public static Tensor prod(Tensor x, boolean keepDims, int... axes) {
    return tensor(Aggregates.prod(value(x), keepDims, axes));
  }

  /** Returns the smallest element, or NaN if any is. An empty axis is refused. */
  public static Tensor min(Tensor x, int... axes) {
    return min(x, false, axes);
  }

  /** As {@link #min(Tensor, int...)}, and may keep the reduced axes. */
  public static Tensor min(Tensor x, boolean keepDims, int... axes) {
    return tensor(Aggregates.min(value(x), keepDims, axes));
  }

  /** Returns the largest element, or NaN if any is. An empty axis is refused. */
  public static Tensor max(Tensor x, int... axes) {
    return max(x, false, axes);
  }

  /** As {@link #max(Tensor, int...)}, and may keep the reduced axes. */
  public static Tensor max(Tensor x, boolean keepDims, int... axes) {
    return tensor(Aggregates.max(value(x), keepDims, axes));
  }

  /** Returns the average, which is FLOAT64 for integers and NaN for no elements. */
  public static Tensor mean(Tensor x, int... axes) {
    return mean(x, false, axes);
  }

  /** As {@link #mean(Tensor, int...)}, and may keep the reduced axes. */
  public static Tensor mean(Tensor x, boolean keepDims, int... axes) {
    return tensor(Aggregates.mean(value(x), keepDims, axes));
  }

  /** Returns the mean squared distance from the mean, found in two passes. */
  public static Tensor var(Tensor x, int... axes) {
    return var(x, 0, false, axes);
  }

  /** As {@link #var(Tensor, int...)}, dividing by the count less {@code ddof}. */
  public static Tensor var(Tensor x, double ddof, boolean keepDims, int... axes) {
    return tensor(Aggregates.spread(false, value(x), ddof, keepDims, axes));
  }

  /** Returns the square root of the {@link #var variance}. */
  public static Tensor std(Tensor x, int... axes) {
    return std(x, 0, false, axes);
  }

  /** As {@link #std(Tensor, int...)}, dividing by the count less {@code ddof}. */
  public static Tensor std(Tensor x, double ddof, boolean keepDims, int... axes) {
    return tensor(Aggregates.spread(true, value(x), ddof, keepDims, axes));
  }

  /** Returns whether any element is not zero. */
  public static Tensor any(Tensor x, int... axes) {
    return any(x, false, axes);
  }

  /** As {@link #any(Tensor, int...)}, and may keep the reduced axes. */
  public static Tensor any(Tensor x, boolean keepDims, int... axes) {
    return tensor(Aggregates.any(value(x), keepDims, axes));
  }

  /** Returns whether no element is zero. */
  public static Tensor all(Tensor x, int... axes) {
    return all(x, false, axes);
  }

  /** As {@link #all(Tensor, int...)}, and may keep the reduced axes. */
  public static Tensor all(Tensor x, boolean keepDims, int... axes) {
    return tensor(Aggregates.all(value(x), keepDims, axes));
  }

  /** Returns how many elements are not zero, as INT64. */
  public static Tensor countNonzero(Tensor x, int... axes) {
    return countNonzero(x, false, axes);
  }

  /** As {@link #countNonzero(Tensor, int...)}, and may keep the reduced axes. */
  public static Tensor countNonzero(Tensor x, boolean keepDims, int... axes) {
    return tensor(Aggregates.countNonzero(value(x), keepDims, axes));
  }

  /** Returns the position of the first smallest element or NaN, counted row-major over the axes. */
  public static Tensor argmin(Tensor x, int... axes) {
    return argmin(x, false, axes);
  }

  /** As {@link #argmin(Tensor, int...)}, and may keep the reduced axes. */
  public static Tensor argmin(Tensor x, boolean keepDims, int... axes) {
    return tensor(Aggregates.argmin(value(x), keepDims, axes));
  }

  /** Returns the position of the first largest element or NaN, counted row-major over the axes. */
  public static Tensor argmax(Tensor x, int... axes) {
    return argmax(x, false, axes);
  }

  /** As {@link #argmax(Tensor, int...)}, and may keep the reduced axes. */
  public static Tensor argmax(Tensor x, boolean keepDims, int... axes) {
    return tensor(Aggregates.argmax(value(x), keepDims, axes));
  }

  /** Returns the sum of the elements that are not NaN. */
  public static Tensor nansum(Tensor x, int... axes) {
    return nansum(x, false, axes);
  }

  /** As {@link #nansum(Tensor, int...)}, and may keep the reduced axes. */
  public static Tensor nansum(Tensor x, boolean keepDims, int... axes) {
    return tensor(Aggregates.nansum(value(x), keepDims, axes));
  }

  /** Returns the product of the elements that are not NaN. */
  public static Tensor nanprod(Tensor x, int... axes) {
    return nanprod(x, false, axes);
  }

  /** As {@link #nanprod(Tensor, int...)}, and may keep the reduced axes. */
  public static Tensor nanprod(Tensor x, boolean keepDims, int... axes) {
    return tensor(Aggregates.nanprod(value(x), keepDims, axes));
  }

  /** Returns the smallest element that is not NaN, or NaN if all are. */
  public static Tensor nanmin(Tensor x, int... axes) {
    return nanmin(x, false, axes);
  }

  /** As {@link #nanmin(Tensor, int...)}, and may keep the reduced axes. */
  public static Tensor nanmin(Tensor x, boolean keepDims, int... axes) {
    return tensor(Aggregates.nanmin(value(x), keepDims, axes));
  }

  /** Returns the largest element that is not NaN, or NaN if all are. */
  public static Tensor nanmax(Tensor x, int... axes) {
    return nanmax(x, false, axes);
  }

  /** As {@link #nanmax(Tensor, int...)}, and may keep the reduced axes. */
  public static Tensor nanmax(Tensor x, boolean keepDims, int... axes) {
    return tensor(Aggregates.nanmax(value(x), keepDims, axes));
  }

  /** Returns the average of the elements that are not NaN. */
  public static Tensor nanmean(Tensor x, int... axes) {
    return nanmean(x, false, axes);
  }

  /** As {@link #nanmean(Tensor, int...)}, and may keep the reduced axes. */
  public static Tensor nanmean(Tensor x, boolean keepDims, int... axes) {
    return tensor(Aggregates.nanmean(value(x), keepDims, axes));
  }

  /** Returns the variance of the elements that are not NaN. */
  public static Tensor nanvar(Tensor x, int... axes) {
    return nanvar(x, 0, false, axes);
  }

  /** As {@link #nanvar(Tensor, int...)}, dividing by the count less {@code ddof}. */
  public static Tensor nanvar(Tensor x, double ddof, boolean keepDims, int... axes) {
    return tensor(Aggregates.nanSpread(false, value(x), ddof, keepDims, axes));
  }

  /** Returns the standard deviation of the elements that are not NaN. */
  public static Tensor nanstd(Tensor x, int... axes) {
    return nanstd(x, 0, false, axes);
  }

  /** As {@link #nanstd(Tensor, int...)}, dividing by the count less {@code ddof}. */
  public static Tensor nanstd(Tensor x, double ddof, boolean keepDims, int... axes) {
    return tensor(Aggregates.nanSpread(true, value(x), ddof, keepDims, axes));
  }

  /** Returns the {@link #argmin} of the elements that are not NaN. An all-NaN lane is refused. */
  public static Tensor nanargmin(Tensor x, int... axes) {
    return nanargmin(x, false, axes);
  }

  /** As {@link #nanargmin(Tensor, int...)}, and may keep the reduced axes. */
  public static Tensor nanargmin(Tensor x, boolean keepDims, int... axes) {
    return tensor(Aggregates.nanargmin(value(x), keepDims, axes));
  }

  /** Returns the {@link #argmax} of the elements that are not NaN. An all-NaN lane is refused. */
  public static Tensor nanargmax(Tensor x, int... axes) {
    return nanargmax(x, false, axes);
  }

  /** As {@link #nanargmax(Tensor, int...)}, and may keep the reduced axes. */
  public static Tensor nanargmax(Tensor x, boolean keepDims, int... axes) {
    return tensor(Aggregates.nanargmax(value(x), keepDims, axes));
  }

  /**
   * Returns {@code log(sum(exp(x)))} of real numbers without overflow, in FLOAT64 for integers. It
   * is negative infinity where there are no elements.
   */
  public static Tensor logsumexp(Tensor x, int... axes) {
    return logsumexp(x, false, axes);
  }

  /** As {@link #logsumexp(Tensor, int...)}, and may keep the reduced axes. */
  public static Tensor logsumexp(Tensor x, boolean keepDims, int... axes) {
    return tensor(Softmax.logSumExp(value(x), keepDims, axes));
  }

  /**
   * Returns {@code exp(x)} scaled to sum to 1 over the axes, or over all if none are given, as a
   * dense tensor of x's shape. Nothing overflows: negative infinity gets 0, and elements of
   * positive infinity share the whole. Where all are negative infinity, the result is NaN.
   */
  public static Tensor softmax(Tensor x, int... axes) {
    return tensor(Softmax.of(value(x), axes));
  }

  /** Returns the logarithm of {@link #softmax}, which stays accurate where that underflows. */
  public static Tensor logSoftmax(Tensor x, int... axes) {
    return tensor(Softmax.log(value(x), axes));
  }

  /** Returns the running sums along an axis of a dense tensor, typed as a {@link #sum}. */
  public static Tensor cumulativeSum(Tensor x, int axis) {
    return cumulativeSum(x, axis, false);
  }

  /** As {@link #cumulativeSum(Tensor, int)}, with a 0 in front if {@code includeInitial}. */
  public static Tensor cumulativeSum(Tensor x, int axis, boolean includeInitial) {
    return tensor(Formulae.scan(Op.ADD, value(x), axis, includeInitial));
  }

  /** Returns the running products along an axis of a dense tensor, typed as a {@link #prod}. */
  public static Tensor cumulativeProd(Tensor x, int axis) {
    return cumulativeProd(x, axis, false);
  }

  /** As {@link #cumulativeProd(Tensor, int)}, with a 1 in front if {@code includeInitial}. */
  public static Tensor cumulativeProd(Tensor x, int axis, boolean includeInitial) {
    return tensor(Formulae.scan(Op.MULTIPLY, value(x), axis, includeInitial));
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
    return tensor(x, Formulae.diff(value(x), n, axis));
  }
}
