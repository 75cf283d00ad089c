package dev.tartan.array.internal.reduce;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.array.DType;
import dev.tartan.array.NdArray;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.Parallel;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.elementwise.Expression;
import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.array.internal.elementwise.RandomArrays;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ReducerTest {
  private static final DType[] TYPES = {DType.INT8, DType.INT64, DType.FLOAT32, DType.FLOAT64};

  @Test
  void anyStridesAndAxesMatchANaiveLoop() {
    for (int seed = 0; seed < 300; seed++) {
      Random random = new Random(seed);
      long[] shape = RandomArrays.shape(random, seed % 12 == 0 ? 200_000 : 6_000);
      Strided x = RandomArrays.view(random, TYPES[seed % 7 % TYPES.length], shape);
      compareWithNaiveLoop(
          x, IntStream.range(0, shape.length).filter(_ -> random.nextBoolean()).toArray());
    }
  }

  private static void compareWithNaiveLoop(Strided x, int[] axes) {
    long[] shape = x.shape();
    long[] kept = shape.clone();
    Arrays.stream(axes).forEach(axis -> kept[axis] = 1);
    long[] sums = new long[(int) Axes.size(kept)];
    long[] largest = new long[sums.length];
    long[] first = new long[sums.length];
    long[] seen = new long[sums.length];
    for (long i = 0; i < x.size(); i++) {
      long[] at = RandomArrays.index(i, shape);
      int out = 0;
      for (int axis = 0; axis < at.length; axis++) {
        out = (int) (out * kept[axis] + at[axis] % kept[axis]);
      }
      long value = x.getLong(at);
      sums[out] += value;
      if (seen[out] == 0 || value > largest[out]) {
        largest[out] = value;
        first[out] = seen[out];
      }
      seen[out]++;
    }
    String what = x.layout() + " over " + Arrays.toString(axes);
    assertArrayEquals(sums, sum(x, axes).toLongArray(), what);
    Reducer reducer = new Reducer(axes, Peers.none(shape));
    Strided maxima = reducer.fold(Op.MAXIMUM, Expression.of(x, x.dtype()), x.dtype());
    assertArrayEquals(largest, maxima.toLongArray(), what);
    assertArrayEquals(
        first, reducer.first(Expression.of(Op.MATCHES, x, maxima)).toLongArray(), what);
    Strided binned =
        ReproducibleSum.sum(Expression.of(x, x.dtype()), DType.FLOAT64, axes, Peers.none(shape));
    assertArrayEquals(sums, binned.toLongArray(), what);
  }

  @Test
  void floatSumsArePairwiseAlongEveryAxis() {
    int n = 1 << 20;
    Strided tenths = Strided.scalar(DType.FLOAT32, 0.1).broadcastTo(n - 3, 3).copy();
    double exact = (n - 3) * (double) 0.1f;
    for (Strided x : new Strided[] {tenths, tenths.transpose().copy().transpose()}) {
      double sum = sum(x, 0).getDouble(0, 2);
      // A running sum is off by one part in a hundred here.
      assertEquals(exact, sum, 2 * Math.ulp((float) exact));
    }
  }

  @Test
  void theNumberOfThreadsChangesNoBit() {
    Strided x = Strided.of(NdArray.of(new Random(3).doubles(600_000).toArray())).reshape(600, 1000);
    for (int[] axes : new int[][] {{0}, {1}, {0, 1}}) {
      double[] threaded = sum(x, axes).toDoubleArray();
      try (Parallel.Budget _ = Parallel.limit(1)) {
        assertArrayEquals(threaded, sum(x, axes).toDoubleArray());
      }
    }
  }

  @Test
  void scansMatchANaiveLoop() {
    for (int seed = 0; seed < 100; seed++) {
      Random random = new Random(seed);
      long[] shape = RandomArrays.shape(random, seed % 10 == 0 ? 80_000 : 5_000);
      if (shape.length == 0) {
        continue;
      }
      int axis = random.nextInt(shape.length);
      Strided x = RandomArrays.view(random, TYPES[seed % TYPES.length], shape);
      Strided sums = Strided.emptyLike(x, Reducer.accumulatorType(x.dtype()));
      Scans.scan(Op.ADD, x, axis, null, sums);
      for (long i = 0; i < x.size(); i++) {
        long[] at = RandomArrays.index(i, shape);
        long step = sums.getLong(at) - x.getLong(at);
        assertTrue(step == (at[axis]-- == 0 ? 0 : sums.getLong(at)), "seed " + seed);
      }
    }
  }

  private static Strided sum(Strided x, int... axes) {
    DType wide = Reducer.accumulatorType(x.dtype());
    return new Reducer(axes, Peers.none(x.shape())).fold(Op.ADD, Expression.of(x, wide), wide);
  }
}
