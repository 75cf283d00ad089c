package dev.tartan.array.internal;

import java.math.BigDecimal;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads and writes amounts of memory as people do: {@code 512M}, {@code 4G}, {@code 1.5 GiB}. */
public final class ByteSize {
  private static final String PREFIXES = "KMGTPE";
  private static final Pattern SIZE =
      Pattern.compile("(\\d+(?:\\.\\d+)?) ?(?:([KMGTPE])I?)?B?", Pattern.CASE_INSENSITIVE);

  private ByteSize() {}

  /** Parses a number with an optional binary prefix. */
  public static long parse(String text) {
    Matcher size = SIZE.matcher(text.strip());
    if (!size.matches()) {
      throw new IllegalArgumentException("'" + text + "' is not a size such as 512M or 4G");
    }
    String prefix = size.group(2);
    int power = prefix == null ? 0 : 1 + PREFIXES.indexOf(prefix.toUpperCase(Locale.ROOT));
    BigDecimal bytes = new BigDecimal(size.group(1)).multiply(BigDecimal.TWO.pow(10 * power));
    return bytes.min(BigDecimal.valueOf(Long.MAX_VALUE)).longValue();
  }

  /** Returns a rounded size such as {@code 1.5 GiB}. */
  public static String format(double bytes) {
    int power = 0;
    while (bytes >= 1024 && power < PREFIXES.length()) {
      bytes /= 1024;
      power++;
    }
    return power == 0
        ? (long) bytes + " B"
        : String.format(Locale.ROOT, "%.1f %siB", bytes, PREFIXES.charAt(power - 1));
  }

  /** Returns the exact count with the rounded size, for error messages. */
  public static String describe(long bytes) {
    return bytes + " bytes" + (bytes < 1024 ? "" : " (" + format((double) bytes) + ")");
  }
}
