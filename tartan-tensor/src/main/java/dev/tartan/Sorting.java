package dev.tartan;

import static dev.tartan.internal.TensorHandle.tensor;
import static dev.tartan.internal.TensorHandle.tensors;
import static dev.tartan.internal.TensorHandle.value;

import dev.tartan.internal.composite.Searches;
import dev.tartan.internal.exec.dense.DenseShard;
import dev.tartan.internal.exec.dense.sort.Distinct;
import java.util.List;
import java.util.function.Function;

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
    return tensor(Searches.sort(value(tensor), axis, descending, false));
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
    return tensor(Searches.sort(value(tensor), axis, descending, true));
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
    List<Tensor> found = tensors(Searches.topK(value(tensor), k, axis, largest));
    return new TopK(found.get(0), found.get(1));
  }

  /** Returns the distinct values in ascending order, with at most one NaN, as NumPy's does. */
  public static Tensor unique(Tensor tensor) {
    return distinct("unique", tensor, x -> List.of(Distinct.values(x, true))).getFirst();
  }

  /** Returns the distinct values in ascending order. Here and in its kin, every NaN is distinct. */
  public static Tensor uniqueValues(Tensor tensor) {
    return distinct("uniqueValues", tensor, x -> List.of(Distinct.values(x, false))).getFirst();
  }

  /** Returns {@link #uniqueValues} and how often each occurs. */
  public static UniqueCounts uniqueCounts(Tensor tensor) {
    List<Tensor> found = distinct("uniqueCounts", tensor, Distinct::counts);
    return new UniqueCounts(found.get(0), found.get(1));
  }

  /** Returns {@link #uniqueValues} and the indices that rebuild the tensor from them. */
  public static UniqueInverse uniqueInverse(Tensor tensor) {
    List<Tensor> found = distinct("uniqueInverse", tensor, Distinct::all);
    return new UniqueInverse(found.get(0), found.get(2));
  }

  /** Returns {@link #uniqueValues} with their first positions, inverse indices and counts. */
  public static UniqueAll uniqueAll(Tensor tensor) {
    List<Tensor> found = distinct("uniqueAll", tensor, Distinct::all);
    return new UniqueAll(found.get(0), found.get(1), found.get(2), found.get(3));
  }

  /** Returns, for each axis, the indices of the elements that are not zero, in row-major order. */
  public static List<Tensor> nonzero(Tensor tensor) {
    return tensors(Searches.nonzero(value(tensor)));
  }

  /** Returns the row-major positions of the elements that are not zero. */
  public static Tensor flatNonzero(Tensor tensor) {
    return tensor(Searches.flatNonzero(value(tensor), "flatNonzero"));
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
    return tensor(Searches.places(value(sorted), value(values), side == Side.RIGHT));
  }

  private static List<Tensor> distinct(
      String name, Tensor tensor, Function<DenseShard, List<DenseShard>> way) {
    return tensors(Searches.distinct(name, value(tensor), way));
  }
}
