package dev.tartan.array.internal.fuse;

/** The SIMD loop of a stage, as a class of its own. */
interface EmittedLoop {
  long DONE = -1;

  /**
   * Computes a tile from some row and column on. The last vector of a row overlaps the one before,
   * so there must be at least as many columns as lanes.
   *
   * @param slots for each slot, where {@code words} holds its address and then its step to the next
   *     row
   * @param lanes the lanes in a vector; as a variable, it keeps the JIT from unrolling the loop
   * @param needed the loop stops at a vector with fewer lanes inside the ranges of all its formulas
   * @return {@link #DONE}, or where it stopped: the row in the high half and the column in the low
   */
  long run(
      long[] words, int[] slots, int row, int rows, int column, int columns, int lanes, int needed);
}
