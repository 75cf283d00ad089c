package dev.tartan.internal.composite;

import dev.tartan.array.DType;
import dev.tartan.array.internal.index.Sequences;
import dev.tartan.internal.op.Value;
import java.math.BigInteger;

/** Tensors whose elements follow from their indices, rounded as NumPy rounds them. */
public final class Ranges {
  private Ranges() {}

  public static Value arange(Factory factory, long start, long stop, long step) {
    if (step == 0) {
      throw new IllegalArgumentException("arange's step cannot be 0");
    }
    BigInteger span = BigInteger.valueOf(stop).subtract(BigInteger.valueOf(start));
    BigInteger steps =
        span.add(BigInteger.valueOf(step - Long.signum(step))).divide(BigInteger.valueOf(step));
    BigInteger count = steps.max(BigInteger.ZERO);
    if (count.bitLength() >= Long.SIZE) {
      throw uncountable(start, stop, step);
    }
    return factory.generate(DType.INT64, Sequences.ofLongs(start, step), count.longValue());
  }

  public static Value arange(Factory factory, double start, double stop, double step) {
    if (isWiderThanADouble(start, stop)) {
      return arange(factory, start / 2, stop / 2, step / 2).mul(2);
    }
    double steps = Math.ceil((stop - start) / step);
    if (step == 0 || !(Math.abs(steps) < 0x1p63)) {
      throw uncountable(start, stop, step);
    }
    // A step too large for the quotient to show still takes the start.
    boolean startsBefore = step > 0 ? start < stop : start > stop;
    long count = startsBefore ? Math.max(1, (long) steps) : 0;
    double rounded = (start + step) - start;
    return factory.generate(DType.FLOAT64, Sequences.ofDoubles(start, rounded, 0, start), count);
  }

  private static boolean isWiderThanADouble(double start, double stop) {
    return Double.isFinite(start) && Double.isFinite(stop) && Double.isInfinite(stop - start);
  }

  private static IllegalArgumentException uncountable(Number start, Number stop, Number step) {
    return new IllegalArgumentException(
        "cannot count from " + start + " to " + stop + " in steps of " + step);
  }

  public static Value linspace(
      Factory factory, double start, double stop, long count, boolean endpoint) {
    if (count < 0) {
      throw new IllegalArgumentException("linspace cannot make " + count + " numbers");
    }
    if (isWiderThanADouble(start, stop)) {
      return linspace(factory, start / 2, stop / 2, count, endpoint).mul(2);
    }
    double step = (stop - start) / (double) Math.max(1, endpoint ? count - 1 : count);
    long last = endpoint && count > 1 ? count - 1 : -1;
    return factory.generate(DType.FLOAT64, Sequences.ofDoubles(start, step, last, stop), count);
  }
}
