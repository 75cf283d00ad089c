package dev.tartan.array.internal.copy;

/** Transposes a matrix of elements of one size. */
public interface Transposer {
  /** The fewest source rows that a scalar kernel takes. */
  int BAND_ROWS = 8;

  /**
   * Copies element {@code j} of source row {@code i} to element {@code i} of target row {@code j}.
   * Rows are contiguous and start at the given byte offsets. A SIMD kernel needs as many of each as
   * its vectors have lanes.
   */
  void transpose(long source, long[] sourceRows, long target, long[] targetRows);
}
