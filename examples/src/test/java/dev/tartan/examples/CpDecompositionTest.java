package dev.tartan.examples;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.tartan.testkit.Checkout;
import dev.tartan.testkit.SharedData;
import dev.tartan.testkit.Subprocess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CpDecompositionTest {
  /** Three orthogonal blocks of equal values, of which the best rank 2 misses just the weakest. */
  @Test
  void findsTheStrongestComponentsOfAnOrderFourTensor(@TempDir Path folder) throws IOException {
    int[] values = {12, 12, 1};
    StringBuilder entries = new StringBuilder();
    for (int block = 0; block < values.length; block++) {
      for (int corner = 0; corner < 1 << 12; corner++) {
        for (int axis = 0; axis < 4; axis++) {
          entries.append(1 + block + 3 * (corner >> (3 * axis) & 7)).append(' ');
        }
        entries.append(values[block]).append('\n');
      }
    }
    Path file = Files.writeString(folder.resolve("blocks.tns"), entries);
    assertEquals(1 - 1 / 17.0, fits(file, 2, 50, 4).getLast(), 1e-6);
  }

  @Test
  void fitGrowsAndIsTheSameOnAnyNumberOfRanks() {
    Path file = SharedData.path("tns/splatt_med.tns");
    List<Double> fits = fits(file, 8, 4, 1);
    assertEquals(4, fits.size());
    assertEquals(fits.stream().sorted().toList(), fits);
    assertEquals(fits, fits(file, 8, 4, 3));
  }

  private static List<Double> fits(Path file, int rank, int sweeps, int ranks) {
    Path program = Checkout.path("examples/CpDecomposition.java");
    return Subprocess.tartan("run", "-n", ranks, program, file, rank, sweeps)
        .run()
        .succeeded()
        .out()
        .lines()
        .map(line -> Double.valueOf(line.substring(line.lastIndexOf(' ') + 1)))
        .toList();
  }
}
