package dev.tartan.examples;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.World;
import dev.tartan.io.TensorFiles;
import dev.tartan.testkit.Checkout;
import dev.tartan.testkit.Subprocess;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HeatDiffusionTest {
  private static final int SIDE = 13;

  @Test
  void restartsOnAnotherRankCountAndMatchesTheClosedForm(@TempDir Path folder) {
    Path program = Checkout.path("examples/HeatDiffusion.java");
    Subprocess.tartan("run", "-n", 3, program, folder, 25, SIDE).run().succeeded();
    String report = Subprocess.tartan("run", "-n", 7, program, folder, 15).run().succeeded().out();
    assertTrue(report.startsWith("steps 25 to 40\n"), report);

    double[] heat = TensorFiles.read(World.local(), folder.resolve("heat-40.npy")).toDoubleArray();
    assertEquals(SIDE * SIDE * SIDE, heat.length);
    double fading = Math.pow(1 - 1.5 * Math.pow(Math.sin(Math.PI / (2 * SIDE + 2)), 2), 40);
    for (int at = 0; at < heat.length; at++) {
      assertEquals(
          fading * mode(at / SIDE / SIDE) * mode(at / SIDE % SIDE) * mode(at % SIDE),
          heat[at],
          1e-14);
    }
  }

  private static double mode(int index) {
    return Math.sin(Math.PI * (index + 1) / (SIDE + 1));
  }
}
