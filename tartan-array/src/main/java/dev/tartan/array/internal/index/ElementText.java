package dev.tartan.array.internal.index;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.index.Decimals.Parts;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Writes elements as NumPy prints them. */
public final class ElementText {
  private static final int ALL_PLACES = 400;

  private ElementText() {}

  /** Returns the elements in row-major order, all of one width; a 0-d one with all its digits. */
  public static List<String> of(Strided array) {
    DType dtype = array.dtype();
    boolean single = dtype.realType() == DType.FLOAT32;
    if (array.ndim() == 0) {
      return List.of(scalar(array, single));
    }
    if (dtype.isComplex()) {
      List<String> real = column(array.real(), single, false);
      List<String> imag = column(array.imag(), single, true);
      return IntStream.range(0, real.size())
          .mapToObj(i -> real.get(i) + imag.get(i).replaceFirst("( *)$", "j$1"))
          .toList();
    }
    if (dtype.isFloating()) {
      return column(array, single, false);
    }
    List<String> words = Arrays.stream(array.toLongArray()).mapToObj(x -> whole(dtype, x)).toList();
    int width =
        dtype == DType.BOOL
            ? "False".length()
            : words.stream().mapToInt(String::length).max().orElse(0);
    return words.stream().map(word -> FloatColumn.padLeft(word, width)).toList();
  }

  private static List<String> column(Strided array, boolean single, boolean signed) {
    double[] values = array.toDoubleArray();
    return Arrays.stream(values).mapToObj(new FloatColumn(values, single, signed)::format).toList();
  }

  private static String whole(DType dtype, long value) {
    return dtype != DType.BOOL ? Long.toString(value) : value == 0 ? "False" : "True";
  }

  private static String scalar(Strided array, boolean single) {
    if (array.dtype().isFloating()) {
      return number(array.getDouble(), single, ".0");
    }
    if (!array.dtype().isComplex()) {
      return whole(array.dtype(), array.getLong());
    }
    double real = array.real().getDouble();
    String imag = number(array.imag().getDouble(), single, "") + "j";
    return Double.doubleToRawLongBits(real) == 0
        ? imag
        : "(" + number(real, single, "") + (imag.startsWith("-") ? "" : "+") + imag + ")";
  }

  private static String number(double value, boolean single, String afterInteger) {
    if (!Double.isFinite(value)) {
      return Decimals.nonFinite(value);
    }
    double size = Math.abs(value);
    if (size == 0 || (size >= 1e-4 && size < (single ? 1e6 : 1e16))) {
      return join(Decimals.positional(value, single, ALL_PLACES), afterInteger);
    }
    Parts parts = Decimals.scientific(value, single, ALL_PLACES);
    return join(parts, "") + Decimals.exponent(parts.exponent(), 2);
  }

  private static String join(Parts parts, String afterInteger) {
    return parts.whole() + (parts.fraction().isEmpty() ? afterInteger : "." + parts.fraction());
  }
}
