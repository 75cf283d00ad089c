package dev.tartan;

import dev.tartan.array.DType;
import dev.tartan.internal.RandomHandle;

/**
 * A sequence of random tensors, from {@link TensorFactory#random}.
 *
 * <p>Each element depends only on the seed, on how many tensors were drawn before, and on its
 * row-major position. So a seed gives the same tensors for any distribution and any number of ranks
 * or threads. The generator is Philox 4x32-10; the numbers are not NumPy's, and not for
 * cryptography.
 */
public sealed interface RandomTensors permits RandomHandle {

  /** Draws FLOAT64 numbers evenly from 0 up to, but not including, 1. Collective. */
  default Tensor uniform(long... shape) {
    return uniform(DType.FLOAT64, shape);
  }

  /** As {@link #uniform(long...)}, in FLOAT32 or FLOAT64. Collective. */
  Tensor uniform(DType dtype, long... shape);

  /** Draws FLOAT64 numbers from the standard normal distribution. Collective. */
  default Tensor normal(long... shape) {
    return normal(DType.FLOAT64, shape);
  }

  /** As {@link #normal(long...)}, in FLOAT32 or FLOAT64. Collective. */
  Tensor normal(DType dtype, long... shape);

  /**
   * Draws INT64 numbers evenly from {@code low} up to, but not including, {@code high}. Collective.
   */
  Tensor integers(long low, long high, long... shape);

  /**
   * Draws an order of the INT64 numbers from 0 up to {@code count}, all equally likely. Collective.
   */
  Tensor permutation(long count);

  /** Copies a tensor with its first axis in a random order. Collective. */
  default Tensor permutation(Tensor tensor) {
    return Indexing.take(tensor, permutation(tensor.extent(0)), 0);
  }
}
