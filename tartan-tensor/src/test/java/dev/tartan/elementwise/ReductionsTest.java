package dev.tartan.elementwise;

import static dev.tartan.array.DType.FLOAT32;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.tartan.Reductions;
import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.array.NdArray;
import dev.tartan.fixtures.Spreads;
import dev.tartan.layout.Distribution;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReductionsTest {
  private static final int ROWS = 5;
  private static final int COLUMNS = 37;

  /** Few distinct values, so that the first of several maxima lies on any rank. */
  private static final long[] VALUES =
      new SplittableRandom(5).longs(ROWS * COLUMNS, -3, 4).toArray();

  private static long[] line(int axis, int at) {
    return IntStream.range(0, axis == 0 ? ROWS : COLUMNS)
        .mapToLong(i -> VALUES[axis == 0 ? i * COLUMNS + at : at * COLUMNS + i])
        .toArray();
  }

  private static long firstLargest(long[] line) {
    return LongStream.of(line).boxed().toList().indexOf(LongStream.of(line).max().orElseThrow());
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 7})
  void everyAxisOfEveryDistributionMatchesPlainLoops(int ranks) {
    NdArray whole = NdArray.of(VALUES, ROWS, COLUMNS);
    World.run(
        ranks,
        world -> {
          for (Distribution spread : Spreads.of(ranks, ROWS, COLUMNS)) {
            Tensor x = Spreads.place(world, whole, spread);
            assertEquals(LongStream.of(VALUES).sum(), x.sum().toLong());
            assertEquals(firstLargest(VALUES), Reductions.argmax(x).toLong());
            checkAxis(x, 0);
            checkAxis(x, 1);
          }
        });
  }

  private static void checkAxis(Tensor x, int axis) {
    long[] sums = x.sum(axis).toLongArray();
    long[] positions = Reductions.argmax(x, axis).toLongArray();
    NdArray running = Spreads.gather(Reductions.cumulativeSum(x, axis, true));
    NdArray steps = Spreads.gather(Reductions.diff(x, 1, axis));
    for (int at = 0; at < x.extent(1 - axis); at++) {
      long[] line = line(axis, at);
      assertEquals(LongStream.of(line).sum(), sums[at]);
      assertEquals(firstLargest(line), positions[at]);
      long[] prefixes = new long[line.length + 1];
      Arrays.setAll(prefixes, i -> i == 0 ? 0 : prefixes[i - 1] + line[i - 1]);
      assertArrayEquals(prefixes, running.select(1 - axis, at).toLongArray());
      assertArrayEquals(
          IntStream.range(1, line.length).mapToLong(i -> line[i] - line[i - 1]).toArray(),
          steps.select(1 - axis, at).toLongArray());
    }
  }

  @Test
  void keptAxesStayCutAndBroadcastBack() {
    World.run(
        3,
        world -> {
          Tensor x = world.split(0).random(1).uniform(7, 4, 5);
          assertEquals(Distribution.split(3, 0, 7, 5), x.sum(1).distribution());
          assertEquals(Distribution.replicated(3, 4, 5), x.sum(0).distribution());
          Tensor shares = x.div(Reductions.sum(x, true, 0, -1));
          assertEquals(x.distribution(), shares.distribution());
          assertArrayEquals(new double[] {1, 1, 1, 1}, shares.sum(0, 2).toDoubleArray(), 1e-14);
        });
  }

  @Test
  void singlePrecisionSumsDoNotDrift() {
    Tensor tenths = World.local().ones(FLOAT32, 1 << 20, 2).mul(0.1);
    assertEquals(0.1f, tenths.mean().toDouble(), 1e-7);
    assertArrayEquals(new double[] {0.1f, 0.1f}, tenths.mean(0).toDoubleArray(), 1e-7);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3, 7})
  void aBlockWhoseOwnProductOverflowsSpoilsNoRunningProduct(int ranks) {
    double[] factors = {0x1p-500, 0x1p-500, 0x1p600, 0x1p600, 0, 0x1p600};
    World.run(
        ranks,
        world ->
            assertArrayEquals(
                new double[] {0x1p-500, 0x1p-1000, 0x1p-400, 0x1p200, 0, 0},
                Reductions.cumulativeProd(world.split(0).of(factors), 0).toDoubleArray()));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void aZeroFactorOutweighsAnOverflow(int ranks) {
    World.run(
        ranks, world -> assertEquals(0, Reductions.prod(world.arange(5000).mul(1.0)).toDouble()));
  }

  @Test
  void badArgumentsAreRefusedOnAllRanks() {
    World.run(
        3,
        world -> {
          Tensor x = world.split(0).of(new double[] {1, 2, Double.NaN, Double.NaN, 3, 4}, 3, 2);
          assertThrows(IllegalArgumentException.class, () -> x.sum(2));
          assertThrows(IllegalArgumentException.class, () -> x.sum(0, -2));
          assertThrows(IllegalArgumentException.class, () -> Reductions.nanargmax(x, 1));
          assertThrows(IllegalArgumentException.class, () -> Reductions.diff(x, -1, 0));
          assertThrows(IllegalArgumentException.class, () -> Reductions.cumulativeSum(x.sum(), 0));
          assertEquals(10, Reductions.nansum(x).toDouble());
        });
  }
}
