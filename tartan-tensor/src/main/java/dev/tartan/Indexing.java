package dev.tartan;

import dev.tartan.array.Monoid;
import dev.tartan.array.internal.Axes;
import dev.tartan.internal.DenseTensor;
import dev.tartan.internal.RankWorld;
import dev.tartan.internal.create.Import;
import dev.tartan.internal.index.AlongAxis;
import dev.tartan.internal.index.Operands;
import dev.tartan.internal.index.Selection;
import dev.tartan.internal.index.Taking;
import dev.tartan.internal.index.Updates;

/**
 * Reads parts of tensors, and makes copies with parts replaced, by NumPy's rules for basic and
 * advanced indexing.
 *
 * <p>Everything here is collective. Only the elements that are asked for travel between ranks. An
 * index that is out of range throws {@link IndexOutOfBoundsException} on all ranks. Updates take
 * dense tensors.
 */
public final class Indexing {
  private Indexing() {}

  /**
   * Returns {@code tensor[indices]}. Slices of a dense tensor are views, whose elements stay on
   * their ranks, unless a cut axis is reversed, cyclic or reduced to one position. Integer tensors
   * and masks copy.
   */
  public static Tensor get(Tensor tensor, Index... indices) {
    return Selection.of(tensor, Index.of(indices)).read();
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
    return Updates.apply(tensor, index, values, null);
  }

  /** As {@link #with(Tensor, Index, Tensor)}, with one value for all positions. */
  public static Tensor with(Tensor tensor, Index index, double value) {
    RankWorld world = RankWorld.of(tensor.world());
    return with(tensor, index, DenseTensor.replicated(world, Import.scalar(tensor.dtype(), value)));
  }

  /** As {@link #with(Tensor, Index, Tensor)}, with one value, which the type must hold. */
  public static Tensor with(Tensor tensor, Index index, long value) {
    RankWorld world = RankWorld.of(tensor.world());
    return with(tensor, index, DenseTensor.replicated(world, Import.scalar(tensor.dtype(), value)));
  }

  /**
   * Returns a copy in which the values, cast to the tensor's type, are combined into the positions
   * that the index names, as by NumPy's {@code add.at}. A position that repeats takes all its
   * values, in the index's row-major order, so the bits do not depend on the distribution.
   */
  public static Tensor scatter(Tensor tensor, Index index, Tensor values, Monoid combine) {
    return Updates.apply(tensor, index, values, combine);
  }

  /** Copies out the slices at the given positions of an axis, which their axes replace. */
  public static Tensor take(Tensor tensor, Tensor indices, int axis) {
    Operands.requireIntegers(indices, "take's indices");
    return Taking.checked(tensor, indices, Axes.normalize(axis, tensor.ndim()));
  }

  /**
   * Copies out, from each lane of a dense tensor along an axis, the positions that the matching
   * lane of {@code indices} lists, such as those from {@link Sorting#argsort}. The other axes
   * broadcast.
   */
  public static Tensor takeAlongAxis(Tensor tensor, Tensor indices, int axis) {
    return AlongAxis.take(tensor, indices, Axes.normalize(axis, tensor.ndim()));
  }

  /** Returns a copy with {@code values} at the positions that {@link #takeAlongAxis} reads. */
  public static Tensor putAlongAxis(Tensor tensor, Tensor indices, Tensor values, int axis) {
    return with(
        tensor, AlongAxis.index(tensor, indices, Axes.normalize(axis, tensor.ndim())), values);
  }
}
