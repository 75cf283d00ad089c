package dev.tartan.examples;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.tartan.testkit.Subprocess;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QuantumFourierTest {
  /** With a period as long as the register, the state is |1> and every amplitude is printed. */
  @ParameterizedTest
  @CsvSource({"1, 7, 5", "4, 6, 64", "7, 11, 6", "8, 2, 4"})
  void theAmplitudesAreGeometricSums(int ranks, int qubits, int period) throws Exception {
    List<String> flags = List.of("-Dtartan.ranks=" + ranks);
    String out =
        Subprocess.java(flags, Class.forName("QuantumFourier"), qubits, period)
            .run()
            .succeeded()
            .out();
    List<String> peaks = out.lines().skip(1).toList();
    assertEquals(period, peaks.size());
    int size = 1 << qubits;
    int terms = Math.ceilDiv(size - 1, period);
    for (String peak : peaks) {
      String[] words = peak.split(" ", -1);
      int k = Integer.parseInt(words[0]);
      double half = Math.PI * (k * period % size) / size;
      double sum = half == 0 ? terms : Math.sin(terms * half) / Math.sin(half);
      double length = sum / Math.sqrt((double) size * terms);
      double phase = 2 * Math.PI * k / size + (terms - 1) * half;
      assertEquals(length * Math.cos(phase), Double.parseDouble(words[1]), 1e-11, peak);
      assertEquals(length * Math.sin(phase), Double.parseDouble(words[2]), 1e-11, peak);
    }
  }
}
