package dev.tartan.elementwise;

import static dev.tartan.array.DType.FLOAT64;
import static dev.tartan.array.DType.INT8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.Elementwise;
import dev.tartan.Reductions;
import dev.tartan.Scope;
import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.array.NativeMemory;
import dev.tartan.array.OutOfNativeMemoryException;
import dev.tartan.layout.Distribution;
import dev.tartan.testkit.Subprocess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The local world in a long-lived process that many threads share. */
class ServiceTest {
  private static final int SIDE = 256;

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void requestsRunAtOnceAndSomeFail(boolean virtual) throws Exception {
    try (ExecutorService threads =
        virtual ? Executors.newVirtualThreadPerTaskExecutor() : Executors.newFixedThreadPool(16)) {
      serve(threads, 200);
    }
  }

  private static void serve(ExecutorService threads, int count) throws Exception {
    Tensor shared = World.local().split(0).ones(FLOAT64, SIDE, SIDE);
    List<Callable<Double>> requests =
        IntStream.range(0, count).<Callable<Double>>mapToObj(i -> () -> answer(shared, i)).toList();
    List<Future<Double>> answers = threads.invokeAll(requests);
    for (int i = 0; i < count; i++) {
      assertEquals((i + (SIDE - 1) / 2.0) * SIDE * SIDE, answers.get(i).get());
    }
  }

  private static double answer(Tensor shared, int request) {
    World world = World.local();
    try (Scope _ = request % 2 == 0 ? world.scope() : null) {
      if (request % 5 == 0) {
        assertThrows(
            ArithmeticException.class,
            () -> Elementwise.map(shared, v -> Math.floorDiv(1, (int) v - 1)));
        assertThrows(IllegalArgumentException.class, () -> shared.add(world.arange(3)));
      }
      Tensor ramp = Reductions.cumulativeSum(shared, request % 2).sub(1);
      return Elementwise.addScaled(ramp, request, shared.transpose()).sum(0).sum().toDouble();
    }
  }

  @Test
  void capsHoldAndCountersFollow() {
    Subprocess.java(List.of("-Dtartan.memory=64M", "-Dtartan.threads=3"), Capped.class)
        .run()
        .succeeded();
  }

  static final class Capped {
    static void main() throws Exception {
      World world = World.local();
      long before = NativeMemory.liveBytes();
      try (Scope _ = world.scope()) {
        Tensor x = world.ones(FLOAT64, 5 << 20);
        assertTrue(NativeMemory.liveBytes() - before >= 40 << 20);
        String message =
            assertThrows(OutOfNativeMemoryException.class, () -> x.add(1)).getMessage();
        assertTrue(
            message.contains("41943040 bytes") && message.contains("tartan.memory"), message);
        assertEquals(5 << 20, x.sum().toDouble());
      }
      assertTrue(NativeMemory.liveBytes() - before < 1 << 20);
      try (ExecutorService threads = Executors.newFixedThreadPool(8)) {
        serve(threads, 200);
      }
      assertTrue(NativeMemory.peakBytes() <= NativeMemory.limitBytes());
      // The caller is the third.
      assertEquals(
          2,
          Thread.getAllStackTraces().keySet().stream()
              .filter(thread -> thread.getName().startsWith("tartan-kernel"))
              .count());
      World.run(2, Capped::oneRankRunsOutOfMemory);
    }

    /** Rank 0 holds every row, so it alone cannot store their sums. */
    private static void oneRankRunsOutOfMemory(World world) {
      long rows = 10 << 20;
      Tensor x =
          world
              .distributed(
                  Distribution.replicated(2, rows, 1)
                      .withBlocks(0, new long[] {0, rows, rows}, "ranks"))
              .ones(INT8, rows, 1);
      assertThrows(OutOfNativeMemoryException.class, () -> x.sum(1));
      assertThrows(OutOfNativeMemoryException.class, () -> x.add(0.5));
      assertThrows(OutOfNativeMemoryException.class, () -> Reductions.cumulativeSum(x, 0));
      assertEquals(rows, x.sum().toLong());
    }
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aLoopThatDropsItsTemporariesRunsInFlatMemory() {
    long peak = Long.parseLong(Subprocess.java(List.of(), Loop.class).run().succeeded().out());
    assertTrue(peak < 1 << 30, () -> peak + " bytes were resident");
  }

  static final class Loop {
    static void main() throws IOException {
      Tensor x = World.local().zeros(FLOAT64, 4096, 4096);
      for (int round = 0; round < 400; round++) {
        x = x.add(1.0);
      }
      assertEquals(400, x.mean().toDouble());
      String status = Files.readString(Path.of("/proc/self/status"));
      System.out.print(
          1024 * Long.parseLong(status.replaceFirst("(?s).*VmHWM:\\s*(\\d+).*", "$1")));
    }
  }
}
