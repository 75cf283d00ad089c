package dev.tartan;

import static dev.tartan.internal.TensorHandle.tensor;
import static dev.tartan.internal.TensorHandle.value;

import dev.tartan.internal.composite.Counts;
import dev.tartan.internal.exec.dense.sort.Quantiles;
import dev.tartan.internal.op.Value;
import org.jspecify.annotations.Nullable;

/**
 * Order statistics and counts of dense, real tensors. {@link Reductions} has means and variances.
 *
 * <p>Everything here is collective and exact: nothing is sampled, and no tensor is gathered. No
 * axes means all axes. A median or quantile is FLOAT32 for FLOAT32 and else FLOAT64, and NaN for a
 * lane that is empty.
 */
public final class Statistics {
  private Statistics() {}

  /**
   * Counts of values by bin. A bin includes its left edge, and the last one both edges.
   *
   * @param counts INT64 counts, or FLOAT64 sums of weights
   * @param edges one more than the bins, replicated
   */
  public record Histogram(Tensor counts, Tensor edges) {}

  /** Returns the median over {@code axes}, which is NaN where any element is. */
  public static Tensor median(Tensor tensor, int... axes) {
    return median(tensor, false, axes);
  }

  /** As {@link #median(Tensor, int...)}; {@code keepDims} leaves the axes, with extent 1. */
  public static Tensor median(Tensor tensor, boolean keepDims, int... axes) {
    return tensor(new Quantiles(value(tensor), false, keepDims, axes).median());
  }

  /** Returns the median over {@code axes} of the elements that are not NaN. */
  public static Tensor nanmedian(Tensor tensor, int... axes) {
    return nanmedian(tensor, false, axes);
  }

  /** As {@link #nanmedian(Tensor, int...)}; {@code keepDims} leaves the axes, with extent 1. */
  public static Tensor nanmedian(Tensor tensor, boolean keepDims, int... axes) {
    return tensor(new Quantiles(value(tensor), true, keepDims, axes).median());
  }

  /**
   * Returns the quantile {@code q}, from 0 to 1, over {@code axes}, interpolated linearly between
   * neighbours. It is NaN where any element is.
   */
  public static Tensor quantile(Tensor tensor, double q, int... axes) {
    return quantile(tensor, q, false, axes);
  }

  /** As {@link #quantile(Tensor, double, int...)}; {@code keepDims} leaves the axes. */
  public static Tensor quantile(Tensor tensor, double q, boolean keepDims, int... axes) {
    return tensor(new Quantiles(value(tensor), false, keepDims, axes).at(q));
  }

  /** Returns several quantiles from one sort, in FLOAT64, along a new first axis. */
  public static Tensor quantile(Tensor tensor, double[] q, int... axes) {
    return tensor(new Quantiles(value(tensor), false, false, axes).at(q));
  }

  /** As {@link #quantile(Tensor, double, int...)}, of the elements that are not NaN. */
  public static Tensor nanquantile(Tensor tensor, double q, int... axes) {
    return nanquantile(tensor, q, false, axes);
  }

  /** As {@link #nanquantile(Tensor, double, int...)}; {@code keepDims} leaves the axes. */
  public static Tensor nanquantile(Tensor tensor, double q, boolean keepDims, int... axes) {
    return tensor(new Quantiles(value(tensor), true, keepDims, axes).at(q));
  }

  /** As {@link #quantile(Tensor, double[], int...)}, of the elements that are not NaN. */
  public static Tensor nanquantile(Tensor tensor, double[] q, int... axes) {
    return tensor(new Quantiles(value(tensor), true, false, axes).at(q));
  }

  /** Counts all elements in equal bins from the least to the greatest, which must be finite. */
  public static Histogram histogram(Tensor tensor, int bins) {
    return histogram(tensor, Counts.spanningEdges(value(tensor), bins), null);
  }

  /** Counts the elements in equal bins from {@code low} to {@code high}, and ignores the rest. */
  public static Histogram histogram(Tensor tensor, int bins, double low, double high) {
    return histogram(tensor, Counts.evenEdges(value(tensor), bins, low, high), null);
  }

  /** Counts the elements between ascending edges, and ignores the rest. */
  public static Histogram histogram(Tensor tensor, double[] edges) {
    return histogram(tensor, value(tensor.world().replicated().of(edges)), null);
  }

  /** As {@link #histogram(Tensor, double[])}, but sums weights of the tensor's shape. */
  public static Histogram histogram(Tensor tensor, double[] edges, Tensor weights) {
    return histogram(tensor, value(tensor.world().replicated().of(edges)), value(weights));
  }

  /** Counts how often each number from 0 to the greatest occurs in a vector of integers. */
  public static Tensor bincount(Tensor tensor) {
    return bincount(tensor, 0);
  }

  /** As {@link #bincount(Tensor)}, with at least {@code minLength} counts. */
  public static Tensor bincount(Tensor tensor, long minLength) {
    return tensor(Counts.bincount(value(tensor), null, minLength));
  }

  /** As {@link #bincount(Tensor, long)}, but sums each element's weight, in FLOAT64. */
  public static Tensor bincount(Tensor tensor, Tensor weights, long minLength) {
    return tensor(Counts.bincount(value(tensor), value(weights), minLength));
  }

  private static Histogram histogram(Tensor tensor, Value edges, @Nullable Value weights) {
    return new Histogram(tensor(Counts.histogram(value(tensor), edges, weights)), tensor(edges));
  }
}
