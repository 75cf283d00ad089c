package dev.tartan;

import static dev.tartan.internal.FactoryHandle.factory;
import static dev.tartan.internal.TensorHandle.tensor;
import static dev.tartan.internal.TensorHandle.value;

import dev.tartan.array.DType;
import dev.tartan.array.NdArray;
import dev.tartan.array.internal.Strided;
import dev.tartan.internal.FactoryHandle;
import dev.tartan.internal.RandomHandle;
import dev.tartan.internal.composite.Draws;
import dev.tartan.internal.composite.Factory;
import dev.tartan.internal.composite.Fills;
import dev.tartan.internal.composite.Ranges;
import dev.tartan.internal.op.Create;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Makes dense tensors. Each rank allocates and fills only its own shard.
 *
 * <p>A {@link World} cuts the first axis that its ranks can share about evenly, or else the
 * longest. {@link World#split}, {@link World#replicated} and {@link World#distributed} give
 * factories that use your choice.
 */
public sealed interface TensorFactory permits World, FactoryHandle {

  /** Returns a tensor of zeros. Collective. */
  default Tensor zeros(DType dtype, long... shape) {
    return full(dtype, 0L, shape);
  }

  /** Returns a tensor of ones. Collective. */
  default Tensor ones(DType dtype, long... shape) {
    return full(dtype, 1L, shape);
  }

  /** Returns a tensor filled with {@code value}; an integer type drops its fraction. Collective. */
  default Tensor full(DType dtype, double value, long... shape) {
    return tensor(factory(this).filled(Fills.element(dtype, value), shape));
  }

  /** Returns a tensor filled with {@code value}, which the type must hold. Collective. */
  default Tensor full(DType dtype, long value, long... shape) {
    return tensor(factory(this).filled(Fills.element(dtype, value), shape));
  }

  /** Returns zeros like {@link #fullLike(Tensor, long)}. Collective. */
  default Tensor zerosLike(Tensor model) {
    return fullLike(model, 0L);
  }

  /** Returns ones like {@link #fullLike(Tensor, long)}. Collective. */
  default Tensor onesLike(Tensor model) {
    return fullLike(model, 1L);
  }

  /** As {@link #fullLike(Tensor, long)}, for a floating-point value. Collective. */
  default Tensor fullLike(Tensor model, double value) {
    return new FactoryHandle(factory(this).like(value(model)))
        .full(model.dtype(), value, model.shape());
  }

  /**
   * Returns a tensor filled with {@code value} that has the model's type and shape and, unless this
   * factory chooses one, its distribution. Collective.
   */
  default Tensor fullLike(Tensor model, long value) {
    return new FactoryHandle(factory(this).like(value(model)))
        .full(model.dtype(), value, model.shape());
  }

  /** Returns a 0-d FLOAT64 tensor, which is always replicated. Not collective. */
  default Tensor scalar(double value) {
    return new FactoryHandle(Factory.replicated(factory(this).world())).full(DType.FLOAT64, value);
  }

  /** Returns a 0-d INT64 tensor, which is always replicated. Not collective. */
  default Tensor scalar(long value) {
    return new FactoryHandle(Factory.replicated(factory(this).world())).full(DType.INT64, value);
  }

  /** Returns the INT64 numbers from 0 up to, but not including, {@code stop}. Collective. */
  default Tensor arange(long stop) {
    return arange(0, stop, 1);
  }

  /** Returns the INT64 numbers from {@code start} up to {@code stop}. Collective. */
  default Tensor arange(long start, long stop) {
    return arange(start, stop, 1);
  }

  /** Returns INT64 numbers from {@code start}, in steps, short of {@code stop}. Collective. */
  default Tensor arange(long start, long stop, long step) {
    return tensor(Ranges.arange(factory(this), start, stop, step));
  }

  /** Returns FLOAT64 numbers from {@code start}, in steps, short of {@code stop}. Collective. */
  default Tensor arange(double start, double stop, double step) {
    return tensor(Ranges.arange(factory(this), start, stop, step));
  }

  /** Returns {@code count} evenly spaced FLOAT64 numbers, both ends included. Collective. */
  default Tensor linspace(double start, double stop, long count) {
    return linspace(start, stop, count, true);
  }

  /** Returns evenly spaced FLOAT64 numbers, with or without {@code stop}. Collective. */
  default Tensor linspace(double start, double stop, long count, boolean endpoint) {
    return tensor(Ranges.linspace(factory(this), start, stop, count, endpoint));
  }

  /** Returns the FLOAT64 identity matrix. Collective. */
  default Tensor eye(long size) {
    return eye(size, size);
  }

  /** Returns a FLOAT64 matrix with ones on its main diagonal. Collective. */
  default Tensor eye(long rows, long columns) {
    return eye(DType.FLOAT64, rows, columns, 0);
  }

  /** Returns a matrix with ones on the diagonal {@code offset} above the main one. Collective. */
  default Tensor eye(DType dtype, long rows, long columns, long offset) {
    return tensor(factory(this).create(dtype, new Create.Eye(offset), rows, columns));
  }

  /**
   * Returns the FLOAT64 tensor whose elements are {@code function} of their global index. The
   * function must depend on the index alone, and must not keep the array: several threads call it,
   * each reusing one. Collective; if it throws on one rank, all throw.
   */
  default Tensor fromFunction(ToDoubleFunction<long[]> function, long... shape) {
    return tensor(
        Create.doubles(factory(this).forDense(shape), function).in(factory(this).world()));
  }

  /** As {@link #fromFunction}, for an INT64 tensor. Collective. */
  default Tensor fromLongFunction(ToLongFunction<long[]> function, long... shape) {
    return tensor(Create.longs(factory(this).forDense(shape), function).in(factory(this).world()));
  }

  /**
   * Copies a whole FLOAT64 tensor, which every rank passes alike, from row-major values. It is 1-d
   * if no shape is given. Collective.
   */
  default Tensor of(double[] values, long... shape) {
    return tensor(factory(this).of(values, shape));
  }

  /** As {@link #of(double[], long...)}, for FLOAT32. Collective. */
  default Tensor of(float[] values, long... shape) {
    return tensor(factory(this).of(values, shape));
  }

  /** As {@link #of(double[], long...)}, for INT64. Collective. */
  default Tensor of(long[] values, long... shape) {
    return tensor(factory(this).of(values, shape));
  }

  /** As {@link #of(double[], long...)}, for INT32. Collective. */
  default Tensor of(int[] values, long... shape) {
    return tensor(factory(this).of(values, shape));
  }

  /** As {@link #of(double[], long...)}, for INT16. Collective. */
  default Tensor of(short[] values, long... shape) {
    return tensor(factory(this).of(values, shape));
  }

  /** As {@link #of(double[], long...)}, for INT8. Collective. */
  default Tensor of(byte[] values, long... shape) {
    return tensor(factory(this).of(values, shape));
  }

  /** As {@link #of(double[], long...)}, for BOOL. Collective. */
  default Tensor of(boolean[] values, long... shape) {
    return tensor(factory(this).of(values, shape));
  }

  /** Copies a whole tensor of any type, which every rank passes alike. Collective. */
  default Tensor of(NdArray whole) {
    return tensor(factory(this).of(Strided.of(whole)));
  }

  /**
   * Returns the tensor made of a copy of each rank's shard. Collective.
   *
   * <p>A world joins the shards in rank order along axis 0, and {@code split(axis)} along that
   * axis; there they may differ in extent, or be empty. For {@code distributed(d)} each must have
   * the shape that {@code d} gives its rank. Where ranks hold copies of one shard, as in {@code
   * replicated()}, the lowest rank's values are sent to the others.
   */
  default Tensor fromLocal(NdArray shard) {
    return tensor(factory(this).fromLocal(Strided.of(shard)));
  }

  /**
   * As {@link #fromLocal}, but the tensor takes over each array's memory, and nobody may write to
   * that afterwards. It lives as long as the array would. Only a shard that several ranks hold is
   * copied. Collective.
   */
  default Tensor adoptLocal(NdArray shard) {
    return tensor(factory(this).adoptLocal(Strided.of(shard)));
  }

  /**
   * Copies a whole tensor that only rank {@code root} has, sending each rank its shard. The other
   * ranks' {@code whole} is ignored. Collective.
   */
  default Tensor fromRank(int root, @Nullable NdArray whole) {
    return tensor(factory(this).fromRank(root, whole));
  }

  /** Returns a source of random tensors, which every rank must seed alike. Not collective. */
  default RandomTensors random(long seed) {
    return new RandomHandle(new Draws(factory(this), seed));
  }
}
