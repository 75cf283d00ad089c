package dev.tartan.array.internal.sparse;

import dev.tartan.array.internal.sparse.Chunks.Body;
import java.util.Arrays;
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
  ShiftedRows(Csr left, Csr right, SparseLoops loops) {
    boolean repays = left.columns().size() >= right.starts().size() && isOftenShifted(left, loops);
    shifted = repays ? marks(left, marks(right, null, loops), loops) : null;
  }

  private static Indices marks(Csr matrix, @Nullable Indices picked, SparseLoops loops) {
    Indices marks = Indices.empty(matrix.starts().size() - 1, 1);
    Chunks.ofRows(matrix.starts(), 1)
        .each(
            (from, to) -> loops.markShifted(matrix, picked, marks, from, to),
            Arrays.asList(matrix, picked, marks));
    return marks;
  }

  private static boolean isOftenShifted(Csr matrix, SparseLoops loops) {
    long rows = matrix.starts().size() - 1;
    if (rows < SAMPLES) {
      return false;
    }
    Indices marks = Indices.empty(rows, 1);
    long found = 0;
    for (long i = 0, spacing = rows / SAMPLES; i < SAMPLES; i++) {
      long row = i * spacing + i % spacing;
      loops.markShifted(matrix, null, marks, row, row + 1);
      found += marks.get(row);
    }
    marks.array().release();
    return found > SAMPLES / 4;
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
