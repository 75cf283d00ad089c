package dev.tartan.internal.exec.contract;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.Parallel;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.elementwise.Expression;
import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.array.internal.reduce.Reducer;
import dev.tartan.array.internal.sparse.AxisLists;
import dev.tartan.array.internal.sparse.Term;
import dev.tartan.internal.exec.dense.RankPeers;
import dev.tartan.layout.Distribution;
import dev.tartan.plan.internal.mapping.Mapping;
import dev.tartan.plan.internal.mapping.Segments;
import dev.tartan.plan.internal.program.Step;
import java.util.List;

/** Runs a step whose sums are cut into {@link Segments}. */
record SegmentSums(LocalProduct product, Segments segments) {
  /** The sums of this rank's segments, along a new first axis. */
  Strided ofEach(List<Term> fed) {
    Step step = product.step();
    if (step.kernel() == Step.Kernel.SPARSE) {
      int[] labels =
          AxisLists.union(new int[] {segments.label()}, step.result().labels().toArray());
      return Shards.array(product.sparse(fed, labels));
    }
    Term carrier = fed.stream().filter(term -> axisIn(term) >= 0).findFirst().orElseThrow();
    long indices = carrier.shape()[axisIn(carrier)];
    int count = (int) segments.count(indices);
    long[] shape = step.reduction().partial().localShape(product.arguments().world.rank());
    Strided partials = Strided.empty(product.arguments().dtype, Axes.splice(shape, 0, 0, count));
    Parallel.tasks(
        count,
        segment -> {
          long from = segment * segments.length();
          long to = Math.min(indices, from + segments.length());
          List<Term> sliced =
              fed.stream()
                  .map(term -> axisIn(term) < 0 ? term : Shards.slice(term, axisIn(term), from, to))
                  .toList();
          product.dense(sliced, partials.select(0, segment), false);
        });
    return partials;
  }

  /** The sum of all ranks' segments. Collective. */
  Strided total(Strided partials) {
    Mapping mapping = product.step().mapping();
    Distribution shared =
        Distribution.of(mapping.mesh(), List.of(mapping.placement(segments.label(), 0)));
    int[] first = {0};
    DType dtype = partials.dtype();
    return new Reducer(first, new RankPeers(product.arguments().world, shared, first))
        .fold(Op.ADD, Expression.of(partials, dtype), dtype)
        .select(0, 0);
  }

  private int axisIn(Term term) {
    return AxisLists.indexOf(term.labels(), segments.label());
  }
}
