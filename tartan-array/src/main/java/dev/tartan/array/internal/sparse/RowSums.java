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

  /** {@code values[i] ⊗ factor[picks[i]]} for each i: the sums of rows of one entry each. */
  static Strided products(Algebra algebra, Strided values, Strided factor, Indices picks) {
    Strided products = Strided.empty(values.dtype(), values.size());
    SparseLoops loops = algebra.loops(1);
    long[] factors = {factor.address()};
    RowJob job =
        new RowJob(
            null, values.address(), factors, new Indices[] {picks}, 1, products.address(), false);
    Chunks.each(values.size(), (from, to) -> loops.gather(job, from, to), values, factor);
    return products;
  }

  private static Strided sum(Algebra algebra, Indices starts, Strided values) {
    long rows = starts.size() - 1;
    Strided sums = Strided.empty(values.dtype(), rows);
    SparseLoops loops = algebra.loops(0);
    RowJob job =
        new RowJob(starts, values.address(), new long[0], new Indices[0], 1, sums.address(), false);
    job.chunks(rows).each((from, to) -> loops.gather(job, from, to), values);
    return sums;
  }
}
