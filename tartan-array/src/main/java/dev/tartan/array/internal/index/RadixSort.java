package dev.tartan.array.internal.index;

import dev.tartan.array.internal.Raw;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * A stable radix sort of signed 64-bit keys on one thread, most significant digit first. Each level
 * moves a range between its home and a spare array; ranges soon fit in cache, and one insertion
 * pass finishes the nearly sorted leaves and brings them home.
 */
final class RadixSort {
  /** More buckets than this would thrash the first-level cache and the TLB. */
  static final int DIGIT_BITS = 11;

  private static final int LEAF_BITS = 13;
  private static final int INSERTION_LIMIT = 24;

  private final List<long[]> countsByDepth = new ArrayList<>();
  private Entries home;
  private final Entries spare;

  RadixSort(Entries home, Entries spare) {
    this.home = home;
    this.spare = spare;
  }

  /** Makes {@code entries} the home, and sorts its first {@code count} in place. */
  void sort(Entries entries, long count) {
    home = entries;
    measureAndSort(home, 0, count, 0);
  }

  /** Sorts one bucket of {@code source}, which is either array, into home. */
  void sortBucket(Entries source, long from, long to, Digit digit, int bucket) {
    sortWithin(source, from, to, digit.lowOf(bucket), digit.highOf(bucket), 0);
  }

  /** Returns the least and the greatest key. */
  static long[] bounds(Entries source, long from, long to) {
    long low = Long.MAX_VALUE;
    long high = Long.MIN_VALUE;
    for (long i = from; i < to; i++) {
      long key = source.key(i);
      low = Math.min(low, key);
      high = Math.max(high, key);
    }
    return new long[] {low, high};
  }

  private void measureAndSort(Entries source, long from, long to, int depth) {
    if (to - from <= INSERTION_LIMIT) {
      insertHome(source, from, to);
    } else {
      long[] bounds = bounds(source, from, to);
      sortWithin(source, from, to, bounds[0], bounds[1], depth);
    }
  }

  private void sortWithin(Entries source, long from, long to, long low, long high, int depth) {
    if (low == high || to - from <= INSERTION_LIMIT) {
      insertHome(source, from, to);
      return;
    }
    Digit digit = Digit.over(low, high, bitsFor(to - from));
    int buckets = digit.buckets();
    long[] next = zeroedCounts(depth, buckets);
    digit.count(source, from, to, next);
    long largest = countsToStarts(next, buckets, from);
    if (largest == to - from) {
      measureAndSort(source, from, to, depth);
      return;
    }
    Entries target = source.keys() == home.keys() ? spare : home;
    digit.scatter(source, from, to, target, next);
    long finished = from;
    long start = from;
    for (int bucket = 0; largest > INSERTION_LIMIT && bucket < buckets; bucket++) {
      long end = next[bucket];
      if (end - start > INSERTION_LIMIT) {
        insertHome(target, finished, start);
        sortWithin(target, start, end, digit.lowOf(bucket), digit.highOf(bucket), depth + 1);
        finished = end;
      }
      start = end;
    }
    insertHome(target, finished, to);
  }

  /** Aims at about one key a bucket on the last level, and at leaves that fit the cache before. */
  private static int bitsFor(long count) {
    int bits = Long.SIZE - Long.numberOfLeadingZeros(count);
    return bits <= LEAF_BITS ? Math.min(LEAF_BITS, bits + 1) : Math.min(DIGIT_BITS, bits - 9);
  }

  private long[] zeroedCounts(int depth, int buckets) {
    if (depth == countsByDepth.size()) {
      countsByDepth.add(new long[buckets]);
    } else if (countsByDepth.get(depth).length < buckets) {
      countsByDepth.set(depth, new long[buckets]);
    } else {
      Arrays.fill(countsByDepth.get(depth), 0, buckets, 0);
    }
    return countsByDepth.get(depth);
  }

  /** Turns counts into starting positions, and returns the largest count. */
  private static long countsToStarts(long[] counts, int buckets, long first) {
    long largest = 0;
    long start = first;
    for (int bucket = 0; bucket < buckets; bucket++) {
      long count = counts[bucket];
      counts[bucket] = start;
      start += count;
      largest = Math.max(largest, count);
    }
    return largest;
  }

  private void insertHome(Entries source, long from, long to) {
    if (from >= to) {
      return;
    }
    if (source.tagged()) {
      insertTagged(source, from, to);
    } else {
      insertKeys(source.keys() - home.keys(), from, to);
    }
  }

  /**
   * Holds the greatest key so far in a register, so that the commonest disorder, a swapped pair,
   * costs no branch.
   */
  private void insertKeys(long toSource, long from, long to) {
    long first = home.keys() + from * Long.BYTES;
    long last = home.keys() + (to - 1) * Long.BYTES;
    long greatest = Raw.getLong(first + toSource);
    long second = Long.MIN_VALUE;
    for (long at = first; at < last; at += Long.BYTES) {
      long key = Raw.getLong(at + Long.BYTES + toSource);
      long lesser = Math.min(key, greatest);
      greatest = Math.max(key, greatest);
      long hole = at;
      if (lesser < second) {
        do {
          Raw.setLong(hole, Raw.getLong(hole - Long.BYTES));
          hole -= Long.BYTES;
        } while (hole > first && Raw.getLong(hole - Long.BYTES) > lesser);
      }
      Raw.setLong(hole, lesser);
      second = Math.max(second, lesser);
    }
    Raw.setLong(last, greatest);
  }

  private void insertTagged(Entries source, long from, long to) {
    long keys = home.keys();
    long tags = home.tags();
    for (long i = from; i < to; i++) {
      long key = source.key(i);
      long tag = source.tag(i);
      long hole = i;
      for (; hole > from && home.key(hole - 1) > key; hole--) {
        Raw.setLong(keys + hole * Long.BYTES, home.key(hole - 1));
        Raw.setLong(tags + hole * Long.BYTES, home.tag(hole - 1));
      }
      Raw.setLong(keys + hole * Long.BYTES, key);
      Raw.setLong(tags + hole * Long.BYTES, tag);
    }
  }
}
