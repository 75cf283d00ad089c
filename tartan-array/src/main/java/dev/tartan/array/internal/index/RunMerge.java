package dev.tartan.array.internal.index;

import dev.tartan.array.internal.Parallel;
import dev.tartan.array.internal.Raw;

/** A stable, threaded merge of sorted runs that lie end to end. */
final class RunMerge {
  private static final long GRAIN = 1 << 16;

  private RunMerge() {}

  /**
   * Merges neighbouring runs level by level, back and forth between the two arrays.
   *
   * @param cuts where each run starts, then where the last one ends
   * @return whether the result lies in {@code second}
   */
  static boolean merge(Entries first, Entries second, long[] cuts) {
    int runs = cuts.length - 1;
    boolean swapped = false;
    for (int width = 1; width < runs; width *= 2) {
      Entries source = swapped ? second : first;
      Entries target = swapped ? first : second;
      for (int run = 0; run < runs; run += 2 * width) {
        long start = cuts[run];
        long middle = cuts[Math.min(runs, run + width)];
        long end = cuts[Math.min(runs, run + 2 * width)];
        mergePair(source.from(start), middle - start, end - start, target.from(start));
      }
      swapped = !swapped;
    }
    return swapped;
  }

  private static void mergePair(Entries source, long middle, long end, Entries target) {
    Parallel.ranges(
        end,
        GRAIN,
        (from, to) -> {
          long left = takenFromLeft(source, middle, end, from);
          long leftEnd = takenFromLeft(source, middle, end, to);
          long right = middle + from - left;
          mergePart(source, left, leftEnd, right, middle + to - leftEnd, target.from(from));
        });
  }

  /** Returns how many of the first {@code count} merged entries come from the left run. */
  private static long takenFromLeft(Entries source, long middle, long end, long count) {
    long low = Math.max(0, count - (end - middle));
    long high = Math.min(count, middle);
    while (low < high) {
      long left = (low + high) >>> 1;
      if (source.key(left) <= source.key(middle + count - left - 1)) {
        low = left + 1;
      } else {
        high = left;
      }
    }
    return low;
  }

  /** Chooses by arithmetic: on random keys a branch would be mispredicted half of the time. */
  private static void mergePart(
      Entries source,
      long leftStart,
      long leftEnd,
      long rightStart,
      long rightEnd,
      Entries target) {
    long left = leftStart;
    long right = rightStart;
    long out = 0;
    for (; left < leftEnd && right < rightEnd; out++) {
      long a = source.key(left);
      long b = source.key(right);
      long fromRight = isLess(b, a);
      Raw.setLong(target.keys() + out * Long.BYTES, a ^ ((a ^ b) & -fromRight));
      if (source.tagged()) {
        long chosen = left ^ ((left ^ right) & -fromRight);
        Raw.setLong(target.tags() + out * Long.BYTES, source.tag(chosen));
      }
      left += fromRight ^ 1;
      right += fromRight;
    }
    source.copyTo(target, left, out, leftEnd - left);
    source.copyTo(target, right, out, rightEnd - right);
  }

  /** Returns 1 if {@code a < b}, else 0. */
  static long isLess(long a, long b) {
    long difference = a - b;
    return (difference ^ ((a ^ b) & (difference ^ a))) >>> 63;
  }
}
