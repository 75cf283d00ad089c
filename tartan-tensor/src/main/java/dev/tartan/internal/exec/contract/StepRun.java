package dev.tartan.internal.exec.contract;

import static java.util.Objects.requireNonNull;

import dev.tartan.array.internal.MemoryScope;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.sparse.SparseBlock;
import dev.tartan.array.internal.sparse.SparseBlocks;
import dev.tartan.array.internal.sparse.Term;
import dev.tartan.internal.exec.common.Temporaries;
import dev.tartan.layout.Distribution;
import dev.tartan.plan.internal.mapping.Reduction;
import dev.tartan.plan.internal.mapping.Rounds;
import dev.tartan.plan.internal.mapping.Segments;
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
  private final Arguments arguments;
  private final Step step;
  private final Rounds rounds;
  private final List<Feeder.Input> inputs;
  private final Timeline timeline;
  private final LocalProduct product;

  private final int[] labels;

  StepRun(Arguments arguments, Step step, List<Feeder.Input> inputs, Timeline timeline) {
    this.arguments = arguments;
    this.step = step;
    this.rounds = step.rounds();
    this.inputs = inputs;
    this.timeline = timeline;
    this.product = new LocalProduct(arguments, step);

    this.labels = step.result().labels().toArray();
  }

  /** This rank's shard of the result. Collective. */
  Term run() {
    return switch (step.assembly()) {
      case VIEW -> summed((feeder, _, _) -> product.view(feeder.fetch(0).getFirst()));
      case ADDED -> summed(this::addRounds);
      case ONE_BLOCK, MERGED -> summed((feeder, sums, _) -> mergeRounds(feeder, sums));
      case SEGMENTS -> Temporaries.freed(() -> addSegments(requireNonNull(step.segments())));
      case PANELS_IN_PLACE -> Temporaries.freed(this::writePanels);
      case PANELS_COPIED -> Temporaries.freed(() -> copyPanels());
      case PANELS_JOINED -> joinPanels();
    };
  }

  /** Makes the partial result of all rounds, which run over a summed label. */
  private interface Partial {
    Term of(Feeder feeder, PartialSums sums, MemoryScope scope);
  }

  private Term summed(Partial partial) {
    PartialSums sums = sums(step.reduction());
    return reduce(sums, Temporaries.freed(scope -> partial.of(feeder(), sums, scope)));
  }

  private Term addSegments(Segments segments) {
    SegmentSums sums = new SegmentSums(product, segments);
    Strided partials = sums.ofEach(feeder().fetch(0));
    contracted();
    timeline.roundDone(step);
    Term sum = Term.of(sums.total(partials), labels);
    timeline.lap(step.stages(), Stage.Kind.REDUCE, step.result().id());
    return sum;
  }

  private Term addRounds(Feeder feeder, PartialSums sums, MemoryScope scope) {
    Strided partial = allocate(sums, feeder);
    denseRounds(feeder, scope, _ -> partial, true);
    return Term.of(partial, labels);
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
  private Term mergeRounds(Feeder feeder, PartialSums sums) {
    return Temporaries.freed(
        scope -> {
          Term sum = multiply(feeder, 0, sums);
          for (long round = 1; round < rounds.count(); round++) {
            Term before = sum;
            long next = round;
            sum =
                Temporaries.freed(
                    () -> Addends.accumulate(before, multiply(feeder, next, sums), arguments));
            Temporaries.free(scope, before, sum);
            contracted();
          }
          return sum;
        });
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
      if (more && step.overlaps()) {
        try (Overlap overlap = new Overlap(kernel)) {
          next = feeder.fetch(round + 1);
          overlap.await();
        }
        contracted();
      } else {
        kernel.run();
        contracted();
        next = more ? feeder.fetch(round + 1) : next;
      }
      if (more) {
        feeder.free(scope, fed);
      }
      timeline.roundDone(step);
    }
  }

  /** The new partial result of one round. */
  private Term multiply(Feeder feeder, long round, PartialSums sums) {
    Term partial = Temporaries.freed(() -> multiply(feeder.fetch(round), sums));
    contracted();
    timeline.roundDone(step);
    return partial;
  }

  private Term multiply(List<Term> fed, PartialSums sums) {
    if (step.kernel() == Step.Kernel.SPARSE) {
      // The size of a sparse result is only a guess.
      return step.result().storage().sparse()
          ? arguments.world.fallible(() -> product.sparse(fed))
          : product.sparse(fed);
    }
    Strided out = sums.allocate();
    product.dense(fed, out, false);
    return Term.of(out, labels);
  }

  private Term writePanels(MemoryScope scope) {
    Feeder feeder = feeder();
    Strided result = newResult();
    denseRounds(feeder, scope, round -> panelOf(result, round), false);
    return Term.of(result, labels);
  }

  private Term copyPanels() {
    Feeder feeder = feeder();
    Strided result = newResult();
    for (long round = 0; round < rounds.count(); round++) {
      try (MemoryScope _ = MemoryScope.open()) {
        panelOf(result, round).copyFrom(Shards.array(summedPanel(feeder, round)));
      }
    }
    return Term.of(result, labels);
  }

  private Strided newResult() {
    return arguments.world.newShard(arguments.dtype, step.result().distribution());
  }

  private Strided panelOf(Strided result, long round) {
    long start = rounds.start(round);
    return result.slice(step.outputPanelAxis(), start, start + rounds.size(round));
  }

  private Term joinPanels() {
    Feeder feeder = feeder();
    List<SparseBlock> panels = new ArrayList<>();
    for (long round = 0; round < rounds.count(); round++) {
      long panel = round;
      panels.add(Shards.block(Temporaries.freed(() -> summedPanel(feeder, panel))));
    }
    SparseBlock joined = SparseBlocks.concat(panels, step.outputPanelAxis());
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
    return new PartialSums(arguments, reduction);
  }
}
