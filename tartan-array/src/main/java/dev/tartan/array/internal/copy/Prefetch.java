package dev.tartan.array.internal.copy;

import dev.tartan.array.internal.Raw;

/**
 * Stands in for the prefetch instruction that Java lacks. A loop of nothing but loads has dozens of
 * cache misses under way at once, where one that also computes waits for a few at a time.
 */
public final class Prefetch {
  static final int LINE_BYTES = 64;

  /** The hardware does not prefetch shorter rows in time. */
  static final long SHORTEST_STREAM_BYTES = 1024;

  private static final long[] ONE_ROW = {0};

  /** Keeps the JIT from dropping the loads. */
  @SuppressWarnings("unused")
  private static long sink;

  private Prefetch() {}

  /** Brings into cache the {@code bytes} bytes at {@code origin}. */
  public static void range(long origin, long bytes) {
    rows(origin, ONE_ROW, bytes);
  }

  /** Brings into cache the {@code bytes} bytes at each of the offsets from {@code origin}. */
  public static void rows(long origin, long[] offsets, long bytes) {
    long sum = 0;
    for (long offset : offsets) {
      long address = origin + offset;
      long last = address + bytes - 1;
      for (; address <= last; address = (address | (LINE_BYTES - 1)) + 1) {
        sum += Raw.getByte(address & Raw.ADDRESS);
      }
    }
    use(sum);
  }

  /**
   * The same from {@code origin} to {@code last} bytes on, up to two lines, in evenly spaced rows.
   */
  public static void columns(long origin, long last, long step, int rows) {
    long sum = 0;
    for (long at = origin, end = origin + rows * step; at != end; at += step) {
      sum += Raw.getByte(at & Raw.ADDRESS);
      sum += Raw.getByte((at + last / 2) & Raw.ADDRESS) + Raw.getByte((at + last) & Raw.ADDRESS);
    }
    use(sum);
  }

  private static void use(long sum) {
    // A store on every call would make threads fight over the line.
    if (sum == Long.MIN_VALUE) {
      sink = sum;
    }
  }
}
