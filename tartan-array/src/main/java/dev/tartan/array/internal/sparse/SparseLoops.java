package dev.tartan.array.internal.sparse;

/**
 * All arithmetic on sparse operands, for one {@link Algebra}. The implementations are generated.
 */
interface SparseLoops extends RunLoops {
  /**
   * A matrix in CSR form. Whoever makes one keeps the values alive.
   *
   * @param values the address of the entries' values
   */
  record Csr(Indices starts, Indices columns, long values) {
    /** The first entry of a row; the row after the last gives the number of entries. */
    long start(long row) {
      return starts.get(row);
    }

    /** The number of entries in a row; a negative row has none. */
    long length(long row) {
      return row < 0 ? 0 : starts.get(row + 1) - starts.get(row);
    }
  }

  /** {@code out[row] = ⊕ over entries of value ⊗ factor[pick] ⊗ ...}, for runs of length 1. */
  void gather(RowJob job, long fromRow, long toRow);

  /**
   * One row of {@code left} times {@code right}, written to the same row of {@code product}, whose
   * columns are there already.
   *
   * @param left its columns are rows of {@code right}, or negative where that has none
   * @param sums the address of one zero for each column; they are zero again afterwards
   */
  void multiplyRow(Csr left, Csr right, Csr product, long row, long sums);

  /**
   * Stores the dot product of a marked row with a row of {@code walked} as element {@code position}
   * of {@code out}, and returns whether they have a column in common.
   *
   * @param marks for each column, 1 + the marked row's entry in it, or 0
   * @param markedValues the address of the values of the matrix that has the marked row
   */
  boolean dotMarked(
      Indices marks, long markedValues, Csr walked, long row, long out, long position);
}
