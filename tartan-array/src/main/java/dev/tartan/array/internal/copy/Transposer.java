package dev.tartan.array.internal.copy;

/** Transposes a matrix, square by square, in vector registers. */
public interface Transposer {
  /**
   * Copies element {@code j} of source row {@code i} to element {@code i} of target row {@code j}.
   * Rows are contiguous and start at the given byte offsets; each side has a square's worth or
   * more.
   */
  void transpose(long source, long[] sourceRows, long target, long[] targetRows);
}
