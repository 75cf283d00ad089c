package dev.tartan.lifetimes;

import static dev.tartan.array.DType.FLOAT64;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.Einsum;
import dev.tartan.Elementwise;
import dev.tartan.Krylov;
import dev.tartan.Reductions;
import dev.tartan.Shapes;
import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.array.NativeMemory;
import dev.tartan.array.Semiring;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class InterruptTest {
  /** Each would run for many minutes. */
  private static final Map<String, Function<World, Object>> ENDLESS =
      Map.of(
          "sum", world -> ones(world, 1L << 42).sum(),
          "var of rows", world -> Reductions.var(ones(world, 1 << 20, 1 << 22), 1),
          "product", world -> gram(ones(world, 1 << 10, 1 << 26)).evaluate(),
          "min-plus",
              world -> gram(ones(world, 1 << 10, 1 << 26)).over(Semiring.MIN_PLUS).evaluate(),
          "map", world -> Elementwise.map(ones(world, 1 << 26), InterruptTest::slowly),
          "lanczos",
              world ->
                  Krylov.lanczos(InterruptTest::shiftSlowly, world.eye(FLOAT64, 1, 999, 0), 999));

  private static Tensor ones(World world, long... shape) {
    return Shapes.broadcastTo(world.scalar(1.0), shape);
  }

  private static Einsum gram(Tensor x) {
    return Einsum.of("ik,jk->ij", x, x).memory(1 << 30);
  }

  private static double slowly(double x) {
    spin(2_000);
    return x;
  }

  private static Tensor shiftSlowly(Tensor x) {
    spin(100_000_000);
    return Shapes.roll(x, 1).add(Shapes.roll(x, -1));
  }

  private static void spin(long nanos) {
    for (long start = System.nanoTime(); System.nanoTime() - start < nanos; ) {
      Thread.onSpinWait();
    }
  }

  static Stream<String> endless() {
    return ENDLESS.keySet().stream().sorted();
  }

  @AfterEach
  void clearTheFlag() {
    boolean _ = Thread.interrupted();
  }

  @ParameterizedTest
  @MethodSource("endless")
  void aLongOperationEndsAndFreesItsBuffers(String name) {
    World world = World.local();
    NativeMemory.trim();
    long before = NativeMemory.liveBytes();
    Thread.currentThread().interrupt();
    assertThrows(CancellationException.class, () -> ENDLESS.get(name).apply(world));
    assertTrue(Thread.interrupted());
    assertTrue(
        NativeMemory.liveBytes() - before < 2 << 20,
        () -> NativeMemory.liveBytes() - before + " bytes");
    assertEquals(6, world.arange(4).sum().toLong());
  }

  @Test
  void aShortOperationCompletesAndLeavesTheFlagSet() {
    Tensor x = World.local().arange(1000);
    assertEquals(999_000, x.add(x).sum().toLong());
    Thread.currentThread().interrupt();
    assertEquals(999_000, x.add(x).sum().toLong());
    assertTrue(Thread.interrupted());
  }

  @Test
  void anInterruptOfOneRankThrowsOnAll() {
    World.run(
        2,
        world -> {
          Tensor x = world.split(0).zeros(FLOAT64, 1 << 22);
          boolean last = world.rank() == 1;
          if (last) {
            Thread.currentThread().interrupt();
          }
          assertThrows(
              CancellationException.class,
              () -> Elementwise.map(x, last ? InterruptTest::slowly : v -> v));
          assertEquals(last, Thread.interrupted());
          assertEquals(0, x.sum().toDouble());
        });
  }
}
