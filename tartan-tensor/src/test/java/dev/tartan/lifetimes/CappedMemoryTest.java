package dev.tartan.lifetimes;

import static dev.tartan.array.DType.FLOAT64;
import static dev.tartan.array.DType.INT8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.Scope;
import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.array.NativeMemory;
import dev.tartan.array.OutOfNativeMemoryException;
import dev.tartan.layout.Distribution;
import dev.tartan.testkit.Subprocess;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What needs a process of its own, whose counters nothing else moves. */
class CappedMemoryTest {
  @Test
  void scopesAndScalarsAndALackOfMemory() {
    // The young generation is so large that only Tartan would start a collection.
    List<String> flags =
        List.of(
            "-Dtartan.memory=256M",
            "-XX:+UseSerialGC",
            "-Xms1g",
            "-Xmn800m",
            "-XX:MetaspaceSize=512m");
    Subprocess.java(flags, Program.class).run().succeeded();
  }

  static final class Program {
    static void main() {
      scopesForceNoCollection();
      keptScalarsAreSmall();
      World.run(2, Program::oneRankCannotTranspose);
    }

    private static long collections() {
      return ManagementFactory.getGarbageCollectorMXBeans().stream()
          .mapToLong(GarbageCollectorMXBean::getCollectionCount)
          .sum();
    }

    private static void scopesForceNoCollection() {
      World world = World.local();
      long before = collections();
      for (int request = 0; request < 40; request++) {
        try (Scope _ = world.scope()) {
          Tensor x = world.ones(FLOAT64, 4 << 20);
          assertEquals(6.0 * (4 << 20), x.add(x).mul(2).add(2).sum().toDouble());
        }
      }
      assertEquals(before, collections());
    }

    /** Each is made between small temporaries, with which it shares a slab. */
    private static void keptScalarsAreSmall() {
      World world = World.local();
      long before = NativeMemory.liveBytes();
      List<Tensor> losses = new ArrayList<>();
      for (int step = 0; step < 10_000; step++) {
        try (Scope scope = world.scope()) {
          losses.add(scope.keep(world.full(FLOAT64, step, 30).add(1).mul(2).max()));
        }
      }
      long bytes = NativeMemory.liveBytes() - before;
      assertTrue(bytes < 2 << 20, bytes + " bytes");
      for (int step = 0; step < losses.size(); step++) {
        assertEquals(2.0 * (step + 1), losses.get(step).toDouble());
      }
    }

    /** Rank 0 holds every entry, and has no room to sort them for their new order. */
    private static void oneRankCannotTranspose(World world) {
      Distribution onFirst =
          Distribution.replicated(2, 2048, 2048).withBlocks(0, new long[] {0, 2048, 2048}, "ranks");
      Tensor x = world.distributed(onFirst).ones(INT8, 2048, 2048).toSparse();
      try (Scope _ = world.scope()) {
        Tensor ballast = World.local().scalar(0);
        world.comm().barrier();
        if (world.rank() == 0) {
          NativeMemory.trim();
          long room = NativeMemory.limitBytes() - NativeMemory.liveBytes();
          ballast = World.local().zeros(INT8, room - (12 << 20));
        }
        world.comm().barrier();
        Tensor transposed = x.transpose();
        assertThrows(OutOfNativeMemoryException.class, () -> transposed.add(1));
        assertThrows(OutOfNativeMemoryException.class, () -> transposed.sum(1));
        assertThrows(OutOfNativeMemoryException.class, () -> transposed.resplit(0));
        Scope.release(ballast);
      }
      assertEquals(1 << 22, x.transpose().sum().toLong());
    }
  }
}
