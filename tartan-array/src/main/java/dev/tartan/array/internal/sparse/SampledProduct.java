package dev.tartan.array.internal.sparse;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Raw;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.sparse.SparseLoops.Csr;
import java.lang.ref.Reference;
import java.util.List;

/**
 * The product of two sparse operands at the entries of a third only, times those entries: a masked
 * product, or the terms of a triangle sum. Each entry is the dot product of two rows.
 *
 * <p>The longer row is marked in a table, once for all entries that share it, and the shorter is
 * walked. The cost is the sum of the shorter lengths, so the hubs of a skewed graph cost little.
 */
final class SampledProduct {
  /** A row this much longer than its partner is worth sorting the entry over to its side. */
  private static final long LOPSIDED = 32;

  /** One operand, and the row of it that each sampled entry needs; negative if it is empty. */
  private record Side(Csr matrix, Indices rowOfSample) {
    long length(long sample) {
      return matrix.length(rowOfSample.get(sample));
    }
  }

  private final SparseLoops loops;
  private final long columns;
  private final Strided dots;
  private final Strided reached;
  private final long dotsAddress;
  private final long reachedAddress;

  private SampledProduct(Algebra algebra, long columns, long samples) {
    this.loops = algebra.loops(0);
    this.columns = columns;
    this.dots = Strided.empty(algebra.dtype(), samples);
    this.reached = Strided.zeros(DType.BOOL, samples);
    this.dotsAddress = dots.address();
    this.reachedAddress = reached.address();
  }

  /**
   * Multiplies three operands. The caller has a scope open.
   *
   * @param sampler has every label of the other two but those that both have and that are summed
   */
  static Term.Sparse of(
      Term.Sparse first, Term.Sparse second, Term.Sparse sampler, Algebra algebra) {
    int[] summed = AxisLists.without(first.labels(), sampler.labels());
    int[] firstLabels = AxisLists.without(first.labels(), summed);
    int[] secondLabels = AxisLists.without(second.labels(), summed);
    if (lead(sampler, secondLabels) > lead(sampler, firstLabels)) {
      return of(second, first, sampler, algebra);
    }
    Rows firstRows = first.rows(firstLabels, summed);
    Rows secondRows = second.rows(secondLabels, summed);
    Columns columns = new Columns(firstRows);
    Side near = side(firstRows, columns.ofEntries(), sampler, firstLabels);
    Side far = side(secondRows, columns.ofEntries(secondRows), sampler, secondLabels);
    SparseBlock samples = sampler.block();
    SampledProduct product = new SampledProduct(algebra, columns.count(), samples.entries());
    try {
      product.compute(near, far, lead(sampler, firstLabels) == firstLabels.length);
    } finally {
      Reference.reachabilityFence(firstRows);
      Reference.reachabilityFence(secondRows);
    }
    Indices hits = Values.positionsOfNonZeros(product.reached);
    SparseBlock dots = samples.withValues(product.dots).take(hits);
    Strided values = RowSums.products(algebra, dots.values(), samples.values(), hits);
    return Term.of(dots.withValues(values), sampler.labels());
  }

  /** How many of the sampler's leading axes carry some labels, so that its entries share rows. */
  private static int lead(Term.Sparse sampler, int[] labels) {
    int leading = 0;
    while (leading < labels.length && AxisLists.indexOf(labels, sampler.labels()[leading]) >= 0) {
      leading++;
    }
    return leading;
  }

  private static Side side(Rows rows, Indices columns, Term.Sparse sampler, int[] rowLabels) {
    return new Side(
        new Csr(rows.starts(), columns, rows.block().values().address()),
        rows.rowsNamedBy(sampler.block().pattern(), sampler.axesOf(rowLabels)));
  }

  private void compute(Side near, Side far, boolean inOrderOfNearRows) {
    long samples = dots.size();
    Indices nearLonger =
        Indices.where(
            samples, s -> far.length(s) > 0 && !isLopsided(near, far, s) && near.length(s) > 0);
    Indices farLonger = Indices.where(samples, s -> isLopsided(near, far, s) && near.length(s) > 0);
    walk(near, far, inOrderOfNearRows ? nearLonger : byRow(near, nearLonger));
    walk(far, near, byRow(far, farLonger));
  }

  private static boolean isLopsided(Side near, Side far, long sample) {
    return far.length(sample) > near.length(sample) + LOPSIDED;
  }

  private static Indices byRow(Side side, Indices samples) {
    long[] rows = {side.matrix().starts().size()};
    Tuples keys = new Tuples(rows, List.of(side.rowOfSample().take(samples)), samples.size());
    Indices order = TupleSort.sort(keys).order();
    return order == null ? samples : samples.take(order);
  }

  private void walk(Side marked, Side walked, Indices samples) {
    Chunks chunks = Chunks.even(samples.size(), LOPSIDED);
    long entries = marked.matrix().columns().size();
    chunks.eachWith(
        () -> Indices.zeros(samples.size() == 0 ? 0 : columns + 1, entries),
        (marks, from, to) -> {
          long markedRow = -1;
          for (long i = from; i < to; i++) {
            long sample = samples.get(i);
            long row = marked.rowOfSample().get(sample);
            if (row != markedRow) {
              mark(marks, marked.matrix(), markedRow, 0);
              mark(marks, marked.matrix(), row, 1);
              markedRow = row;
            }
            long other = walked.rowOfSample().get(sample);
            boolean hit =
                loops.dotMarked(
                    marks, marked.matrix().values(), walked.matrix(), other, dotsAddress, sample);
            Raw.setByte(reachedAddress + sample, (byte) (hit ? 1 : 0));
          }
          mark(marks, marked.matrix(), markedRow, 0);
        });
  }

  /** Sets a row's marks if {@code on} is 1, and clears them if it is 0. */
  private static void mark(Indices marks, Csr matrix, long row, long on) {
    if (row >= 0) {
      for (long p = matrix.start(row), end = matrix.start(row + 1); p < end; p += Step.one) {
        marks.set(matrix.columns().get(p), on * (p + 1));
      }
    }
  }
}
