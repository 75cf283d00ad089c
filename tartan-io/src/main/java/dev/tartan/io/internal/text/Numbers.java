package dev.tartan.io.internal.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import ch.randelshofer.fastdoubleparser.JavaDoubleParser;
import ch.randelshofer.fastdoubleparser.JavaFloatParser;
import dev.tartan.io.internal.BadFile;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Numbers as C, Fortran, Python and Java print them, parsed from bytes and rounded correctly. */
public final class Numbers {
  private static final int DIGITS_THAT_ALWAYS_FIT = 18;
  private static final Pattern DECIMAL =
      Pattern.compile("([+-]?)(?=\\.?\\d)(\\d*+)\\.?+(\\d*+)(?:e([+-]?)(?=\\d)0*+(\\d*+))?");

  /** Fortran drops the letter to make room for an exponent of three digits. */
  private static final Pattern LETTERLESS = Pattern.compile("[+-]?\\d?\\.\\d++[+-][1-9]\\d\\d");

  private static final int LETTERLESS_EXPONENT = 4;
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
    Matcher parts = DECIMAL.matcher(plain(word));
    try {
      if (parts.matches()) {
        return exactly(parts);
      }
    } catch (ArithmeticException | NumberFormatException _) {
      // Reported below.
    }
    throw new BadFile(BadFile.quote(word) + " is not a whole number of at most 64 bits");
  }

  /** Drops the zeros at both ends first: BigDecimal takes quadratic time over the digits. */
  private static long exactly(Matcher decimal) {
    String digits = decimal.group(2) + decimal.group(3);
    int end = digits.length();
    while (end > 0 && digits.charAt(end - 1) == '0') {
      end--;
    }
    if (end == 0) {
      return 0;
    }
    long power = (long) decimal.group(2).length() - end;
    if (decimal.group(5) != null) {
      power += Integer.parseInt(decimal.group(4) + "0" + decimal.group(5));
    }
    if (power < 0 || power > DIGITS_THAT_ALWAYS_FIT) {
      throw new ArithmeticException();
    }
    long significand = Long.parseLong(decimal.group(1) + digits.substring(0, end));
    return Math.multiplyExact(significand, Math.powExact(10L, (int) power));
  }

  /** Whether the word is a number such as {@code 1.0-114}, whose exponent has no letter. */
  public static boolean lacksExponentLetter(String word) {
    int sign = word.length() - LETTERLESS_EXPONENT;
    return sign > 1 && "+-".indexOf(word.charAt(sign)) >= 0 && LETTERLESS.matcher(word).matches();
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

  /** Lower case, with e for Fortran's exponent letter D, or for none. */
  private static String plain(String word) {
    if (lacksExponentLetter(word)) {
      return new StringBuilder(word).insert(word.length() - LETTERLESS_EXPONENT, 'e').toString();
    }
    return word.toLowerCase(Locale.ROOT).replace('d', 'e');
  }

  private static BadFile notANumber(String word) {
    return new BadFile(BadFile.quote(word) + " is not a number");
  }

  private static boolean isDigit(byte character) {
    return character >= '0' && character <= '9';
  }
}
