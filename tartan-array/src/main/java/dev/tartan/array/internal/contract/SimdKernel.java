package dev.tartan.array.internal.contract;

/** The innermost loops of one built-in semiring over one element type, in the Vector API. */
public interface SimdKernel {
  /**
   * Multiplies {@link Registers#TILE_ROWS} columns of one panel by one vector of columns of
   * another. The rows of the result go to {@code c0} plus {@code rows[i]} and the offsets after it.
   */
  void tile1(TileSteps steps, long a, long b, long[] rows, int i, long c0);

  /** As {@link #tile1}, two vectors wide, each with its own place in the output. */
  void tile2(TileSteps steps, long a, long b, long[] rows, int i, long c0, long c1);

  /**
   * Writes or adds contiguous columns of a tile to the output, whose rows start at the offsets
   * {@code rows[from]} to {@code rows[to - 1]}.
   */
  void store(long tile, long c, long[] rows, int from, int to, int columns, boolean add);

  /**
   * Contracts a box with one more summed axis, of {@code run} elements: a vector or more,
   * contiguous in {@code a}, and in {@code b} too if it moves there.
   */
  default void dots(
      long a, long b, long c, OffsetTables box, int run, boolean bMoves, boolean add) {
    throw new UnsupportedOperationException();
  }

  /** As {@link #dots}, but the extra axis is one of the output, where it is contiguous. */
  default void axpys(
      long a, long b, long c, OffsetTables box, int run, boolean bMoves, boolean add) {
    throw new UnsupportedOperationException();
  }
}
