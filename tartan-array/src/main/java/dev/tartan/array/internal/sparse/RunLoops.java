package dev.tartan.array.internal.sparse;

/** The loops in which each entry of a sparse operand meets a contiguous run of each dense one. */
public interface RunLoops {
  /** {@code out[row, r] = ⊕ over entries of value ⊗ factor[pick, r] ⊗ ...}, for a range of rows. */
  void spread(RowJob job, long fromRow, long toRow);

  /** {@code out[row] = ⊕ over entries and r of value ⊗ factor[pick, r] ⊗ ...}. */
  void dot(RowJob job, long fromRow, long toRow);
}
