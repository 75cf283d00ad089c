package dev.tartan.sparse;

import static org.junit.jupiter.api.Assertions.fail;

import dev.tartan.Sparse;
import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.array.DType;
import dev.tartan.array.NdArray;
import dev.tartan.fixtures.Agreement;
import dev.tartan.fixtures.Spreads;
import java.util.Arrays;
import java.util.SplittableRandom;

/** The same random values as a replicated dense tensor, and as a sparse one that lies anyhow. */
record Sample(Tensor dense, Tensor sparse) {
  static final double[] FINITE = {0, 1, -1, 2, -3, 4};
  static final double[] ANY = {0, 1, -1, 2, -3, Double.NaN, Double.POSITIVE_INFINITY};

  /** Draws the fill and the entries from a pool; the fill is mostly 0. */
  static Sample draw(
      World world, SplittableRandom random, DType dtype, double[] pool, long... shape) {
    double fill = random.nextBoolean() ? 0 : pick(random, pool);
    return draw(world, random, dtype, pool, dtype == DType.BOOL && fill != 0 ? 1 : fill, shape);
  }

  static Sample draw(
      World world, SplittableRandom random, DType dtype, double[] pool, double fill, long[] shape) {
    NdArray flat = NdArray.zeros(dtype, Arrays.stream(shape).reduce(1, (a, b) -> a * b));
    double density = random.nextInt(5) / 4.0;
    for (long i = 0; i < flat.size(); i++) {
      boolean stored = random.nextDouble() < density;
      flat.setDouble(stored ? pick(random, pool) : fill, i);
      if (stored && dtype.isComplex()) {
        flat.imag().setDouble(pick(random, FINITE), i);
      }
    }
    Tensor dense = Spreads.random(world, flat.reshape(shape), random);
    return new Sample(dense.replicate(), Sparse.fromDense(dense, fill));
  }

  /** Up to three axes of up to five elements, now and then of none. */
  static long[] shape(SplittableRandom random, int leastAxes) {
    return random.longs(random.nextInt(leastAxes, 4), 0, 21).map(n -> Math.ceilDiv(n, 4)).toArray();
  }

  static void assertSame(Tensor expected, Tensor actual, Agreement agreement, String what) {
    agreement
        .difference(Spreads.gather(expected), Spreads.gather(actual))
        .ifPresent(difference -> fail(what + ": " + difference));
  }

  private static double pick(SplittableRandom random, double[] pool) {
    return pool[random.nextInt(pool.length)];
  }
}
