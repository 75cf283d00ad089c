package dev.tartan.array.internal.sparse;

import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.reduce.ReproducibleSum;

/** Combines the values of each row of entries. */
final class RowSums {
  private RowSums() {}

  /** One value for each row. */
  static Strided of(Algebra algebra, Indices starts, Strided values) {
    long rows = starts.size() - 1;
    Chunks pieces = Chunks.even(values.size());
    // A single long row is cut into pieces, so that all threads have work.
    if (rows == 1 && pieces.count() > 1 && !ReproducibleSum.isEnabled()) {
      Strided partial = sum(algebra, pieces.bounds(), values);
      return sum(algebra, Indices.compute(2, pieces.count(), i -> i * pieces.count()), partial);
    }
    return sum(algebra, starts, values);
  }

  private static Strided sum(Algebra algebra, Indices starts, Strided values) {
    long rows = starts.size() - 1;
    Strided sums = Strided.empty(values.dtype(), rows);
    RowJob job =
        new RowJob(starts, values.address(), new long[0], new Indices[0], 1, sums.address(), false);
    SparseLoops loops = algebra.loops(job);
    job.chunks(rows).each((from, to) -> loops.gather(job, from, to), values);
    return sums;
  }
}
