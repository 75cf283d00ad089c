package dev.tartan.index;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.tartan.Statistics;
import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.array.DType;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.Mesh;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class QuantileExtremesTest {
  private static final double INF = Double.POSITIVE_INFINITY;
  private static final double MOST = Double.MAX_VALUE;
  private static final double[] FIVE = {0, 0.25, 0.5, 0.75, 1};

  private static double[] of(double... values) {
    return values;
  }

  /** Checks the extremes and the quartiles, through every call that gives them. */
  private static void assertFive(Tensor x, double... expected) {
    assertArrayEquals(expected, Statistics.quantile(x, FIVE).toDoubleArray());
    assertArrayEquals(expected, Statistics.nanquantile(x, FIVE).toDoubleArray());
    assertEquals(expected[1], Statistics.quantile(x, 0.25).toDouble());
    assertEquals(expected[3], Statistics.nanquantile(x, 0.75).toDouble());
    assertEquals(expected[2], Statistics.median(x).toDouble());
    assertEquals(expected[2], Statistics.nanmedian(x).toDouble());
  }

  private static Tensor onNamedMesh(World world, double... values) {
    Distribution whole = Distribution.replicated(Mesh.of("x", world.size()), values.length);
    return world.distributed(whole.withBlocks(0, "x")).of(values);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void onlyOppositeInfinitiesHaveNanBetweenThem(int ranks) {
    World.run(
        ranks,
        world -> {
          for (DType dtype : new DType[] {DType.FLOAT32, DType.FLOAT64}) {
            assertFive(onNamedMesh(world, INF, 5, 4).astype(dtype), 4, 4.5, 5, INF, INF);
            assertFive(
                onNamedMesh(world, -INF, -INF, 3, 4).astype(dtype), -INF, -INF, -INF, 3.25, 4);
            assertFive(onNamedMesh(world, INF).astype(dtype), INF, INF, INF, INF, INF);
            assertFive(onNamedMesh(world, INF, -INF, 1).astype(dtype), -INF, -INF, 1, INF, INF);
            double nan = Double.NaN;
            assertFive(onNamedMesh(world, INF, -INF).astype(dtype), -INF, nan, nan, nan, INF);
          }
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void interpolationNeitherOverflowsNorUnderflows(int ranks) {
    World.run(
        ranks,
        world -> {
          double big = 0x1p1023;
          double least = Double.MIN_VALUE;
          assertFive(world.of(of(-big, big)), -big, -big / 2, 0, big / 2, big);
          assertFive(world.of(of(MOST, MOST)), MOST, MOST, MOST, MOST, MOST);
          assertFive(
              world.of(of(big, 1.5 * big)), big, 1.125 * big, 1.25 * big, 1.375 * big, 1.5 * big);
          assertFive(world.of(of(least, least)), least, least, least, least, least);
        });
  }
}
