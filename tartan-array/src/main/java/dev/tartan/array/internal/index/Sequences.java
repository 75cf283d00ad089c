package dev.tartan.array.internal.index;

import dev.tartan.array.DType;
import dev.tartan.array.internal.IntegerLimits;
import dev.tartan.array.internal.Parallel;
import dev.tartan.array.internal.Raw;
import dev.tartan.array.internal.Strided;
import java.lang.ref.Reference;
import java.util.function.LongUnaryOperator;

/** Evenly spaced numbers, and arithmetic on contiguous INT64 arrays of indices. */
public final class Sequences {
  private static final long GRAIN = 1 << 15;

  private Sequences() {}

  /** Returns the INT64 array {@code first, first + 1, ...}. */
  public static Strided range(long first, long count) {
    Strided range = Strided.empty(DType.INT64, count);
    long base = range.address();
    RunFiller filler = ofLongs(first, 1);
    Parallel.ranges(count, GRAIN, (a, b) -> filler.fill(base + a * Long.BYTES, a, b - a));
    return range;
  }

  /** Returns {@code first, first + 1, ...}, each as often as the next of the counts says. */
  public static Strided repeated(long first, Strided counts) {
    Strided source = counts.as(DType.INT64).contiguous();
    try {
      return repeated(first, source.address(), source.size());
    } finally {
      Reference.reachabilityFence(source);
    }
  }

  private static Strided repeated(long first, long in, long size) {
    long total = 0;
    for (long i = 0; i < size; i++) {
      total = IntegerLimits.saturatedSum(total, Raw.getLong(in + i * Long.BYTES));
    }
    Strided result = Strided.empty(DType.INT64, total);
    long out = result.address();
    for (long i = 0; i < size; i++) {
      for (long left = Raw.getLong(in + i * Long.BYTES); left > 0; left--, out += Long.BYTES) {
        Raw.setLong(out, first + i);
      }
    }
    return result;
  }

  /** Fills INT64 elements with {@code start + position * step}. */
  public static RunFiller ofLongs(long start, long step) {
    return (address, first, count) -> {
      for (long i = 0; i < count; i++) {
        Raw.setLong(address + i * Long.BYTES, start + (first + i) * step);
      }
    };
  }

  /** Fills FLOAT64 elements with {@code start + position * step}, but for one given element. */
  public static RunFiller ofDoubles(double start, double step, long exactAt, double exact) {
    return (address, first, count) -> {
      for (long i = 0; i < count; i++) {
        Raw.setDouble(address + i * Double.BYTES, (double) (first + i) * step + start);
      }
      if (exactAt >= first && exactAt < first + count) {
        Raw.setDouble(address + (exactAt - first) * Double.BYTES, exact);
      }
    };
  }

  /** Returns a new INT64 array with {@code function} applied to every index, on several threads. */
  public static Strided map(Strided indices, LongUnaryOperator function) {
    Strided source = indices.as(DType.INT64).contiguous();
    Strided result = Strided.emptyLike(source, DType.INT64);
    long in = source.address();
    long out = result.address();
    try {
      Parallel.ranges(
          source.size(),
          GRAIN,
          (from, to) -> {
            for (long at = from * Long.BYTES; at < to * Long.BYTES; at += Long.BYTES) {
              Raw.setLong(out + at, function.applyAsLong(Raw.getLong(in + at)));
            }
          });
    } finally {
      Reference.reachabilityFence(source);
    }
    return result;
  }

  /**
   * Returns the least and the greatest index; the greatest and the least long if there are none.
   */
  public static long[] bounds(Strided indices) {
    Strided source = indices.as(DType.INT64).contiguous();
    try {
      return RadixSort.bounds(new Entries(source.address(), 0), 0, source.size());
    } finally {
      Reference.reachabilityFence(source);
    }
  }
}
