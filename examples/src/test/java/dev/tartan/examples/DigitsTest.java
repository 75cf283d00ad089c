package dev.tartan.examples;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.testkit.Checkout;
import dev.tartan.testkit.SharedData;
import dev.tartan.testkit.Subprocess;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DigitsTest {
  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void readsHeldOutDigits(int ranks) {
    String report =
        Subprocess.tartan(
                "run",
                "-n",
                ranks,
                Checkout.path("examples/Digits.java"),
                SharedData.path("csv/digits.csv"))
            .run()
            .succeeded()
            .out();
    assertTrue(Double.parseDouble(report.replaceFirst("(?s).*accuracy ", "")) >= 0.95, report);
  }
}
