package dev.tartan.array.internal.elementwise;

/**
 * A leaf loop that combines the elements of each of some contiguous rows. It cuts a row into lines,
 * combines the lines lane by lane, then neighbouring lanes pairwise, and then what is left over. So
 * the result does not depend on the width of the machine's vectors, or on whether it has any.
 */
public interface RowFold {
  /** The bytes in a line. */
  int LINE = 64;

  /**
   * Stores, side by side, the results of {@code count} rows that start {@code step} bytes apart.
   */
  void run(long out, long rows, long step, int count, int n);
}
