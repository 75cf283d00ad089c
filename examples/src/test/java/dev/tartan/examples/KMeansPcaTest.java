package dev.tartan.examples;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.testkit.Checkout;
import dev.tartan.testkit.SharedData;
import dev.tartan.testkit.Subprocess;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KMeansPcaTest {
  /** The well-known figures of the UCI copy of Fisher's irises: the best of all 3-clusterings. */
  @ParameterizedTest
  @CsvSource({"csv/iris.csv, 1", "h5/iris.h5:data, 4"})
  void irises(String table, int ranks) {
    String report =
        Subprocess.tartan(
                "run",
                "-n",
                ranks,
                Checkout.path("examples/KMeansPca.java"),
                SharedData.path(table),
                3)
            .run()
            .succeeded()
            .out();
    assertTrue(report.contains("0.92461621 0.05301557 0.01718514 0.00518309"), report);
    assertEquals(
        78.940841426146, Double.parseDouble(report.replaceFirst("(?s).*inertia ", "")), 1e-9);
  }
}
