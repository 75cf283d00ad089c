package dev.tartan.array.internal.reduce;

import dev.tartan.array.internal.Raw;
import dev.tartan.array.internal.Simd;
import dev.tartan.array.internal.simd.BinSlices;
import java.util.Arrays;

/**
 * A sum of doubles that does not depend on their order, after Demmel and Nguyen's binned sums.
 *
 * <p>The exponent range is cut into bins of 40 bits at fixed places, and each value into one
 * integer slice for each bin. A state holds the exact totals of the three highest bins that any
 * value reached: at least 79 bits below the largest value. Integers add in any order, and a value's
 * slices do not depend on the other values, so neither does the result.
 *
 * <p>A state is {@link #WORDS} longs at an address: the number of the top bin; counts of the
 * non-finite values; and for each bin, from the top down, its total as a low and a high word.
 * States that have the same top bin are merged by adding all their other words.
 */
final class Bins {
  static final int WORDS = 8;
  static final int BYTES = WORDS * Long.BYTES;

  private static final int KEPT = 3;
  private static final int WIDTH = 40;
  private static final long LOW_MASK = (1L << WIDTH) - 1;
  private static final int LOWEST_EXPONENT = -1074;

  /** The highest bin's rounding constant would overflow, so its values are scaled down a bin. */
  private static final int HIGHEST_BIN = 52;

  private static final int SPECIALS = Long.BYTES;
  private static final long PLUS_INFINITY = 1;
  private static final long MINUS_INFINITY = 1L << 32;

  /** For each bin, the constant that rounds whatever is added to it to the bin's lowest bit. */
  private static final double[] ROUNDERS = new double[HIGHEST_BIN];

  static {
    for (int bin = 0; bin < HIGHEST_BIN; bin++) {
      ROUNDERS[bin] = Math.scalb(1.5, lowestExponent(bin) + 52);
    }
  }

  /** Each bin's total over one run, then the bits of the run's largest magnitude. */
  private final long[] run = new long[KEPT + 1];

  Bins() {}

  /** Makes a state that holds no values. */
  static void clear(long state) {
    for (int word = 0; word < WORDS; word++) {
      Raw.setLong(state + (long) word * Long.BYTES, word == 0 ? KEPT - 1 : 0);
    }
  }

  /** Adds {@code n} values, at most 2^22, that lie {@code step} bytes apart. */
  void add(long state, long values, long step, int n) {
    int top = (int) Raw.getLong(state);
    slice(values, step, n, top);
    double largest = Double.longBitsToDouble(run[KEPT]);
    if (!Double.isFinite(largest)) {
      noteSpecials(state, values, step, n);
      return;
    }
    int needed = Math.ceilDiv(Math.getExponent(largest) + 2 - WIDTH - LOWEST_EXPONENT, WIDTH);
    if (needed > top) {
      raise(state, needed);
      slice(values, step, n, needed);
    }
    for (int bin = 0; bin < KEPT; bin++) {
      long low = Raw.getLong(total(state, bin)) + run[bin];
      Raw.setLong(total(state, bin), low & LOW_MASK);
      Raw.setLong(carries(state, bin), Raw.getLong(carries(state, bin)) + (low >> WIDTH));
    }
  }

  private void slice(long values, long step, int n, int top) {
    boolean scaled = top == HIGHEST_BIN;
    int bin = scaled ? top - 1 : top;
    double first = ROUNDERS[bin];
    double second = ROUNDERS[bin - 1];
    double third = ROUNDERS[bin - 2];
    Arrays.fill(run, 0);
    boolean vectors = Simd.AVAILABLE && step == Double.BYTES && !scaled;
    int done = vectors ? BinSlices.add(values, n, first, second, third, run) : 0;
    sliceEach(values + done * step, step, n - done, scaled ? Math.scalb(1.0, -WIDTH) : 1, bin);
    // Each sum's bits were the rounder's bits plus the slice.
    run[0] -= n * Double.doubleToRawLongBits(first);
    run[1] -= n * Double.doubleToRawLongBits(second);
    run[2] -= n * Double.doubleToRawLongBits(third);
  }

  private void sliceEach(long values, long step, int n, double scale, int bin) {
    double first = ROUNDERS[bin];
    double second = ROUNDERS[bin - 1];
    double third = ROUNDERS[bin - 2];
    long high = run[0];
    long middle = run[1];
    long low = run[2];
    long largest = run[KEPT];
    for (int i = 0; i < n; i++, values += step) {
      largest = Math.max(largest, Raw.getLong(values) & Long.MAX_VALUE);
      double rest = Raw.getDouble(values) * scale;
      double rounded = rest + first;
      high += Double.doubleToRawLongBits(rounded);
      rest -= rounded - first;
      rounded = rest + second;
      middle += Double.doubleToRawLongBits(rounded);
      rest -= rounded - second;
      low += Double.doubleToRawLongBits(rest + third);
    }
    run[0] = high;
    run[1] = middle;
    run[2] = low;
    run[KEPT] = largest;
  }

  /** A NaN counts as both infinities, whose sum it is. */
  private static void noteSpecials(long state, long values, long step, int n) {
    long seen = Raw.getLong(state + SPECIALS);
    for (int i = 0; i < n; i++) {
      double value = Raw.getDouble(values + i * step);
      seen |= value < Double.POSITIVE_INFINITY ? 0 : PLUS_INFINITY;
      seen |= value > Double.NEGATIVE_INFINITY ? 0 : MINUS_INFINITY;
    }
    Raw.setLong(state + SPECIALS, seen);
  }

  /** Moves a state up to a top bin at least as high, dropping the bins that fall off the bottom. */
  static void raise(long state, long top) {
    long rise = top - Raw.getLong(state);
    for (int bin = KEPT - 1; bin >= 0 && rise > 0; bin--) {
      boolean kept = bin >= rise;
      Raw.setLong(total(state, bin), kept ? Raw.getLong(total(state, bin - rise)) : 0);
      Raw.setLong(carries(state, bin), kept ? Raw.getLong(carries(state, bin - rise)) : 0);
    }
    Raw.setLong(state, top);
  }

  /** Returns the double nearest to a state's sum. */
  double value(long state) {
    long specials = Raw.getLong(state + SPECIALS);
    if (specials != 0) {
      return (specials % MINUS_INFINITY == 0 ? 0 : Double.POSITIVE_INFINITY)
          + (specials < MINUS_INFINITY ? 0 : Double.NEGATIVE_INFINITY);
    }
    int sign = 1;
    if (toDigits(state, sign) < 0) {
      sign = -1;
      toDigits(state, sign);
    }
    // Take the leading 63 bits; a last bit for all the rest makes the conversion round rightly.
    long leading = run[0];
    int exponent = lowestExponent((int) Raw.getLong(state) + 1);
    for (int digit = 1; digit <= KEPT; digit++) {
      int taken = Math.min(WIDTH, Long.numberOfLeadingZeros(leading) - 1);
      long rest = run[digit] & (LOW_MASK >> taken);
      leading = (leading << taken) | (run[digit] >> (WIDTH - taken)) | Long.signum(rest);
      exponent -= taken;
    }
    return sign * Math.scalb((double) leading, exponent);
  }

  /**
   * Writes sign times the sum to {@code run} in base 2^40, and returns the leading, signed digit.
   */
  private long toDigits(long state, int sign) {
    long carry = 0;
    for (int bin = KEPT - 1; bin >= 0; bin--) {
      long digit = carry + sign * Raw.getLong(total(state, bin));
      run[bin + 1] = digit & LOW_MASK;
      carry = (digit >> WIDTH) + sign * Raw.getLong(carries(state, bin));
    }
    run[0] = carry;
    return carry;
  }

  private static int lowestExponent(int bin) {
    return LOWEST_EXPONENT + WIDTH * bin;
  }

  private static long total(long state, long bin) {
    return state + (2 + 2 * bin) * Long.BYTES;
  }

  private static long carries(long state, long bin) {
    return total(state, bin) + Long.BYTES;
  }
}
