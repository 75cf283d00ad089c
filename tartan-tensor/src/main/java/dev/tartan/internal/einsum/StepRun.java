package dev.tartan.internal.einsum;

import dev.tartan.array.internal.MemoryScope;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.sparse.SparseBlock;
import dev.tartan.array.internal.sparse.SparseBlocks;
import dev.tartan.array.internal.sparse.Term;
import dev.tartan.layout.Distribution;
import dev.tartan.plan.internal.mapping.Reduction;
import dev.tartan.plan.internal.mapping.Rounds;
import dev.tartan.plan.internal.program.Stage;
import dev.tartan.plan.internal.program.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongFunction;

/**
 * One distributed product: in each round, feed the inputs and run the kernel; then add up the
 * partial results. The step's mapping alone makes this a 1-D, 2-D or 3-D algorithm.
 */
final class StepRun {
  // Handing a shorter kernel to another thread costs more than the overlap gains.
  private static final double OVERLAP_SECONDS = 2e-4;

  private final Arguments arguments;
  private final Step step;
  private final Rounds rounds;
  private final List<Input> inputs;
  private final Timeline timeline;
  private final LocalProduct product;
  private final Guard guard;
  private final int[] labels;

  StepRun(Arguments arguments, Step step, List<Input> inputs, Timeline timeline) {
    this.arguments = arguments;
    this.step = step;
    this.rounds = step.rounds();
    this.inputs = inputs;
    this.timeline = timeline;
    this.product = new LocalProduct(arguments, step);
    this.guard = new Guard(arguments, step.stages(), step.result().storage().sparse());
    this.labels = step.result().labels().toArray();
  }

  /** This rank's shard of the result. Collective. */
  Term run() {
    if (step.outputPanelAxis() >= 0) {
      return step.result().storage().sparse() ? joinSparsePanels() : fillDensePanels();
    }
    PartialSums sums = sums(step.reduction());
    Term partial;
    try (MemoryScope scope = MemoryScope.open()) {
      partial = Shards.keep(scope, addRounds(sums, scope));
    }
    return reduce(sums, partial);
  }

  /** The partial result of all rounds, which run over a summed label. */
  private Term addRounds(PartialSums sums, MemoryScope scope) {
    Feeder feeder = feeder();
    return switch (step.kernel()) {
      case VIEW -> product.view(feeder.fetch(0).getFirst());
      case DENSE -> {
        Strided partial = guard.run(() -> allocate(sums, feeder));
        denseRounds(feeder, scope, _ -> partial, true);
        yield Term.of(partial, labels);
      }
      case SPARSE -> sparseRounds(feeder, sums);
    };
  }

  /** A result that is neither sent nor made in rounds may lie as its kernel likes. */
  private Strided allocate(PartialSums sums, Feeder feeder) {
    if (step.reduction().isNeeded() || rounds.label() >= 0) {
      return sums.allocate();
    }
    long[] shape = step.result().distribution().localShape(arguments.world.rank());
    return product.allocate(feeder.fetch(0), shape);
  }

  /** A sum may share arrays with the feeds, so only those of its own scope are freed early. */
  private Term sparseRounds(Feeder feeder, PartialSums sums) {
    try (MemoryScope scope = MemoryScope.open()) {
      Term sum = multiply(feeder, 0, sums);
      for (long round = 1; round < rounds.count(); round++) {
        Term before = sum;
        try (MemoryScope inner = MemoryScope.open()) {
          Term more = multiply(feeder, round, sums);
          sum = Shards.keep(inner, guard.run(() -> Addends.accumulate(before, more, arguments)));
        }
        Shards.free(scope, before, sum);
        contracted();
      }
      return Shards.keep(scope, sum);
    }
  }

  /** Runs the dense kernel in every round, while the next round's panels arrive. */
  private void denseRounds(
      Feeder feeder, MemoryScope scope, LongFunction<Strided> outs, boolean addUp) {
    List<Term> next = feeder.fetch(0);
    for (long round = 0; round < rounds.count(); round++) {
      List<Term> fed = next;
      Strided out = outs.apply(round);
      boolean accumulate = addUp && round > 0;
      Runnable kernel = () -> product.dense(fed, out, accumulate);
      boolean more = round + 1 < rounds.count();
      if (more && overlaps()) {
        try (Overlap overlap = new Overlap(kernel)) {
          next = feeder.fetch(round + 1);
          guard.run(overlap::await);
        }
        contracted();
      } else {
        guard.run(kernel);
        contracted();
        next = more ? feeder.fetch(round + 1) : next;
      }
      if (more) {
        feeder.free(scope, fed);
      }
      timeline.roundDone(step);
    }
  }

  private boolean overlaps() {
    double kernelSeconds =
        Stage.seconds(step.stages().stream().filter(s -> s.kind() == Stage.Kind.CONTRACT).toList());
    return arguments.world.size() > 1 && kernelSeconds >= OVERLAP_SECONDS * (double) rounds.count();
  }

  /** The new partial result of one round. */
  private Term multiply(Feeder feeder, long round, PartialSums sums) {
    try (MemoryScope scope = MemoryScope.open()) {
      List<Term> fed = feeder.fetch(round);
      Term partial =
          guard.run(
              () -> {
                if (step.kernel() == Step.Kernel.SPARSE) {
                  return product.sparse(fed);
                }
                Strided out = sums.allocate();
                product.dense(fed, out, false);
                return Term.of(out, labels);
              });
      contracted();
      timeline.roundDone(step);
      return Shards.keep(scope, partial);
    }
  }

  private Term fillDensePanels() {
    try (MemoryScope scope = MemoryScope.open()) {
      Feeder feeder = feeder();
      Strided result = arguments.world.newShard(arguments.dtype, step.result().distribution());
      int axis = step.outputPanelAxis();
      LongFunction<Strided> panels =
          round ->
              result.slice(axis, rounds.start(round), rounds.start(round) + rounds.size(round));
      if (step.kernel() == Step.Kernel.DENSE && !step.reduction().isNeeded()) {
        denseRounds(feeder, scope, panels, false);
      } else {
        for (long round = 0; round < rounds.count(); round++) {
          try (MemoryScope _ = MemoryScope.open()) {
            panels.apply(round).copyFrom(Shards.array(summedPanel(feeder, round)));
          }
        }
      }
      return Term.of(scope.keep(result), labels);
    }
  }

  private Term joinSparsePanels() {
    Feeder feeder = feeder();
    List<SparseBlock> panels = new ArrayList<>();
    for (long round = 0; round < rounds.count(); round++) {
      try (MemoryScope scope = MemoryScope.open()) {
        panels.add(Shards.block(Shards.keep(scope, summedPanel(feeder, round))));
      }
    }
    SparseBlock joined = guard.run(() -> SparseBlocks.concat(panels, step.outputPanelAxis()));
    contracted();
    return Term.of(joined, labels);
  }

  /** A finished panel of the result. */
  private Term summedPanel(Feeder feeder, long round) {
    Reduction whole = step.reduction();
    Distribution panel = rounds.evenPanelOf(whole.partial(), step.outputPanelAxis(), round);
    PartialSums sums = sums(new Reduction(panel, whole.group(), whole.scatterAxis()));
    return reduce(sums, multiply(feeder, round, sums));
  }

  private Term reduce(PartialSums sums, Term partial) {
    Term sum = sums.sum(partial);
    timeline.lap(step.stages(), Stage.Kind.REDUCE, step.result().id());
    return sum;
  }

  private void contracted() {
    timeline.lap(step.stages(), Stage.Kind.CONTRACT, step.result().id());
  }

  private Feeder feeder() {
    return new Feeder(new Shards(arguments.world), step, inputs, timeline);
  }

  private PartialSums sums(Reduction reduction) {
    return new PartialSums(arguments, reduction, guard);
  }
}
