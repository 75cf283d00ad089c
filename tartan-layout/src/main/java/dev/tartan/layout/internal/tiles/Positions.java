package dev.tartan.layout.internal.tiles;

import java.util.Arrays;

/** Ascending places along one axis of an array, held as runs. */
public final class Positions {
  private long[] runs = new long[2];
  private int used;
  private long count;

  Positions() {}

  public static Positions range(long start, long count) {
    Positions range = new Positions();
    range.append(start, count);
    return range;
  }

  void append(long start, long length) {
    if (used > 0 && runs[used - 1] == start) {
      runs[used - 1] += length;
    } else {
      runs = used == runs.length ? Arrays.copyOf(runs, 2 * used) : runs;
      runs[used++] = start;
      runs[used++] = start + length;
    }
    count += length;
  }

  public long count() {
    return count;
  }

  public long first() {
    return runs[0];
  }

  /** Returns whether the places are consecutive. */
  public boolean isRange() {
    return used <= 2;
  }

  public long[] toArray() {
    long[] all = new long[Math.toIntExact(count)];
    for (int run = 0, next = 0; run < used; run += 2) {
      for (long place = runs[run]; place < runs[run + 1]; place++) {
        all[next++] = place;
      }
    }
    return all;
  }
}
