package dev.tartan;

import static dev.tartan.internal.TensorHandle.tensor;
import static dev.tartan.internal.TensorHandle.value;

import dev.tartan.array.DType;
import dev.tartan.array.NdArray;
import dev.tartan.array.internal.Axes;
import dev.tartan.internal.TensorHandle;
import dev.tartan.internal.composite.linalg.Matmul;
import dev.tartan.internal.exec.Export;
import dev.tartan.layout.Distribution;
import java.util.OptionalInt;

/**
 * An immutable N-dimensional array, dense or sparse, spread over the ranks of a {@link World}.
 *
 * <p>Results are NumPy 2's, whatever the distribution and storage: operands broadcast, types
 * promote, Java scalars are weak, and negative axes count from the end. A sparse tensor acts as a
 * dense one whose unstored entries hold its {@link #fill}. {@code toString} shows only metadata and
 * {@code equals} is identity; neither communicates. {@link World#println} prints the values.
 */
public sealed interface Tensor permits TensorHandle {

  /** Returns the world that holds this tensor. Not collective. */
  World world();

  /** Returns the element type. Not collective. */
  DType dtype();

  /** Returns which rank holds which element. Not collective. */
  Distribution distribution();

  /** Returns a copy of the whole tensor's extents. Not collective. */
  default long[] shape() {
    return distribution().shape();
  }

  /** Returns the number of axes. Not collective. */
  default int ndim() {
    return distribution().ndim();
  }

  /** Returns the whole tensor's extent along one axis. Not collective. */
  default long extent(int axis) {
    return distribution().extent(axis);
  }

  /** Returns the number of elements, or throws if that passes 2^63. Not collective. */
  default long size() {
    return Axes.size(shape());
  }

  /** Returns whether no axis is cut, so that every rank holds everything. Not collective. */
  default boolean isReplicated() {
    return distribution().isReplicated();
  }

  /** Returns the axis that is cut, if exactly one is. Not collective. */
  default OptionalInt splitAxis() {
    return distribution().splitAxis();
  }

  /** Returns a read-only view of this rank's shard of a dense tensor. Not collective. */
  NdArray local();

  /** Returns the same values in another distribution, moving only what it must. Collective. */
  Tensor redistribute(Distribution distribution);

  /** Returns the same values cut into even blocks along {@code axis}. Collective. */
  default Tensor resplit(int axis) {
    return redistribute(Distribution.split(world().size(), axis, shape()));
  }

  /** Returns the same values, whole on every rank. Collective. */
  default Tensor replicate() {
    return redistribute(Distribution.replicated(world().size(), shape()));
  }

  /** Returns {@code this + other}, elementwise. Collective: the smaller operand may move. */
  default Tensor add(Tensor other) {
    return Elementwise.add(this, other);
  }

  /** Returns {@code this + value}, elementwise. A FLOAT32 tensor stays FLOAT32. Collective. */
  default Tensor add(double value) {
    return Elementwise.add(this, value);
  }

  /** Returns {@code this + value}, elementwise. An integer tensor keeps its type. Collective. */
  default Tensor add(long value) {
    return Elementwise.add(this, value);
  }

  /** Returns {@code this - other}, elementwise. Collective: the smaller operand may move. */
  default Tensor sub(Tensor other) {
    return Elementwise.subtract(this, other);
  }

  /** Returns {@code this - value}, elementwise. A FLOAT32 tensor stays FLOAT32. Collective. */
  default Tensor sub(double value) {
    return Elementwise.subtract(this, value);
  }

  /** Returns {@code this - value}, elementwise. An integer tensor keeps its type. Collective. */
  default Tensor sub(long value) {
    return Elementwise.subtract(this, value);
  }

  /** Returns {@code this * other}, elementwise. Collective: the smaller operand may move. */
  default Tensor mul(Tensor other) {
    return Elementwise.multiply(this, other);
  }

  /** Returns {@code this * value}, elementwise. A FLOAT32 tensor stays FLOAT32. Collective. */
  default Tensor mul(double value) {
    return Elementwise.multiply(this, value);
  }

  /** Returns {@code this * value}, elementwise. An integer tensor keeps its type. Collective. */
  default Tensor mul(long value) {
    return Elementwise.multiply(this, value);
  }

  /**
   * Returns {@code this / other}, elementwise. Integers divide to floats. Collective: the smaller
   * operand may move.
   */
  default Tensor div(Tensor other) {
    return Elementwise.divide(this, other);
  }

  /** Returns {@code this / value}, elementwise. A FLOAT32 tensor stays FLOAT32. Collective. */
  default Tensor div(double value) {
    return Elementwise.divide(this, value);
  }

  /** Returns {@code this / value}, elementwise. Integers divide to floats. Collective. */
  default Tensor div(long value) {
    return Elementwise.divide(this, value);
  }

  /** Returns the matrix product, batched over leading axes as in NumPy. Collective. */
  default Tensor matmul(Tensor other) {
    return tensor(Matmul.of(value(this), value(other)));
  }

  /** Sums over {@code axes}, or over all if none are given. Collective. */
  default Tensor sum(int... axes) {
    return Reductions.sum(this, axes);
  }

  /** Averages over {@code axes}, or over all if none are given. Collective. */
  default Tensor mean(int... axes) {
    return Reductions.mean(this, axes);
  }

  /** Takes the maximum over {@code axes}, or over all if none are given. Collective. */
  default Tensor max(int... axes) {
    return Reductions.max(this, axes);
  }

  /** Takes the minimum over {@code axes}, or over all if none are given. Collective. */
  default Tensor min(int... axes) {
    return Reductions.min(this, axes);
  }

  /**
   * Returns the elements, in row-major order, in another shape, of which one extent may be -1.
   * Collective; it copies only if the shards do not line up.
   */
  default Tensor reshape(long... shape) {
    return tensor(this, value(this).reshape(shape));
  }

  /**
   * Returns the tensor whose axis i is this one's {@code axes[i]}; reversed if none are given.
   * Nothing moves between ranks, and a dense result is a view. Not collective.
   */
  default Tensor transpose(int... axes) {
    return tensor(value(this).transpose(axes));
  }

  /** Returns {@code this[indices]}, as {@link Indexing#get(Tensor, Index...)}. Collective. */
  default Tensor get(Index... indices) {
    return Indexing.get(this, indices);
  }

  /** Returns {@code this[index]}, for NumPy's notation such as {@code "1:, ::-1"}. Collective. */
  default Tensor get(String index) {
    return Indexing.get(this, index);
  }

  /** Returns a copy after {@code this[index] = values}; see {@link Indexing}. Collective. */
  default Tensor with(Index index, Tensor values) {
    return Indexing.with(this, index, values);
  }

  /**
   * Returns the values cast as NumPy casts, which warns once if it drops imaginary parts.
   * Collective; it copies if the type differs.
   */
  default Tensor astype(DType dtype) {
    return tensor(this, value(this).astype(dtype));
  }

  /** Returns whether only some entries are stored. Not collective. */
  boolean isSparse();

  /** Returns a sparse copy that stores the non-zero entries, or this if sparse. Collective. */
  Tensor toSparse();

  /** Returns a dense copy with the fill written out, or this if dense. Collective. */
  Tensor toDense();

  /** Returns the value of a sparse tensor's unstored entries, and 0 if dense. Not collective. */
  double fill();

  /**
   * Returns a sparse tensor with the same stored entries and another fill. For an integer type the
   * infinities stand for its limits. Copies nothing, and is not collective.
   */
  Tensor withFill(double fill);

  /** As {@link #withFill(double)}, exact for every long. Not collective. */
  Tensor withFill(long fill);

  /** Returns the value of a 0-d tensor, the same on every rank. Not collective. */
  default double toDouble() {
    return Export.scalar(value(this), "toDouble").getDouble();
  }

  /** Returns the value of a 0-d tensor, without any fraction. Not collective. */
  default long toLong() {
    return Export.scalar(value(this), "toLong").getLong();
  }

  /** Copies the whole tensor, in row-major order, to every rank. Collective. */
  default double[] toDoubleArray() {
    return Export.toDoubles(value(this));
  }

  /** Copies the whole tensor, cast to INT64 and in row-major order, to every rank. Collective. */
  default long[] toLongArray() {
    return (long[]) Export.toArray(value(this), DType.INT64, "toLongArray");
  }
}
