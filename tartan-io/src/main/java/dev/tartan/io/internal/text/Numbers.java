package dev.tartan.io.internal.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import ch.randelshofer.fastdoubleparser.JavaDoubleParser;
import ch.randelshofer.fastdoubleparser.JavaFloatParser;
import dev.tartan.io.internal.BadFile;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.regex.Pattern;

/** Numbers as C, Fortran, Python and Java print them, parsed from bytes and rounded correctly. */
public final class Numbers {
  private static final int DIGITS_THAT_ALWAYS_FIT = 18;
  private static final Pattern DECIMAL =
      Pattern.compile("[+-]?(\\d++\\.?+\\d*+|\\.\\d++)(e[+-]?\\d++)?");
  private static final Pattern NOT_FINITE = Pattern.compile("[+-]?(nan|inf|infinity)");

  private Numbers() {}

  /** Whether {@link #real} accepts the word. */
  public static boolean isReal(String word) {
    String spelling = plain(word);
    return DECIMAL.matcher(spelling).matches() || NOT_FINITE.matcher(spelling).matches();
  }

  static double real(byte[] text, int from, int to) {
    // Java's syntax would also take a type suffix, as in 5d or 1f.
    if (to > from && isDigit(text[to - 1])) {
      try {
        return JavaDoubleParser.parseDouble(text, from, to - from);
      } catch (NumberFormatException _) {
        return unusual(word(text, from, to));
      }
    }
    return unusual(word(text, from, to));
  }

  /** Rounds once, where narrowing a double would round twice. */
  static float single(byte[] text, int from, int to) {
    if (to > from && isDigit(text[to - 1])) {
      try {
        return JavaFloatParser.parseFloat(text, from, to - from);
      } catch (NumberFormatException _) {
        return (float) unusual(word(text, from, to));
      }
    }
    return (float) unusual(word(text, from, to));
  }

  /** Parses a whole number exactly, also where it is spelled 12.0 or 1.2e1. */
  static long integer(byte[] text, int from, int to) {
    int at = to > from && text[from] == '-' ? from + 1 : from;
    if (at == to || to - at > DIGITS_THAT_ALWAYS_FIT) {
      return integer(word(text, from, to));
    }
    long value = 0;
    for (; at < to; at++) {
      if (!isDigit(text[at])) {
        return integer(word(text, from, to));
      }
      value = value * 10 + (text[at] - '0');
    }
    return text[from] == '-' ? -value : value;
  }

  public static long integer(byte[] word) {
    return integer(word, 0, word.length);
  }

  static long integer(String word) {
    if (!isReal(word)) {
      throw notANumber(word);
    }
    try {
      return new BigDecimal(plain(word)).longValueExact();
    } catch (ArithmeticException | NumberFormatException _) {
      throw new BadFile(BadFile.quote(word) + " is not a whole number of at most 64 bits");
    }
  }

  static String word(byte[] text, int from, int to) {
    return new String(text, from, to - from, UTF_8);
  }

  private static double unusual(String word) {
    String spelling = plain(word);
    if (DECIMAL.matcher(spelling).matches()) {
      return JavaDoubleParser.parseDouble(spelling);
    }
    if (!NOT_FINITE.matcher(spelling).matches()) {
      throw notANumber(word);
    }
    double magnitude = spelling.endsWith("nan") ? Double.NaN : Double.POSITIVE_INFINITY;
    return Math.copySign(magnitude, spelling.startsWith("-") ? -1 : 1);
  }

  /** Lower case, with Fortran's exponent letter D as e. */
  private static String plain(String word) {
    return word.toLowerCase(Locale.ROOT).replace('d', 'e');
  }

  private static BadFile notANumber(String word) {
    return new BadFile(BadFile.quote(word) + " is not a number");
  }

  private static boolean isDigit(byte character) {
    return character >= '0' && character <= '9';
  }
}
