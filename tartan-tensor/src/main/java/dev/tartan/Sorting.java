package dev.tartan;

import dev.tartan.array.internal.Axes;
import dev.tartan.internal.DenseTensor;
import dev.tartan.internal.index.Nonzero;
import dev.tartan.internal.sort.Distinct;
import dev.tartan.internal.sort.Extremes;
import dev.tartan.internal.sort.Search;
import dev.tartan.internal.sort.Sorter;
import java.util.List;

/**
 * Sorts and searches dense tensors, and finds their distinct values. {@link #nonzero} and {@link
 * #flatNonzero} take sparse ones too.
 *
 * <p>Everything here is collective and copies, and nothing gathers a tensor. The order is NumPy's:
 * NaN is greatest, and complex numbers go by real and then imaginary part. Indices are INT64.
 */
public final class Sorting {
  private Sorting() {}

  /** Which place {@link #searchsorted} gives a value that equals some elements. */
  public enum Side {
    /** Before them. */
    LEFT,
    /** After them. */
    RIGHT
  }

  /**
   * The most extreme elements of each lane, the most extreme first.
   *
   * @param values the elements
   * @param indices their positions along the axis; of equal elements the earliest
   */
  public record TopK(Tensor values, Tensor indices) {}

  /**
   * The result of {@link #uniqueCounts}.
   *
   * @param values the distinct values, ascending
   * @param counts how often each occurs
   */
  public record UniqueCounts(Tensor values, Tensor counts) {}

  /**
   * The result of {@link #uniqueInverse}.
   *
   * @param values the distinct values, ascending
   * @param inverseIndices for each element of the tensor, its position in {@code values}
   */
  public record UniqueInverse(Tensor values, Tensor inverseIndices) {}

  /**
   * The result of {@link #uniqueAll}.
   *
   * @param values the distinct values, ascending
   * @param indices the row-major position at which each first occurs
   * @param inverseIndices for each element of the tensor, its position in {@code values}
   * @param counts how often each occurs
   */
  public record UniqueAll(Tensor values, Tensor indices, Tensor inverseIndices, Tensor counts) {}

  /** Sorts along the last axis, ascending. */
  public static Tensor sort(Tensor tensor) {
    return sort(tensor, -1);
  }

  /** Sorts along an axis, ascending. */
  public static Tensor sort(Tensor tensor, int axis) {
    return sort(tensor, axis, false);
  }

  /** Sorts along an axis, in the same distribution. Ascending, -0.0 comes before 0.0. */
  public static Tensor sort(Tensor tensor, int axis, boolean descending) {
    return Sorter.values(descending)
        .along(DenseTensor.require(tensor, "sort"), Axes.normalize(axis, tensor.ndim()));
  }

  /** Returns the positions that sort the last axis, ascending. */
  public static Tensor argsort(Tensor tensor) {
    return argsort(tensor, -1);
  }

  /** Returns the positions that sort an axis, ascending. */
  public static Tensor argsort(Tensor tensor, int axis) {
    return argsort(tensor, axis, false);
  }

  /** Returns the positions that sort an axis. Equal elements keep their order, either way. */
  public static Tensor argsort(Tensor tensor, int axis, boolean descending) {
    return Sorter.positions(descending)
        .along(DenseTensor.require(tensor, "argsort"), Axes.normalize(axis, tensor.ndim()));
  }

  /** Returns the {@code k} largest real elements along the last axis. */
  public static TopK topK(Tensor tensor, long k) {
    return topK(tensor, k, -1, true);
  }

  /**
   * Returns the {@code k} largest or smallest real elements along an axis, without sorting the
   * rest. Each rank sends at most {@code k} elements of a lane.
   */
  public static TopK topK(Tensor tensor, long k, int axis, boolean largest) {
    return Extremes.of(
        DenseTensor.require(tensor, "topK"), k, Axes.normalize(axis, tensor.ndim()), largest);
  }

  /** Returns the distinct values in ascending order, with at most one NaN, as NumPy's does. */
  public static Tensor unique(Tensor tensor) {
    return Distinct.values(DenseTensor.require(tensor, "unique"), true);
  }

  /** Returns the distinct values in ascending order. Here and in its kin, every NaN is distinct. */
  public static Tensor uniqueValues(Tensor tensor) {
    return Distinct.values(DenseTensor.require(tensor, "uniqueValues"), false);
  }

  /** Returns {@link #uniqueValues} and how often each occurs. */
  public static UniqueCounts uniqueCounts(Tensor tensor) {
    return Distinct.counts(DenseTensor.require(tensor, "uniqueCounts"));
  }

  /** Returns {@link #uniqueValues} and the indices that rebuild the tensor from them. */
  public static UniqueInverse uniqueInverse(Tensor tensor) {
    UniqueAll all = Distinct.all(DenseTensor.require(tensor, "uniqueInverse"));
    return new UniqueInverse(all.values(), all.inverseIndices());
  }

  /** Returns {@link #uniqueValues} with their first positions, inverse indices and counts. */
  public static UniqueAll uniqueAll(Tensor tensor) {
    return Distinct.all(DenseTensor.require(tensor, "uniqueAll"));
  }

  /** Returns, for each axis, the indices of the elements that are not zero, in row-major order. */
  public static List<Tensor> nonzero(Tensor tensor) {
    return Nonzero.byAxis(tensor);
  }

  /** Returns the row-major positions of the elements that are not zero. */
  public static Tensor flatNonzero(Tensor tensor) {
    return Nonzero.flat(tensor);
  }

  /** As {@link #searchsorted(Tensor, Tensor, Side)}, on the left. */
  public static Tensor searchsorted(Tensor sorted, Tensor values) {
    return searchsorted(sorted, values, Side.LEFT);
  }

  /**
   * Returns where each real value would go in an ascending vector. Each value travels to the rank
   * that holds its place, and the result is distributed like {@code values}.
   */
  public static Tensor searchsorted(Tensor sorted, Tensor values, Side side) {
    return Search.places(sorted, values, side == Side.RIGHT);
  }
}
