package dev.tartan.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.tartan.array.DType;
import dev.tartan.array.NdArray;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScalarTextTest {
  @ParameterizedTest
  @CsvSource({
    "FLOAT64, 270, 270",
    "FLOAT64, 123456789012, 123456789012",
    "FLOAT64, 0.30000000000000004, 0.30000000000000004",
    "FLOAT64, 1e300, 1e300",
    "FLOAT64, -0.0, -0",
    "FLOAT64, -Infinity, -inf",
    "FLOAT64, NaN, nan",
    "FLOAT32, 0.1, 0.1",
    "INT8, -3, -3",
    "BOOL, 1, True",
    "COMPLEX128, 1.5, 1.5+0j"
  })
  void writesRoundTripDigits(DType dtype, double value, String text) {
    NdArray scalar = NdArray.zeros(dtype);
    scalar.setDouble(value);
    assertEquals(text, ScalarText.of(scalar));
  }
}
