package dev.tartan.array.internal.sparse;

/**
 * A block seen as a CSR matrix whose row is its leading axes. Where most rows would be empty, only
 * the occupied ones are numbered, so that memory follows the entries.
 */
final class Rows {
  /** Row pointers or accumulators may take this many slots for each entry. */
  private static final long SLOTS_PER_ENTRY = 4;

  private static final long FREE_SLOTS = 1 << 12;

  private final SparseBlock block;
  private final int[] axes;
  private final boolean numberedDirectly;

  /** Sees the block with {@code rowAxes} first and {@code columnAxes} after them. */
  Rows(SparseBlock block, int[] rowAxes, int[] columnAxes) {
    this.block = block.transposed(AxisLists.union(rowAxes, columnAxes));
    this.axes = AxisLists.range(0, rowAxes.length);
    this.numberedDirectly = affordable(AxisLists.extents(block.shape(), rowAxes), block.entries());
  }

  /** Whether an array with a slot for every index of a shape is small beside some entries. */
  static boolean affordable(long[] shape, long entries) {
    return AxisLists.product(shape) <= SLOTS_PER_ENTRY * entries + FREE_SLOTS;
  }

  /** The block, with its entries in order of rows. */
  SparseBlock block() {
    return block;
  }

  /** The matrix of only the entries at ascending positions. */
  Rows take(Indices positions) {
    return new Rows(block.take(positions), axes, columnAxes());
  }

  /** The axes of {@link #block()} that make up the column. */
  int[] columnAxes() {
    return AxisLists.range(axes.length, block.ndim());
  }

  /** Where each numbered row starts, and then the number of entries. */
  Indices starts() {
    Pattern pattern = block.pattern();
    return numberedDirectly ? pattern.rowStarts(axes.length) : pattern.groupBy(axes).starts();
  }

  /** For each entry of a pattern, the row that some of its axes name; negative if there is none. */
  Indices rowsNamedBy(Pattern other, int[] otherAxes) {
    return numberedDirectly
        ? other.linear(otherAxes)
        : block.pattern().groupBy(axes).keys().find(other.tuples().select(otherAxes));
  }
}
