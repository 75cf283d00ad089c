package dev.tartan.layout;

/**
 * The global indices that one rank holds along one axis: evenly spaced runs of consecutive indices,
 * in ascending order, of which only the last may be short. No method is collective.
 *
 * <p>A whole axis or a block is a single run, {@code first} to {@code first + size}.
 *
 * @param first the smallest index; with no indices, where they would begin
 * @param size the number of indices, which is the shard's extent along the axis
 * @param runLength the length of a full run, at least 1
 * @param period the distance between the starts of two consecutive runs
 */
public record IndexRuns(long first, long size, long runLength, long period) {
  /** Checks that the runs ascend and do not overlap. */
  public IndexRuns {
    if (first < 0 || size < 0 || runLength < 1 || period < runLength) {
      throw new IllegalArgumentException(
          "no such runs: first %d, size %d, run length %d, period %d"
              .formatted(first, size, runLength, period));
    }
  }

  /** Returns the single run from {@code start} up to, but not including, {@code end}. */
  public static IndexRuns range(long start, long end) {
    long length = Math.max(1, end - start);
    return new IndexRuns(start, end - start, length, length);
  }

  /** Returns whether the indices are consecutive. */
  public boolean isContiguous() {
    return size <= runLength || runLength == period;
  }

  /** Returns the global index at a local index. */
  public long global(long local) {
    return local < runLength
        ? first + local
        : first + local / runLength * period + local % runLength;
  }

  /** Returns how many of the indices are smaller than {@code global}: if held, its local index. */
  public long countBelow(long global) {
    long distance = global - first;
    if (distance <= runLength) {
      return Math.clamp(distance, 0, size);
    }
    return Math.min(size, distance / period * runLength + Math.min(runLength, distance % period));
  }

  /** Returns whether {@code global} is one of the indices. */
  public boolean contains(long global) {
    long local = countBelow(global);
    return local < size && global(local) == global;
  }
}
