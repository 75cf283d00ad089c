package dev.tartan.cli;

import dev.tartan.array.DType;
import dev.tartan.array.NdArray;

/** Writes a 0-d array with the fewest digits that read back as the same value. */
final class ScalarText {
  private ScalarText() {}

  static String of(NdArray scalar) {
    DType dtype = scalar.dtype();
    if (dtype.isComplex()) {
      String imaginary = of(scalar.imag());
      return of(scalar.real()) + (imaginary.startsWith("-") ? "" : "+") + imaginary + "j";
    }
    if (dtype == DType.BOOL) {
      return scalar.getLong() == 0 ? "False" : "True";
    }
    if (dtype.isInteger()) {
      return Long.toString(scalar.getLong());
    }
    double value = scalar.getDouble();
    if (value != 0 && value == Math.rint(value) && Math.abs(value) < 1e16) {
      return Long.toString((long) value);
    }
    return (dtype == DType.FLOAT32 ? Float.toString((float) value) : Double.toString(value))
        .replace("Infinity", "inf")
        .replace("NaN", "nan")
        .replace('E', 'e')
        .replaceFirst("\\.0(?=e|$)", "");
  }
}
