package dev.tartan.array.internal.index;

import dev.tartan.array.internal.Parallel;
import java.util.stream.IntStream;

/**
 * The first levels of a {@link RadixSort}, shared among threads until every bucket is small enough
 * to be one thread's task.
 */
final class ParallelRadixSort {
  private static final long SERIAL_LIMIT = 1 << 16;
  private static final int TASKS_PER_THREAD = 8;

  private final Entries home;
  private final Entries spare;
  private final int threads;
  private final long taskSize;

  private ParallelRadixSort(Entries home, Entries spare, int threads, long count) {
    this.home = home;
    this.spare = spare;
    this.threads = threads;
    this.taskSize = Math.max(SERIAL_LIMIT, count / threads / TASKS_PER_THREAD);
  }

  /** Sorts {@code count} entries in place, overwriting as many of {@code spare}. */
  static void sort(Entries home, Entries spare, long count) {
    int threads = Parallel.threads();
    if (threads == 1 || count <= SERIAL_LIMIT) {
      new RadixSort(home, spare).sort(home, count);
    } else {
      new ParallelRadixSort(home, spare, threads, count).sortLevel(home, 0, count);
    }
  }

  private void sortLevel(Entries source, long from, long to) {
    long[] cuts = new long[threads + 1];
    for (int part = 0; part <= threads; part++) {
      cuts[part] = from + (to - from) * part / threads;
    }
    Digit digit = measure(source, cuts);
    if (digit.low() == digit.high()) {
      if (source.keys() != home.keys()) {
        Parallel.tasks(threads, p -> source.copyTo(home, cuts[p], cuts[p], cuts[p + 1] - cuts[p]));
      }
      return;
    }
    long[][] next = new long[threads][digit.buckets()];
    Parallel.tasks(threads, part -> digit.count(source, cuts[part], cuts[part + 1], next[part]));
    long[] starts = countsToStarts(next, from);
    Entries target = source.keys() == home.keys() ? spare : home;
    Parallel.tasks(threads, p -> digit.scatter(source, cuts[p], cuts[p + 1], target, next[p]));
    sortBuckets(target, digit, starts);
  }

  private Digit measure(Entries source, long[] cuts) {
    long[][] bounds = new long[threads][];
    Parallel.tasks(threads, p -> bounds[p] = RadixSort.bounds(source, cuts[p], cuts[p + 1]));
    long low = Long.MAX_VALUE;
    long high = Long.MIN_VALUE;
    for (long[] part : bounds) {
      low = Math.min(low, part[0]);
      high = Math.max(high, part[1]);
    }
    return Digit.over(low, high, RadixSort.DIGIT_BITS);
  }

  /** Gives each thread its place in each bucket, and returns where the buckets start. */
  private static long[] countsToStarts(long[][] counts, long first) {
    int buckets = counts[0].length;
    long[] starts = new long[buckets + 1];
    long start = first;
    for (int bucket = 0; bucket < buckets; bucket++) {
      starts[bucket] = start;
      for (long[] part : counts) {
        long count = part[bucket];
        part[bucket] = start;
        start += count;
      }
    }
    starts[buckets] = start;
    return starts;
  }

  private void sortBuckets(Entries source, Digit digit, long[] starts) {
    IntStream.Builder groups = IntStream.builder().add(0);
    long grouped = 0;
    for (int bucket = 0; bucket < digit.buckets(); bucket++) {
      long count = starts[bucket + 1] - starts[bucket];
      if (count > taskSize) {
        sortLevel(source, starts[bucket], starts[bucket + 1]);
      } else if ((grouped += count) > taskSize / TASKS_PER_THREAD) {
        groups.add(bucket + 1);
        grouped = 0;
      }
    }
    int[] ends = groups.add(digit.buckets()).build().toArray();
    Parallel.tasks(
        ends.length - 1,
        group -> {
          RadixSort sorter = new RadixSort(home, spare);
          for (int b = ends[group]; b < ends[group + 1]; b++) {
            if (starts[b + 1] - starts[b] <= taskSize) {
              sorter.sortBucket(source, starts[b], starts[b + 1], digit, b);
            }
          }
        });
  }
}
