package dev.tartan.array.internal.sparse;

import dev.tartan.array.internal.sparse.Chunks.Body;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a sparse product whose terms are those of the row before, each moved one step down
 * its diagonal. Products of stencils and banded matrices have long runs of them, which need no
 * search for their columns.
 */
final class ShiftedRows {
  /** Setting up a run costs about as much as two rows done singly. */
  private static final long SHORTEST_RUN = 4;

  /** A run of at most this many rows stays in cache while its terms are added. */
  private static final long LONGEST_RUN = 64;

  private static final int SAMPLES = 61;

  /** 1 for each such row, or null if a sample found few. */
  private final @Nullable Indices shifted;

  /** The left matrix's columns are rows of the right one, or negative where that has none. */
  ShiftedRows(Csr left, Csr right) {
    long rightRows = right.starts().size() - 1;
    if (left.columns().size() < rightRows || !oftenFollows(left)) {
      shifted = null;
      return;
    }
    Indices follows = Indices.compute(rightRows, 1, row -> follows(right, row) ? 1 : 0);
    shifted =
        Indices.compute(
            left.starts().size() - 1,
            1,
            row -> follows(left, row) ? allPicked(left, row, follows) : 0);
  }

  private static boolean oftenFollows(Csr matrix) {
    long rows = matrix.starts().size() - 1;
    int found = 0;
    for (int i = 0; i < SAMPLES && rows >= SAMPLES; i++) {
      found += follows(matrix, rows / SAMPLES * i + i % (rows / SAMPLES)) ? 1 : 0;
    }
    return found > SAMPLES / 4;
  }

  private static boolean follows(Csr matrix, long row) {
    long length = matrix.length(row);
    if (row == 0 || length != matrix.length(row - 1)) {
      return false;
    }
    Indices columns = matrix.columns();
    for (long at = matrix.start(row), end = at + length; at < end; at += Step.one) {
      long before = columns.get(at - length);
      if (before < 0 || columns.get(at) != before + 1) {
        return false;
      }
    }
    return true;
  }

  private static long allPicked(Csr left, long row, Indices flags) {
    long all = 1;
    for (long at = left.start(row), end = left.start(row + 1); at < end; at += Step.one) {
      all &= flags.get(left.columns().get(at));
    }
    return all;
  }

  /** Covers a range in order. A run of shifted rows never starts it. */
  void cover(long from, long to, Body ordinary, Body run) {
    long done = from;
    for (long row = from + 1; shifted != null && row < to; ) {
      long end = row;
      while (end < Math.min(to, row + LONGEST_RUN) && shifted.get(end) != 0) {
        end++;
      }
      if (end - row >= SHORTEST_RUN) {
        ordinary.run(done, row);
        run.run(row, end);
        done = end;
      }
      row = Math.max(end, row + 1);
    }
    ordinary.run(done, to);
  }
}
