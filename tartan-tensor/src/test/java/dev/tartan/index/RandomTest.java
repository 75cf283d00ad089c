package dev.tartan.index;

import static dev.tartan.array.DType.FLOAT32;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.RandomTensors;
import dev.tartan.Tensor;
import dev.tartan.TensorFactory;
import dev.tartan.World;
import dev.tartan.fixtures.Spreads;
import dev.tartan.layout.Distribution;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RandomTest {
  private static final int SAMPLE = 200_000;

  private static double[] draws(TensorFactory factory, long... shape) {
    RandomTensors random = factory.random(42);
    List<Tensor> drawn =
        List.of(
            random.uniform(shape),
            random.uniform(FLOAT32, shape),
            random.normal(shape),
            // A quarter of the words are rejected for this range.
            random.integers(Long.MIN_VALUE, 1L << 62, shape));
    return drawn.stream().map(Tensor::toDoubleArray).flatMapToDouble(Arrays::stream).toArray();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 7})
  void aSeedGivesTheSameTensorsEverywhere(int ranks) {
    double[] expected = draws(World.local(), 5, 7, 9);
    long[] order = World.local().random(3).permutation(100).toLongArray();
    World.run(
        ranks,
        world -> {
          for (Distribution spread : Spreads.of(ranks, 5, 7, 9)) {
            assertArrayEquals(
                expected, draws(world.distributed(spread), 5, 7, 9), spread::toString);
          }
          for (Distribution spread : Spreads.of(ranks, 100)) {
            assertArrayEquals(
                order, world.distributed(spread).random(3).permutation(100).toLongArray());
          }
          assertArrayEquals(order, world.random(3).permutation(world.arange(100)).toLongArray());
        });
    assertArrayEquals(LongStream.range(0, 100).toArray(), Arrays.stream(order).sorted().toArray());
  }

  @Test
  void threadsAndBatchesLeaveNoSeams() {
    double[] expected = draws(World.local(), 70_001);
    World.run(3, world -> assertArrayEquals(expected, draws(world, 70_001)));
  }

  /** The first known answer of Random123 for Philox 4x32-10: a counter and key of zero. */
  @Test
  void theGeneratorIsPhilox() {
    assertArrayEquals(
        new double[] {
          (0xe169c58d6627e8d5L >>> 11) * 0x1p-53, (0x9b00dbd8bc57ac4cL >>> 11) * 0x1p-53
        },
        World.local().random(0).uniform(2).toDoubleArray());
  }

  @Test
  void drawsAndSeedsDiffer() {
    RandomTensors random = World.local().random(1);
    double[] first = random.uniform(4).toDoubleArray();
    assertFalse(Arrays.equals(first, random.uniform(4).toDoubleArray()));
    assertFalse(Arrays.equals(first, World.local().random(2).uniform(4).toDoubleArray()));
  }

  /** The bounds are about five standard errors. */
  @Test
  void theDistributionsAreRight() {
    RandomTensors random = World.local().random(9);
    double[] uniform = random.uniform(SAMPLE).toDoubleArray();
    assertTrue(Arrays.stream(uniform).allMatch(x -> x >= 0 && x < 1));
    assertEquals(0.3, shareBelow(uniform, 0.3), 0.005);
    double[] normal = random.normal(SAMPLE).toDoubleArray();
    assertEquals(0.5, shareBelow(normal, 0), 0.006);
    assertEquals(0.841345, shareBelow(normal, 1), 0.004);
    assertEquals(0.001350, shareBelow(normal, -3), 0.0004);
    double[] dice = random.integers(-2, 4, SAMPLE).toDoubleArray();
    for (int face = -2; face <= 4; face++) {
      assertEquals((face + 2) / 6.0, shareBelow(dice, face), face == -2 || face == 4 ? 0 : 0.006);
    }
  }

  private static double shareBelow(double[] values, double bound) {
    return (double) Arrays.stream(values).filter(x -> x < bound).count() / values.length;
  }
}
