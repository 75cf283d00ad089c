package dev.tartan.array.internal.index;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Parallel;
import dev.tartan.array.internal.Raw;
import dev.tartan.array.internal.Strided;
import java.lang.ref.Reference;
import java.util.Arrays;

/** Finds the elements that are not zero. */
public final class Masks {
  private static final long GRAIN = 1 << 16;

  private Masks() {}

  /** Returns {@code first} plus the row-major position of each element that is not zero. */
  public static Strided positions(Strided array, long first) {
    Strided mask = array.as(DType.BOOL).contiguous();
    long in = mask.address();
    int parts = Parallel.parts(mask.size(), GRAIN);
    long[] cuts = new long[parts + 1];
    Arrays.setAll(cuts, part -> Parallel.boundary(mask.size(), parts, part));
    long[] starts = new long[parts + 1];
    try {
      Parallel.tasks(parts, p -> starts[p + 1] = count(in + cuts[p], in + cuts[p + 1]));
      for (int part = 0; part < parts; part++) {
        starts[part + 1] += starts[part];
      }
      Strided positions = Strided.empty(DType.INT64, starts[parts]);
      long out = positions.address();
      Parallel.tasks(
          parts,
          p ->
              list(
                  in + cuts[p],
                  first - in,
                  out + starts[p] * Long.BYTES,
                  out + starts[p + 1] * Long.BYTES));
      return positions;
    } finally {
      Reference.reachabilityFence(mask);
    }
  }

  private static long count(long from, long to) {
    long count = 0;
    long at = from;
    for (; at + Long.BYTES <= to; at += Long.BYTES) {
      count += Long.bitCount(Raw.getLong(at) & 0x0101010101010101L);
    }
    for (; at < to; at++) {
      count += Raw.getByte(at) & 1;
    }
    return count;
  }

  /** Writes every position and advances only past the true ones, which needs no branch. */
  private static void list(long from, long toPosition, long out, long end) {
    long next = out;
    for (long at = from; next < end; at++) {
      Raw.setLong(next, at + toPosition);
      next += (Raw.getByte(at) & 1L) * Long.BYTES;
    }
  }
}
