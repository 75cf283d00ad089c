package dev.tartan.array.internal.index;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Parallel;
import dev.tartan.array.internal.Raw;
import dev.tartan.array.internal.Strided;
import java.lang.ref.Reference;

/**
 * Maps real values to 64-bit integers of the same order, so that one sort serves every type. All
 * NaNs get one key, which follows infinity.
 */
public final class SortKeys {
  private static final long GRAIN = 1 << 16;

  private SortKeys() {}

  /** Returns new contiguous keys under which equal values, such as both zeros, tie. */
  public static Strided forComparing(Strided values, boolean descending) {
    return encode(values, descending, 0.0);
  }

  /** Returns new contiguous keys for {@link #decode}, under which -0.0 comes before 0.0. */
  public static Strided reversible(Strided values, boolean descending) {
    return encode(values, descending, -0.0);
  }

  /** Returns the values of contiguous keys, which it overwrites. */
  public static Strided decode(Strided keys, DType dtype, boolean descending) {
    long flip = descending ? -1 : 0;
    long base = keys.address();
    if (dtype.isFloating() || descending) {
      long magnitude = dtype.isFloating() ? Long.MAX_VALUE : 0;
      Parallel.ranges(keys.size(), GRAIN, (a, b) -> flipBits(base, base, a, b, flip, magnitude));
    }
    return keys.view(wide(dtype), keys.layout()).as(dtype);
  }

  private static DType wide(DType dtype) {
    return dtype.isFloating() ? DType.FLOAT64 : DType.INT64;
  }

  /** Adding 0.0 turns -0.0 into 0.0, and adding -0.0 changes nothing. */
  private static Strided encode(Strided values, boolean descending, double zero) {
    DType wide = wide(values.dtype());
    boolean direct = values.dtype() == wide && values.isContiguous();
    Strided source = direct ? values : values.astype(wide);
    Strided keys =
        direct ? Strided.emptyLike(values, DType.INT64) : source.view(DType.INT64, source.layout());
    long in = source.address();
    long out = keys.address();
    long flip = descending ? -1 : 0;
    try {
      if (wide == DType.FLOAT64) {
        Parallel.ranges(keys.size(), GRAIN, (a, b) -> encodeDoubles(in, out, a, b, flip, zero));
      } else if (direct || descending) {
        Parallel.ranges(keys.size(), GRAIN, (a, b) -> flipBits(in, out, a, b, flip, 0));
      }
    } finally {
      Reference.reachabilityFence(source);
    }
    return keys;
  }

  private static void encodeDoubles(long in, long out, long from, long to, long flip, double zero) {
    for (long i = from; i < to; i++) {
      long bits = Double.doubleToLongBits(Raw.getDouble(in + i * Long.BYTES) + zero);
      Raw.setLong(out + i * Long.BYTES, bits ^ ((bits >> 63) & Long.MAX_VALUE) ^ flip);
    }
  }

  /** Flips the bits {@code always}, and then the bits {@code ifNegative} of negative numbers. */
  private static void flipBits(
      long in, long out, long from, long to, long always, long ifNegative) {
    for (long i = from; i < to; i++) {
      long bits = Raw.getLong(in + i * Long.BYTES) ^ always;
      Raw.setLong(out + i * Long.BYTES, bits ^ ((bits >> 63) & ifNegative));
    }
  }
}
