package dev.tartan.array.internal;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.testkit.Subprocess;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Reads the JIT compiler's own report of what it inlined into a hot caller. */
class InliningBarrierTest {
  private static long total;

  static void main(String[] args) {
    for (int i = 0; i < 50_000; i++) {
      hotCaller(args[0]);
    }
    System.out.println("total " + total);
  }

  private static void hotCaller(String route) {
    switch (route) {
      case "tasks" -> Parallel.tasks(1, _ -> kernel());
      case "ranges" -> Parallel.ranges(1, 1, (_, _) -> kernel());
      default -> kernel();
    }
  }

  private static void kernel() {
    total++;
  }

  @ParameterizedTest
  @CsvSource({"direct, true", "tasks, false", "ranges, false"})
  void aKernelStaysOutOfItsCaller(String route, boolean inlined) {
    List<String> flags =
        List.of(
            "-Xbatch",
            "-XX:-TieredCompilation",
            "-XX:+UnlockDiagnosticVMOptions",
            "-XX:CompileCommand=PrintInlining,*InliningBarrierTest::hotCaller");
    String report =
        Subprocess.java(flags, InliningBarrierTest.class, route).run().succeeded().out();
    assertTrue(report.contains("total 50000") && report.contains("inline (hot)"), report);
    assertEquals(inlined, report.contains("InliningBarrierTest::kernel"), report);
  }
}
