package dev.tartan.array.internal.index;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Raw;
import dev.tartan.array.internal.Strided;
import java.lang.ref.Reference;

/** Groups the positions of a list by the bucket number that stands at each, keeping their order. */
public final class Buckets {
  private final Strided order;
  private final long[] counts;

  private Buckets(Strided order, long[] counts) {
    this.order = order;
    this.counts = counts;
  }

  /** Takes contiguous INT64 numbers from 0 up to {@code buckets}. */
  public static Buckets of(Strided numbers, int buckets) {
    try {
      return of(numbers.address(), numbers.size(), buckets);
    } finally {
      Reference.reachabilityFence(numbers);
    }
  }

  private static Buckets of(long in, long size, int buckets) {
    long[] counts = new long[buckets];
    for (long i = 0; i < size; i++) {
      counts[(int) Raw.getLong(in + i * Long.BYTES)]++;
    }
    Strided order = Strided.empty(DType.INT64, size);
    long[] next = new long[buckets];
    next[0] = order.address();
    for (int bucket = 1; bucket < buckets; bucket++) {
      next[bucket] = next[bucket - 1] + counts[bucket - 1] * Long.BYTES;
    }
    for (long i = 0; i < size; i++) {
      int bucket = (int) Raw.getLong(in + i * Long.BYTES);
      Raw.setLong(next[bucket], i);
      next[bucket] += Long.BYTES;
    }
    return new Buckets(order, counts);
  }

  /** Returns the positions of bucket 0, then those of bucket 1, and so on. */
  public Strided order() {
    return order;
  }

  public long[] counts() {
    return counts;
  }
}
