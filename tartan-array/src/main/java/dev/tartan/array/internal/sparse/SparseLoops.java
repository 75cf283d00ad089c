package dev.tartan.array.internal.sparse;

import org.jspecify.annotations.Nullable;

/**
 * All arithmetic on sparse operands, for one {@link Algebra}. The implementations are generated.
 */
interface SparseLoops extends RunLoops {
  /**
   * Dot products of rows of two matrices, one for each sample.
   *
   * @param nearRows for each sample, its row of {@code near}, or a negative number for none
   * @param farRows likewise
   * @param order the samples, with those of one near row together; null if they are so already
   * @param values the address of the samples' own values, by which the dot products are multiplied
   * @param out the address of a result for each sample, written only where {@code reached} is
   * @param reached the address of a byte for each sample, set where its rows share a column
   */
  record Samples(
      Csr near,
      Indices nearRows,
      Csr far,
      Indices farRows,
      @Nullable Indices order,
      long values,
      long out,
      long reached) {

    boolean isNarrow() {
      return near.isNarrow() && far.isNarrow() && nearRows.isNarrow() && farRows.isNarrow();
    }

    /** The sample that has a position in the order. */
    long at(long position) {
      return order == null ? position : order.get(position);
    }
  }

  /** {@code out[row] = ⊕ over entries of value ⊗ factor[pick] ⊗ ...}, for runs of length 1. */
  void gather(RowJob job, long fromRow, long toRow);

  /**
   * Counts the entries in rows of {@code left} times {@code right}, and writes each row's number
   * after that row's place in {@code counts}. A thread takes its rows in ascending order.
   *
   * @param left its columns are rows of {@code right}, or negative where that has none
   * @param stamps for each column, 1 + the last row that reached it, or 0
   */
  void countRows(Csr left, Csr right, Indices stamps, Indices counts, long fromRow, long toRow);

  /** Writes the columns and values of those rows to {@code product}, whose starts are there. */
  void multiplyRows(
      Csr left, Csr right, Csr product, RowWorkspace workspace, long fromRow, long toRow);

  /** The same for a run of {@link ShiftedRows}, after the row before it. */
  void multiplyShifted(
      Csr left, Csr right, Csr product, RowWorkspace workspace, long fromRow, long toRow);

  /**
   * Writes 1 for each row whose columns are those of the row before plus one, and 0 for the others.
   *
   * @param picked if given, such marks that each of the row's columns must have too
   */
  void markShifted(Csr matrix, @Nullable Indices picked, Indices marks, long fromRow, long toRow);

  /**
   * Computes the samples at a range of positions in their order.
   *
   * @param marks for each column, 1 + some entry of the near matrix in it, or 0
   */
  void sample(Samples samples, Indices marks, long from, long to);
}
