package dev.tartan.elementwise;

import static dev.tartan.array.DType.COMPLEX64;
import static dev.tartan.array.DType.FLOAT32;
import static dev.tartan.array.DType.INT8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.Elementwise;
import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.array.NdArray;
import dev.tartan.fixtures.Spreads;
import dev.tartan.layout.Distribution;
import java.math.BigDecimal;
import java.util.SplittableRandom;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ElementwiseTest {
  private static double[] values(int count, IntToDoubleFunction formula) {
    return IntStream.range(0, count).mapToDouble(formula).toArray();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 7})
  void operandsMeetInEveryPairOfDistributions(int ranks) {
    NdArray matrix = NdArray.of(values(30, i -> i), 5, 6);
    NdArray squares = NdArray.of(values(30, i -> i * i), 5, 6);
    NdArray column = NdArray.of(values(5, i -> 100 * i), 5, 1);
    World.run(
        ranks,
        world -> {
          SplittableRandom random = new SplittableRandom(1);
          for (Distribution left : Spreads.of(ranks, 5, 6)) {
            Tensor x = Spreads.place(world, matrix, left);
            for (Distribution right : Spreads.of(ranks, 5, 6)) {
              Tensor y = Spreads.place(world, squares, right);
              assertArrayEquals(values(30, i -> i - i * i), x.sub(y).toDoubleArray());
              Tensor fused = Elementwise.addScaled(x, Spreads.random(world, column, random), y);
              assertArrayEquals(values(30, i -> i + 100 * (i / 6) * i * i), fused.toDoubleArray());
            }
            assertEquals(left, x.add(x.max()).distribution());
          }
        });
  }

  @Test
  void javaScalarsAreWeak() {
    World world = World.local();
    Tensor bytes = world.ones(INT8, 2);
    assertEquals(FLOAT32, world.ones(FLOAT32, 2).mul(0.5).dtype());
    assertEquals(FLOAT32, Elementwise.pow(world.ones(FLOAT32, 2), 2.0).dtype());
    assertArrayEquals(new long[] {-128, -128}, bytes.add(127).toLongArray());
    assertArrayEquals(new double[] {0.25, 0.25}, bytes.div(4).toDoubleArray());
    assertArrayEquals(new long[] {1, 1}, Elementwise.less(bytes, 1000).toLongArray());
    assertRefused("128 is out of range for INT8", () -> bytes.add(128));
    assertRefused("BigDecimal", () -> Elementwise.add(bytes, BigDecimal.ONE));
  }

  @Test
  void boundsAndChoicesMayBeScalarsOrAbsent() {
    World.run(
        3,
        world -> {
          Tensor x = world.split(0).arange(4);
          assertArrayEquals(new long[] {2, 2, 2, 3}, Elementwise.clip(x, 2, null).toLongArray());
          assertArrayEquals(new long[] {0, 1, 2, 2}, Elementwise.clip(x, null, 2).toLongArray());
          assertArrayEquals(
              new double[] {0.5, 7, 7, 7}, Elementwise.where(x, 7, 0.5).toDoubleArray());
          Tensor z = Elementwise.complex(x.astype(FLOAT32), world.ones(FLOAT32, 1));
          assertEquals(COMPLEX64, z.dtype());
          assertArrayEquals(new double[] {0, 2, 4, 6}, Elementwise.imag(z.mul(z)).toDoubleArray());
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void usersOwnFunctions(int ranks) {
    World.run(
        ranks,
        world -> {
          Tensor x = world.split(0).arange(40_000).reshape(200, 200);
          Tensor t = x.transpose();
          assertArrayEquals(
              values(40_000, Math::cbrt), Elementwise.map(x, Math::cbrt).toDoubleArray());
          assertArrayEquals(
              values(40_000, i -> i - 0.5 * (i % 200 * 200 + i / 200)),
              Elementwise.zip(x, t, (a, b) -> a - 0.5 * b).toDoubleArray());
          Tensor big = Elementwise.mapLong(x, a -> Long.MAX_VALUE - a);
          assertEquals(Long.MAX_VALUE, Elementwise.zipLong(big, x, Math::addExact).min().toLong());
          assertRefused("FLOAT64", () -> Elementwise.mapLong(x.div(2), a -> a));
        });
  }

  @Test
  void aFailureInOneShardIsThrownOnAllRanks() {
    World.run(
        4,
        world -> {
          Tensor x = world.split(0).arange(16).reshape(4, 4);
          for (Tensor other : new Tensor[] {x, x.resplit(1)}) {
            assertFails(
                "long overflow",
                () ->
                    Elementwise.zipLong(x, other, (a, _) -> Math.addExact(a, Long.MAX_VALUE - 14)));
            assertFails("negative power -1", () -> Elementwise.pow(x, other.sub(1)));
          }
          assertRefused("broadcast", () -> x.add(world.arange(3)));
          assertEquals(120, x.sum().toLong());
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 7})
  void mapBlocksMayChangeTheTypeAndTheWholeAxes(int ranks) {
    World.run(
        ranks,
        world -> {
          Tensor x = world.arange(12).reshape(4, 3).resplit(0);
          NdArray[] kept = new NdArray[1];
          Tensor last =
              Elementwise.mapBlocks(x, block -> kept[0] = block.slice(1, 2, 3).astype(FLOAT32));
          kept[0].fill(0);
          assertArrayEquals(new long[] {4, 1}, last.shape());
          assertEquals(FLOAT32, last.dtype());
          assertArrayEquals(new long[] {2, 5, 8, 11}, last.toLongArray());
        });
  }

  @Test
  void mapBlocksKeepsReplicasAlike() {
    World.run(
        3,
        world -> {
          NdArray own = NdArray.of(new long[] {world.rank() + 5});
          Tensor x = Elementwise.mapBlocks(world.replicated().arange(1), _ -> own);
          assertEquals(5, x.local().getLong(0));
        });
  }

  @Test
  void mapBlocksRefusesResultsThatFormNoTensor() {
    World.run(
        3,
        world -> {
          Tensor x = world.split(0).ones(INT8, 6, 3);
          boolean odd = world.rank() == 1;
          assertFails("(1, 3)", () -> Elementwise.mapBlocks(x, b -> odd ? b.slice(0, 0, 1) : b));
          assertRefused("axis 1", () -> Elementwise.mapBlocks(x, b -> odd ? b.slice(1, 0, 1) : b));
          assertRefused("types", () -> Elementwise.mapBlocks(x, b -> odd ? b.astype(FLOAT32) : b));
          assertEquals(18, x.sum().toLong());
        });
  }

  private static void assertRefused(String words, Executable call) {
    String message = assertThrows(IllegalArgumentException.class, call).getMessage();
    assertTrue(message.contains(words), message);
  }

  private static void assertFails(String words, Executable call) {
    String message = assertThrows(RuntimeException.class, call).getMessage();
    assertTrue(message.contains(words), message);
  }
}
