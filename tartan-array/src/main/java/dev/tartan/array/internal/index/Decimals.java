package dev.tartan.array.internal.index;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;

/** The decimal digits of floating-point numbers, as NumPy chooses them. */
final class Decimals {
  /** The digits before and after the point, the sign with the former, and the power of ten. */
  record Parts(String whole, String fraction, int exponent) {}

  private Decimals() {}

  /** The fewest digits that read back as {@code value}, cut to {@code places} after the point. */
  static Parts positional(double value, boolean single, int places) {
    BigDecimal digits = shortest(value, single);
    if (digits.scale() > places) {
      digits = exact(value).setScale(places, RoundingMode.HALF_EVEN).stripTrailingZeros();
    }
    return split(value, digits, 0);
  }

  /** As {@link #positional}, with one digit before the point. */
  static Parts scientific(double value, boolean single, int places) {
    BigDecimal digits = shortest(value, single);
    return normalised(value, digits.precision() - 1 > places ? rounded(value, places) : digits);
  }

  /** Scientific with exactly {@code places}: where the shortest digits end, true ones follow. */
  static Parts scientificFilled(double value, boolean single, int places) {
    BigDecimal digits = shortest(value, single);
    Parts parts =
        normalised(value, digits.precision() - 1 == places ? digits : rounded(value, places));
    String zeros = "0".repeat(places - parts.fraction().length());
    return new Parts(parts.whole(), parts.fraction() + zeros, parts.exponent());
  }

  /** Returns for example {@code e-05}. */
  static String exponent(int exponent, int width) {
    String digits = Integer.toString(Math.abs(exponent));
    return (exponent < 0 ? "e-" : "e+") + "0".repeat(Math.max(0, width - digits.length())) + digits;
  }

  static String nonFinite(double value) {
    return Double.isNaN(value) ? "nan" : value > 0 ? "inf" : "-inf";
  }

  private static BigDecimal shortest(double value, boolean single) {
    double size = Math.abs(value);
    BigDecimal digits =
        new BigDecimal(single ? Float.toString((float) size) : Double.toString(size))
            .stripTrailingZeros();
    // Java never gives fewer than two digits (4.9E-324), even where one identifies the number.
    BigDecimal one = digits.precision() == 2 ? rounded(value, 0) : digits;
    return (single ? one.floatValue() : one.doubleValue()) == size ? one : digits;
  }

  private static BigDecimal exact(double value) {
    return new BigDecimal(Math.abs(value));
  }

  private static BigDecimal rounded(double value, int places) {
    return exact(value)
        .round(new MathContext(places + 1, RoundingMode.HALF_EVEN))
        .stripTrailingZeros();
  }

  private static Parts normalised(double value, BigDecimal digits) {
    int exponent = digits.signum() == 0 ? 0 : digits.precision() - digits.scale() - 1;
    return split(value, digits.scaleByPowerOfTen(-exponent), exponent);
  }

  private static Parts split(double value, BigDecimal digits, int exponent) {
    String text = (Math.copySign(1, value) < 0 ? "-" : "") + digits.toPlainString();
    int point = text.indexOf('.');
    return point < 0
        ? new Parts(text, "", exponent)
        : new Parts(text.substring(0, point), text.substring(point + 1), exponent);
  }
}
