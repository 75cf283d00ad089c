package dev.tartan.array.internal.index;

import dev.tartan.array.internal.index.Decimals.Parts;
import java.util.Arrays;

/** One notation and width for all the floating-point numbers of a printed array. */
final class FloatColumn {
  private static final int PLACES = 8;

  private final boolean single;
  private final boolean signed;
  private final boolean scientific;
  private int wholeWidth;
  private int places;
  private int exponentWidth = 2;

  /**
   * Fits a format to {@code values}.
   *
   * @param single whether the values are floats, whose shortest digits are fewer
   * @param signed whether positive values show their sign, as imaginary parts do
   */
  FloatColumn(double[] values, boolean single, boolean signed) {
    this.single = single;
    this.signed = signed;
    double[] finite = Arrays.stream(values).filter(Double::isFinite).toArray();
    scientific = needsExponent(finite, single);
    for (double value : finite) {
      Parts parts =
          scientific
              ? Decimals.scientific(value, single, PLACES)
              : Decimals.positional(value, single, PLACES);
      wholeWidth = Math.max(wholeWidth, withSign(parts.whole()).length());
      places = Math.max(places, parts.fraction().length());
      exponentWidth = Math.max(exponentWidth, Decimals.exponent(parts.exponent(), 2).length() - 2);
    }
    for (double value : values) {
      if (!Double.isFinite(value)) {
        int length = withSign(Decimals.nonFinite(value)).length();
        wholeWidth = Math.max(wholeWidth, length - widthFromPoint());
      }
    }
  }

  String format(double value) {
    if (!Double.isFinite(value)) {
      return padLeft(withSign(Decimals.nonFinite(value)), wholeWidth + widthFromPoint());
    }
    Parts parts =
        scientific
            ? Decimals.scientificFilled(value, single, places)
            : Decimals.positional(value, single, PLACES);
    String tail =
        scientific
            ? Decimals.exponent(parts.exponent(), exponentWidth)
            : " ".repeat(places - parts.fraction().length());
    return padLeft(withSign(parts.whole()), wholeWidth) + "." + parts.fraction() + tail;
  }

  static String padLeft(String text, int width) {
    return " ".repeat(Math.max(0, width - text.length())) + text;
  }

  private int widthFromPoint() {
    return 1 + places + (scientific ? 2 + exponentWidth : 0);
  }

  private String withSign(String text) {
    return signed && !text.startsWith("-") ? "+" + text : text;
  }

  private static boolean needsExponent(double[] finite, boolean single) {
    var sizes = Arrays.stream(finite).map(Math::abs).filter(x -> x > 0).summaryStatistics();
    if (sizes.getCount() == 0) {
      return false;
    }
    double max = sizes.getMax();
    double min = sizes.getMin();
    return single
        ? max >= 1e6 || min < 1e-4f || (float) (max / min) > 1000
        : max >= 1e8 || min < 1e-4 || max / min > 1000;
  }
}
