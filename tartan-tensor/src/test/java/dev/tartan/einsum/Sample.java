package dev.tartan.einsum;

import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.array.DType;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.sparse.Scalar;
import dev.tartan.fixtures.Spreads;
import dev.tartan.internal.TensorHandle;
import dev.tartan.internal.op.Convert;
import dev.tartan.internal.op.Storage;
import java.util.Arrays;
import java.util.SplittableRandom;

/** A small tensor of whole numbers on the heap, so that every order of summing is exact. */
@SuppressWarnings("ArrayRecordComponent")
record Sample(long[] shape, double[] values, DType dtype, boolean sparse, double fill) {
  static Sample random(
      SplittableRandom random, long[] shape, DType dtype, boolean sparse, double fill) {
    double[] values = new double[(int) Axes.size(shape)];
    double density = sparse ? 0.1 + 0.8 * random.nextDouble() : 1;
    int bound = dtype == DType.BOOL ? 2 : 4;
    Arrays.setAll(values, _ -> random.nextDouble() < density ? random.nextInt(bound) : fill);
    return new Sample(shape, values, dtype, sparse, fill);
  }

  /** The element at an index, where an axis of size 1 broadcasts. */
  double at(int[] index) {
    long flat = 0;
    for (int axis = 0; axis < shape.length; axis++) {
      flat = flat * shape[axis] + (shape[axis] == 1 ? 0 : index[axis]);
    }
    return values[(int) flat];
  }

  /** The tensor, in a random distribution. */
  Tensor on(World world, SplittableRandom random) {
    Strided whole = Strided.empty(dtype, values.length);
    for (int i = 0; i < values.length; i++) {
      whole.select(0, i).copyFrom(Scalar.of(dtype, values[i]).toArray());
    }
    Tensor dense = Spreads.random(world, whole.reshape(shape), random);
    return sparse
        ? TensorHandle.tensor(
            new Convert(Storage.SPARSE, Scalar.of(dtype, fill)).on(TensorHandle.value(dense)))
        : dense;
  }

  @Override
  public String toString() {
    return (sparse ? "sparse " : "") + dtype + Arrays.toString(shape);
  }
}
