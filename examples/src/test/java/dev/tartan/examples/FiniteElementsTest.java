package dev.tartan.examples;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.testkit.Checkout;
import dev.tartan.testkit.Subprocess;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class FiniteElementsTest {
  @Test
  void linearElementsConvergeAtOrdersTwoAndOne() {
    Path program = Checkout.path("examples/FiniteElements.java");
    String report = Subprocess.tartan("run", "-n", 3, program, 64).run().succeeded().out();
    List<String> rows = report.lines().skip(1).toList();
    assertEquals(3, rows.size(), report);
    String[] finest = rows.getLast().strip().split(" +", -1);
    assertTrue(Double.parseDouble(finest[2]) < 5e-4, report);
    assertEquals(2, Double.parseDouble(finest[3]), 0.03, report);
    assertEquals(1, Double.parseDouble(finest[5]), 0.03, report);
  }
}
