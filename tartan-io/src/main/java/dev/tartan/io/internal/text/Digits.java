package dev.tartan.io.internal.text;

import java.util.stream.DoubleStream;
import java.util.stream.LongStream;

/** Arithmetic on eight characters at once, the first of them in a word's lowest byte. */
final class Digits {
  static final long EACH_BYTE = 0x0101010101010101L;
  static final long HIGH_BITS = EACH_BYTE << 7;

  /** More characters than any significand that {@link #scale} takes is spelled with. */
  static final int LONGEST = 24;

  private static final long TOO_LARGE = 1L << 62;
  private static final int MOST_EXACT_POWER = 22;
  private static final long[] WHOLE_POWERS = LongStream.iterate(1, p -> p * 10).limit(9).toArray();
  private static final double[] POWERS =
      DoubleStream.iterate(1, p -> p * 10).limit(MOST_EXACT_POWER + 1).toArray();

  /** Far more than the relative error of a correction. */
  private static final double DOUBT = 0x1p-46;

  private Digits() {}

  /** Returns how many of the characters, from the first on, are digits. */
  static int count(long characters) {
    long digits = characters ^ ('0' * EACH_BYTE);
    return Long.numberOfTrailingZeros(((digits + 0x76 * EACH_BYTE) | digits) & HIGH_BITS) >>> 3;
  }

  /** Appends {@code count} digits to a number. From 2^62 on, the result stays there. */
  static long append(long number, long characters, int count) {
    // Two shifts, because one of 64 bits would do nothing.
    int half = (Long.BYTES - count) * Byte.SIZE / 2;
    long digits = (characters & (0x0F * EACH_BYTE)) << half << half;
    digits = (digits * 10 + (digits >>> 8)) & 0x00FF00FF00FF00FFL;
    digits = (digits * 100 + (digits >>> 16)) & 0x0000FFFF0000FFFFL;
    digits = (digits * 10_000 + (digits >>> 32)) & 0xFFFFFFFFL;
    long shifted = number * WHOLE_POWERS[count];
    boolean fits = (Math.multiplyHigh(number, WHOLE_POWERS[count]) | shifted >>> 62) == 0;
    return fits ? shifted + digits : TOO_LARGE;
  }

  /**
   * Returns {@code significand * 10^exponent} rounded correctly, or NaN where this cannot be sure.
   * The rounding error of a quotient is known exactly, which gives twice a double's precision.
   */
  static double scale(long significand, int exponent) {
    if (significand >= TOO_LARGE || exponent > 0 || exponent < -MOST_EXACT_POWER) {
      return Double.NaN;
    }
    double power = POWERS[-exponent];
    double high = (double) significand;
    double low = (double) (significand - (long) high);
    double quotient = high / power;
    double correction = (Math.fma(-quotient, power, high) + low) / power;
    double result = quotient + correction * (1 + DOUBT);
    return result == quotient + correction * (1 - DOUBT) ? result : Double.NaN;
  }
}
