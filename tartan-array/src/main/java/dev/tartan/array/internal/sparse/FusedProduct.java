package dev.tartan.array.internal.sparse;

import dev.tartan.array.internal.MemoryScope;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.reduce.ReproducibleSum;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One sparse operand times any number of dense ones, in time that is its entries times the extents
 * of the labels that it lacks: matrix times vector or matrix, MTTKRP and SDDMM are all this.
 *
 * <p>The sparse operand's labels that the output keeps are the row, so threads never share a
 * result. The longest group of free labels is the run that kernels vectorise over; the other groups
 * are outer loops. The result is laid out as [outer loops, row, run].
 */
final class FusedProduct {
  /**
   * A dense operand laid out as [its outer loops, its sparse labels, the run if it has it].
   *
   * @param number its place among the dense operands
   */
  private record Factor(int number, Strided array, Indices picks) {}

  private final Algebra algebra;
  private final int[] output;
  private final int[] rowLabels;
  private final SparseBlock block;
  private final List<FreeLabels> outerLoops;
  private final FreeLabels run;
  private final List<Factor> runFactors = new ArrayList<>();
  private final List<Factor> scalarFactors = new ArrayList<>();

  /** Lays the operands out. The caller has a scope open, to free the copies. */
  FusedProduct(Term.Sparse sparse, List<Term.Dense> dense, int[] output, Algebra algebra) {
    this.algebra = algebra;
    this.output = output;
    this.rowLabels = AxisLists.common(sparse.labels(), output);
    int[] labels = AxisLists.union(rowLabels, sparse.labels());
    this.block = sparse.ordered(labels);
    this.outerLoops = FreeLabels.of(sparse, dense, output);
    this.run = outerLoops.isEmpty() ? FreeLabels.NONE : outerLoops.removeLast();
    int[] outerLabels = {};
    for (FreeLabels loop : outerLoops) {
      outerLabels = AxisLists.union(outerLabels, loop.labels());
    }
    for (int d = 0; d < dense.size(); d++) {
      Term.Dense term = dense.get(d);
      int[] picked = AxisLists.common(term.labels(), labels);
      int[] layout =
          AxisLists.common(AxisLists.union(outerLabels, picked, run.labels()), term.labels());
      Strided array = algebra.convert(term.ordered(layout));
      Factor factor =
          new Factor(d, array, block.pattern().linear(AxisLists.positions(labels, picked)));
      (run.carriers().get(d) ? runFactors : scalarFactors).add(factor);
    }
  }

  /** The result as a view of a new array, with its axes in the output's order. */
  Strided toDense() {
    long[] rowShape = AxisLists.extents(block.shape(), AxisLists.range(0, rowLabels.length));
    if (run.size() == 1 && outerLoops.isEmpty() && !Rows.affordable(rowShape, block.entries())) {
      // Most rows are empty, and filling them is quicker than looping over them.
      return Term.of(toSparse().block().toDense(algebra.zero()), resultLabels()).ordered(output);
    }
    Strided result = Strided.empty(algebra.dtype(), resultShape(rowShape));
    if (result.size() > 0) {
      compute(block.pattern().rowStarts(rowLabels.length), AxisLists.product(rowShape), result);
    }
    return Term.of(result, resultLabels()).ordered(output);
  }

  /** The result on the rows that have entries, with its axes in any order. */
  Term.Sparse toSparse() {
    SparseBlock reaching = steps() == 0 ? block.take(Indices.empty(0, 0)) : block;
    Grouping rows = reaching.pattern().groupBy(AxisLists.range(0, rowLabels.length));
    long count = rows.keys().count();
    Strided values = block.values();
    boolean copies = rows.bounds() == null && runFactors.isEmpty() && scalarFactors.isEmpty();
    // A sum starts from zero and a copy does not, which shows in the sign of a zero.
    if (!copies || ReproducibleSum.isEnabled()) {
      values = Strided.empty(algebra.dtype(), AxisLists.product(resultShape(count)));
      compute(rows.bounds(), count, values);
    }
    Pattern pattern = Patterns.surround(outerShape(), rows.keys(), keptShape(run));
    return Term.of(new SparseBlock(pattern, values), resultLabels());
  }

  private int[] resultLabels() {
    int[] labels = {};
    for (FreeLabels loop : outerLoops) {
      labels = AxisLists.union(labels, loop.labels());
    }
    return AxisLists.common(AxisLists.union(labels, rowLabels, run.labels()), output);
  }

  private long[] resultShape(long... rowShape) {
    return AxisLists.join(AxisLists.join(outerShape(), rowShape), keptShape(run));
  }

  private long[] outerShape() {
    long[] shape = {};
    for (FreeLabels loop : outerLoops) {
      shape = AxisLists.join(shape, keptShape(loop));
    }
    return shape;
  }

  private static long[] keptShape(FreeLabels loop) {
    return loop.inOutput() ? loop.extents() : new long[0];
  }

  private void compute(@Nullable Indices starts, long rows, Strided result) {
    long steps = steps();
    if (steps == 0 || block.entries() == 0) {
      result.copyFrom(algebra.zero().toArray());
      return;
    }
    Chunks pieces = Chunks.even(block.entries(), run.size());
    if (rows == 1 && result.size() == 1 && pieces.count() > 1 && !ReproducibleSum.isEnabled()) {
      // A single sum is cut into pieces, so that all threads have work.
      Strided partial = Strided.empty(algebra.dtype(), pieces.count());
      compute(pieces.bounds(), pieces.count(), partial);
      Indices whole = Indices.compute(2, partial.size(), i -> i * partial.size());
      Scalar.of(RowSums.of(algebra, whole, partial)).store(result.address(), 0);
      return;
    }
    for (long step = 0; step < steps; step++) {
      try (MemoryScope _ = MemoryScope.open()) {
        computeStep(position(step), starts, rows, result);
      } finally {
        Reference.reachabilityFence(this);
      }
    }
  }

  /** The steps of the outer loops together; none if any free label has no indices. */
  private long steps() {
    long steps = Math.min(1, run.size());
    for (FreeLabels loop : outerLoops) {
      steps = AxisLists.product(steps, loop.size());
    }
    return steps;
  }

  /** Where each outer loop stands at a step. */
  private long[] position(long step) {
    long[] position = new long[outerLoops.size()];
    long rest = step;
    for (int loop = position.length - 1; loop >= 0; loop--) {
      position[loop] = rest % outerLoops.get(loop).size();
      rest /= outerLoops.get(loop).size();
    }
    return position;
  }

  private void computeStep(long[] position, @Nullable Indices starts, long rows, Strided result) {
    boolean accumulate = false;
    for (int loop = 0; loop < position.length; loop++) {
      accumulate |= !outerLoops.get(loop).inOutput() && position[loop] > 0;
    }
    long out = slab(result, position, loop -> loop.inOutput());
    long values = block.values().address();
    if (runFactors.isEmpty()) {
      gather(job(starts, values, scalarFactors, position, 1, out, accumulate), rows);
      return;
    }
    Strided scaled = block.values();
    if (!scalarFactors.isEmpty()) {
      scaled = Strided.empty(algebra.dtype(), block.entries());
      gather(job(null, values, scalarFactors, position, 1, scaled.address(), false), scaled.size());
    }
    try {
      alongRuns(
          job(starts, scaled.address(), runFactors, position, run.size(), out, accumulate), rows);
    } finally {
      Reference.reachabilityFence(scaled);
    }
  }

  private void alongRuns(RowJob job, long rows) {
    if (run.size() == 1) {
      gather(job, rows);
    } else {
      RunLoops loops = algebra.runLoops(job, rows, run.inOutput());
      job.chunks(rows)
          .each(
              run.inOutput()
                  ? (from, to) -> loops.spread(job, from, to)
                  : (from, to) -> loops.dot(job, from, to));
    }
  }

  private void gather(RowJob job, long rows) {
    SparseLoops loops = algebra.loops(job);
    job.chunks(rows).each((from, to) -> loops.gather(job, from, to));
  }

  private RowJob job(
      @Nullable Indices starts,
      long values,
      List<Factor> factors,
      long[] position,
      long length,
      long out,
      boolean accumulate) {
    long[] addresses = new long[factors.size()];
    Indices[] picks = new Indices[factors.size()];
    for (int f = 0; f < addresses.length; f++) {
      Factor factor = factors.get(f);
      addresses[f] = slab(factor.array(), position, loop -> loop.carriers().get(factor.number()));
      picks[f] = factor.picks();
    }
    return new RowJob(starts, values, addresses, picks, length, out, accumulate);
  }

  /** The address of the part of an array that a position of its own outer loops selects. */
  private long slab(Strided array, long[] position, Predicate<FreeLabels> has) {
    long slab = 0;
    long slabSize = array.size();
    for (int loop = 0; loop < position.length; loop++) {
      if (has.test(outerLoops.get(loop))) {
        slab = slab * outerLoops.get(loop).size() + position[loop];
        slabSize /= outerLoops.get(loop).size();
      }
    }
    return array.address() + slab * slabSize * array.dtype().byteSize();
  }
}
