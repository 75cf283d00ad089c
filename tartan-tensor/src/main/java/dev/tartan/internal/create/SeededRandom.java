package dev.tartan.internal.create;

import dev.tartan.RandomTensors;
import dev.tartan.Tensor;
import dev.tartan.array.DType;
import dev.tartan.array.internal.index.RandomDraw;
import dev.tartan.internal.shape.Temporaries;
import dev.tartan.internal.sort.Sorter;
import java.util.concurrent.atomic.AtomicLong;

/** Numbers the tensors that are drawn from one seed. */
public final class SeededRandom implements RandomTensors {
  private final Factory factory;
  private final long seed;
  private final AtomicLong draws = new AtomicLong();

  public SeededRandom(Factory factory, long seed) {
    this.factory = factory;
    this.seed = seed;
  }

  @Override
  public Tensor uniform(DType dtype, long... shape) {
    requireFloating(dtype, "uniform");
    return factory.generate(dtype, next().uniform(dtype), shape);
  }

  @Override
  public Tensor normal(DType dtype, long... shape) {
    requireFloating(dtype, "normal");
    return factory.generate(dtype, next().normal(dtype), shape);
  }

  @Override
  public Tensor integers(long low, long high, long... shape) {
    if (low >= high) {
      throw new IllegalArgumentException("there are no integers from " + low + " up to " + high);
    }
    return factory.generate(DType.INT64, next().integers(low, high), shape);
  }

  @Override
  public Tensor permutation(long count) {
    return Temporaries.freed(
        () ->
            Sorter.positions(false).along(factory.generate(DType.INT64, next().bits(), count), 0));
  }

  private RandomDraw next() {
    return new RandomDraw(seed, draws.getAndIncrement());
  }

  private static void requireFloating(DType dtype, String name) {
    if (!dtype.isFloating()) {
      throw new IllegalArgumentException(name + " draws FLOAT32 or FLOAT64, not " + dtype);
    }
  }
}
