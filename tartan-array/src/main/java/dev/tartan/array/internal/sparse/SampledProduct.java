package dev.tartan.array.internal.sparse;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.sparse.SparseLoops.Samples;

/**
 * The product of two sparse operands at the entries of a third only, times those entries: a masked
 * product, or the terms of a triangle sum. Each entry is the dot product of two rows.
 *
 * <p>The near row is marked in a table, once for all entries that share it. The far row is walked,
 * or searched if it is much the longer, so the hubs of a skewed graph cost little.
 */
final class SampledProduct {
  /** About how many entries a dot product reads. */
  private static final long COST_PER_SAMPLE = 32;

  private SampledProduct() {}

  /**
   * Multiplies three operands. The caller has a scope open.
   *
   * @param sampler has every label of the other two but those that both have and that are summed
   */
  static Term.Sparse of(Term.Sparse near, Term.Sparse far, Term.Sparse sampler, Algebra algebra) {
    int[] summed = AxisLists.without(near.labels(), sampler.labels());
    int[] nearLabels = AxisLists.without(near.labels(), summed);
    int[] farLabels = AxisLists.without(far.labels(), summed);
    if (lead(sampler, farLabels) > lead(sampler, nearLabels)) {
      return of(far, near, sampler, algebra);
    }
    Rows nearRows = near.rows(nearLabels, summed);
    Rows farRows = far.rows(farLabels, summed);
    Columns columns = new Columns(farRows);
    SparseBlock block = sampler.block();
    int[] nearAxes = sampler.axesOf(nearLabels);
    boolean inOrder = lead(sampler, nearLabels) == nearLabels.length;
    Strided products = Strided.empty(algebra.dtype(), block.entries());
    Strided reached = Strided.zeros(DType.BOOL, block.entries());
    Samples samples =
        new Samples(
            matrix(nearRows, columns.ofEntries(nearRows)),
            nearRows.rowsNamedBy(block.pattern(), nearAxes),
            matrix(farRows, columns.ofEntries()),
            farRows.rowsNamedBy(block.pattern(), sampler.axesOf(farLabels)),
            inOrder ? null : block.pattern().groupBy(nearAxes).order(),
            block.values().address(),
            products.address(),
            reached.address());
    SparseLoops loops = algebra.loops(0, samples.isNarrow());
    Chunks.even(block.entries(), COST_PER_SAMPLE)
        .eachWith(
            () -> Indices.zeros(columns.count() + 1, nearRows.block().entries()),
            (marks, from, to) -> loops.sample(samples, marks, from, to),
            samples,
            nearRows,
            farRows);
    return Term.of(
        block.withValues(products).take(Values.positionsOfNonZeros(reached)), sampler.labels());
  }

  /** How many of the sampler's leading axes carry some labels, so that its entries share rows. */
  private static int lead(Term.Sparse sampler, int[] labels) {
    int leading = 0;
    while (leading < labels.length && AxisLists.indexOf(labels, sampler.labels()[leading]) >= 0) {
      leading++;
    }
    return leading;
  }

  private static Csr matrix(Rows rows, Indices columns) {
    return new Csr(rows.starts(), columns, rows.block().values().address());
  }
}
