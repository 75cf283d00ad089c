package dev.tartan;

import static dev.tartan.internal.TensorHandle.tensor;
import static dev.tartan.internal.TensorHandle.value;

import dev.tartan.array.DType;
import dev.tartan.array.Monoid;
import dev.tartan.array.internal.Axes;
import dev.tartan.internal.IndexHandle;
import dev.tartan.internal.composite.Item;
import dev.tartan.internal.composite.OneHot;
import dev.tartan.internal.composite.Selection;
import dev.tartan.internal.composite.Takes;
import dev.tartan.internal.composite.Updates;
import dev.tartan.internal.op.Value;
import dev.tartan.internal.op.Worlds;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads parts of tensors, and makes copies with parts replaced, by NumPy's rules for basic and
 * advanced indexing.
 *
 * <p>Everything here is collective. Only the elements that are asked for travel between ranks. An
 * index that is out of range throws {@link IndexOutOfBoundsException} on all ranks. An update of a
 * sparse tensor is sparse, and costs its entries and the new ones, whatever its extents.
 */
public final class Indexing {
  private Indexing() {}

  /**
   * Returns {@code tensor[indices]}. Slices of a dense tensor are views, whose elements stay on
   * their ranks, unless a cut axis is reversed, cyclic or reduced to one position. Integer tensors
   * and masks copy.
   */
  public static Tensor get(Tensor tensor, Index... indices) {
    return tensor(Selection.read(value(tensor), IndexHandle.items(Index.of(indices))));
  }

  /**
   * As {@link #get(Tensor, Index...)}, with an index in the notation of {@link Index#of(String)}.
   */
  public static Tensor get(Tensor tensor, String index) {
    return get(tensor, Index.of(index));
  }

  /**
   * Returns a copy of the tensor after {@code tensor[index] = values}, in the same type and
   * distribution. The values are broadcast and cast. Where a position repeats, the last value wins.
   */
  public static Tensor with(Tensor tensor, Index index, Tensor values) {
    return update(tensor, IndexHandle.items(index), values, null);
  }

  /** As {@link #with(Tensor, Index, Tensor)}, with one value for all positions. */
  public static Tensor with(Tensor tensor, Index index, double value) {
    return with(tensor, index, tensor.world().replicated().full(tensor.dtype(), value));
  }

  /** As {@link #with(Tensor, Index, Tensor)}, with one value, which the type must hold. */
  public static Tensor with(Tensor tensor, Index index, long value) {
    return with(tensor, index, tensor.world().replicated().full(tensor.dtype(), value));
  }

  /**
   * Returns a copy in which the values, cast to the tensor's type, are combined into the positions
   * that the index names, as by NumPy's {@code add.at}. A position that repeats takes all its
   * values, in the index's row-major order, so the bits do not depend on the distribution.
   */
  public static Tensor scatter(Tensor tensor, Index index, Tensor values, Monoid combine) {
    return update(tensor, IndexHandle.items(index), values, combine);
  }

  /** Copies out the slices at the given positions of an axis, which their axes replace. */
  public static Tensor take(Tensor tensor, Tensor indices, int axis) {
    return tensor(Takes.take(value(tensor), value(indices), axis));
  }

  /**
   * Copies out, from each lane of a dense tensor along an axis, the positions that the matching
   * lane of {@code indices} lists, such as those from {@link Sorting#argsort}. The other axes
   * broadcast.
   */
  public static Tensor takeAlongAxis(Tensor tensor, Tensor indices, int axis) {
    return tensor(
        Takes.alongAxis(value(tensor), value(indices), Axes.normalize(axis, tensor.ndim())));
  }

  /** Returns a copy with {@code values} at the positions that {@link #takeAlongAxis} reads. */
  public static Tensor putAlongAxis(Tensor tensor, Tensor indices, Tensor values, int axis) {
    List<Value> all = Worlds.common(List.of(value(tensor), value(indices), value(values)));
    List<Item> index = Takes.laneIndex(all.get(0), all.get(1), Axes.normalize(axis, tensor.ndim()));
    return tensor(Updates.apply(all.get(0), index, all.get(2), null));
  }

  /**
   * Returns a dense FLOAT64 tensor with a new last axis of extent {@code classes}, which holds 1 at
   * each integer label and 0 elsewhere. A negative label is out of range.
   */
  public static Tensor oneHot(Tensor labels, long classes) {
    return oneHot(labels, classes, DType.FLOAT64);
  }

  /** As {@link #oneHot(Tensor, long)}, of another element type. */
  public static Tensor oneHot(Tensor labels, long classes, DType dtype) {
    return tensor(OneHot.of(value(labels), classes, dtype));
  }

  private static Tensor update(
      Tensor tensor, List<Item> index, Tensor values, @Nullable Monoid combine) {
    return tensor(Updates.apply(value(tensor), index, value(values), combine));
  }
}
