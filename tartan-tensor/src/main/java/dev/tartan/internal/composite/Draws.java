package dev.tartan.internal.composite;

import dev.tartan.array.DType;
import dev.tartan.array.internal.index.RandomDraw;
import dev.tartan.array.internal.index.RunFiller;
import dev.tartan.internal.op.Create;
import dev.tartan.internal.op.Interpreters;
import dev.tartan.internal.op.Value;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Supplier;

/** Numbers the tensors that are drawn from one seed. */
public final class Draws {
  private final Factory factory;
  private final long seed;
  private final AtomicLong count = new AtomicLong();

  /** A recorded function that seeds for itself starts afresh in each run, as it would eagerly. */
  private final boolean restarts = Interpreters.defers();

  public Draws(Factory factory, long seed) {
    this.factory = factory;
    this.seed = seed;
  }

  public Value uniform(DType dtype, long... shape) {
    requireFloating(dtype, "uniform");
    return draw(dtype, next -> next.uniform(dtype), shape);
  }

  public Value normal(DType dtype, long... shape) {
    requireFloating(dtype, "normal");
    return draw(dtype, next -> next.normal(dtype), shape);
  }

  public Value integers(long low, long high, long... shape) {
    if (low >= high) {
      throw new IllegalArgumentException("there are no integers from " + low + " up to " + high);
    }
    return draw(DType.INT64, next -> next.integers(low, high), shape);
  }

  public Value permutation(long length) {
    return Interpreters.current(factory.world())
        .steps(
            factory.world(),
            () -> Searches.sort(draw(DType.INT64, RandomDraw::bits, length), 0, false, true));
  }

  private Value draw(DType dtype, Function<RandomDraw, RunFiller> kind, long... shape) {
    Supplier<RunFiller> next = () -> kind.apply(new RandomDraw(seed, count.getAndIncrement()));
    return restarts
        ? factory.generate(dtype, next.get(), shape)
        : factory.create(dtype, new Create.Draw(next), shape);
  }

  private static void requireFloating(DType dtype, String name) {
    if (!dtype.isFloating()) {
      throw new IllegalArgumentException(name + " draws FLOAT32 or FLOAT64, not " + dtype);
    }
  }
}
