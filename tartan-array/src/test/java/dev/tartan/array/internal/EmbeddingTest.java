package dev.tartan.array.internal;

import static dev.tartan.array.DType.FLOAT64;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.array.NativeMemory;
import dev.tartan.array.OutOfNativeMemoryException;
import dev.tartan.testkit.Subprocess;
import java.util.ArrayList;
import java.util.List;
import java.util.logging.Logger;
import org.junit.jupiter.api.Test;

/** What Tartan needs from the process around it: an allocator, and a place for warnings. */
class EmbeddingTest {
  static final class Allocating {
    public static void main(String[] args) {
      for (long length : new long[] {0, 3, 1000, 100_000, 1 << 20}) {
        try (MemoryScope _ = MemoryScope.open()) {
          Strided array = Strided.zeros(FLOAT64, 2, length);
          array.select(0, 1).fill(1);
          double sum = 0;
          for (double value : array.transpose().toDoubleArray()) {
            sum += value;
          }
          assertEquals((double) length, sum);
          assertTrue(length < 1000 || array.address() % 64 == 0);
        }
      }
      NativeMemory.trim();
      assertEquals(0, NativeMemory.idleBytes());
      assertThrows(OutOfNativeMemoryException.class, () -> Strided.empty(FLOAT64, 1L << 46));
    }
  }

  static final class Warning {
    public static void main(String[] args) {
      Warnings.once("first");
      Warnings.once("first");
      Warnings.printPlainly();
      Warnings.once("second");
    }
  }

  @Test
  void arraysWorkWithoutAlignedAllocAndStartNoLogging() {
    List<String> flags =
        List.of("-Dtartan.internal.allocator=absent", "-Dtartan.memory=1000T", "-Xlog:class+load");
    String loaded = Subprocess.java(flags, Allocating.class).run().succeeded().out();
    assertTrue(loaded.contains(ArenaBlocks.class.getName()));
    assertFalse(loaded.contains("java.util.logging.LogManager"));
  }

  @Test
  void warningsReachStandardErrorWithNoLoggingSetUp() {
    var result = Subprocess.bareJava(List.of("-Duser.language=en"), Warning.class).run();
    List<String> lines = result.succeeded().err().lines().skip(1).toList();
    assertEquals(List.of("WARNING: first", "tartan: warning: second"), lines);
  }

  @Test
  void warningsGoToTheProgramsLogger() {
    Logger logger = Logger.getLogger("dev.tartan");
    List<String> seen = new ArrayList<>();
    logger.setFilter(
        entry -> {
          seen.add(entry.getLevel() + " " + entry.getMessage());
          return false;
        });
    try {
      Warnings.once("it's {0} logged");
    } finally {
      logger.setFilter(null);
    }
    assertEquals(List.of("WARNING it's {0} logged"), seen);
  }
}
