package dev.tartan.array.internal.index;

import dev.tartan.array.internal.Raw;

/**
 * One level of a most-significant-digit radix sort: equal slices of the keys' range. Cutting the
 * range rather than fixed bits skips whatever the keys have in common.
 */
record Digit(long low, long high, int shift) {
  /** Cuts {@code low..high}, both included, into at most {@code 2^bits} buckets. */
  static Digit over(long low, long high, int bits) {
    int rangeBits = Long.SIZE - Long.numberOfLeadingZeros(high - low);
    return new Digit(low, high, Math.max(0, rangeBits - bits));
  }

  int buckets() {
    return (int) ((high - low) >>> shift) + 1;
  }

  long lowOf(int bucket) {
    return low + ((long) bucket << shift);
  }

  long highOf(int bucket) {
    return bucket == buckets() - 1 ? high : lowOf(bucket + 1) - 1;
  }

  void count(Entries source, long from, long to, long[] counts) {
    long end = source.keys() + to * Long.BYTES;
    for (long at = source.keys() + from * Long.BYTES; at < end; at += Long.BYTES) {
      counts[(int) ((Raw.getLong(at) - low) >>> shift)]++;
    }
  }

  /** Moves each entry to the next free position of its bucket, which keeps the sort stable. */
  void scatter(Entries source, long from, long to, Entries target, long[] next) {
    if (source.tagged()) {
      scatterTagged(source, from, to, target, next);
      return;
    }
    long keys = target.keys();
    long end = source.keys() + to * Long.BYTES;
    for (long at = source.keys() + from * Long.BYTES; at < end; at += Long.BYTES) {
      long key = Raw.getLong(at);
      Raw.setLong(keys + next[(int) ((key - low) >>> shift)]++ * Long.BYTES, key);
    }
  }

  private void scatterTagged(Entries source, long from, long to, Entries target, long[] next) {
    long keys = target.keys();
    long tags = target.tags();
    long toTag = source.tags() - source.keys();
    long end = source.keys() + to * Long.BYTES;
    for (long at = source.keys() + from * Long.BYTES; at < end; at += Long.BYTES) {
      long key = Raw.getLong(at);
      long offset = next[(int) ((key - low) >>> shift)]++ * Long.BYTES;
      Raw.setLong(keys + offset, key);
      Raw.setLong(tags + offset, Raw.getLong(at + toTag));
    }
  }
}
