package dev.tartan.array;

import dev.tartan.array.internal.Pool;

/**
 * The counters and the cap of this process's off-heap memory, which all its embedded ranks share.
 * Nothing here communicates.
 */
public final class NativeMemory {
  private NativeMemory() {}

  /** Returns the bytes held by arrays, with dropped ones that are not yet collected. */
  public static long liveBytes() {
    return Pool.SHARED.liveBytes();
  }

  /** Returns the bytes of freed arrays that are kept for reuse. */
  public static long idleBytes() {
    return Pool.SHARED.idleBytes();
  }

  /** Returns the highest that {@link #liveBytes} has been since {@link #resetPeak}. */
  public static long peakBytes() {
    return Pool.SHARED.peakBytes();
  }

  /** Starts measuring {@link #peakBytes} anew. */
  public static void resetPeak() {
    Pool.SHARED.resetPeak();
  }

  /**
   * Returns the cap on live and idle bytes together: the property {@code tartan.memory}, such as
   * {@code 4G}, or else 90% of the machine's or container's memory. An array that would pass it is
   * refused with an {@link OutOfNativeMemoryException}.
   */
  public static long limitBytes() {
    return Pool.SHARED.limitBytes();
  }

  /**
   * Frees every dropped array now, with a garbage collection, and returns idle memory to the OS.
   */
  public static void trim() {
    Pool.SHARED.trim();
  }
}
