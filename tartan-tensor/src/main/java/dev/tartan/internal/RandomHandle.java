package dev.tartan.internal;

import dev.tartan.RandomTensors;
import dev.tartan.Tensor;
import dev.tartan.array.DType;
import dev.tartan.internal.composite.Draws;

/** The one implementation of {@link RandomTensors}. */
public record RandomHandle(Draws draws) implements RandomTensors {
  @Override
  public Tensor uniform(DType dtype, long... shape) {
    return TensorHandle.tensor(draws.uniform(dtype, shape));
  }

  @Override
  public Tensor normal(DType dtype, long... shape) {
    return TensorHandle.tensor(draws.normal(dtype, shape));
  }

  @Override
  public Tensor integers(long low, long high, long... shape) {
    return TensorHandle.tensor(draws.integers(low, high, shape));
  }

  @Override
  public Tensor permutation(long count) {
    return TensorHandle.tensor(draws.permutation(count));
  }
}
