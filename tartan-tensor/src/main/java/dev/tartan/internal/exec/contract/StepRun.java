package dev.tartan.internal.exec.contract;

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
  // Handing a shorter kernel to another thread costs more than the overlap gains.
  private static final double OVERLAP_SECONDS = 2e-4;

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
    Segments segments = step.segments();
    if (segments != null) {
      return Temporaries.freed(() -> addSegments(segments));
    }
    if (step.outputPanelAxis() >= 0) {
      return step.result().storage().sparse()
          ? joinSparsePanels()
          : Temporaries.freed(this::fillDensePanels);
    }
    PartialSums sums = sums(step.reduction());
    return reduce(sums, Temporaries.freed(scope -> addRounds(sums, scope)));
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

  /** The partial result of all rounds, which run over a summed label. */
  private Term addRounds(PartialSums sums, MemoryScope scope) {
    Feeder feeder = feeder();
    return switch (step.kernel()) {
      case VIEW -> product.view(feeder.fetch(0).getFirst());
      case DENSE -> {
        Strided partial = allocate(sums, feeder);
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
      if (more && overlaps()) {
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

  private boolean overlaps() {
    double kernelSeconds =
        Stage.seconds(step.stages().stream().filter(s -> s.kind() == Stage.Kind.CONTRACT).toList());
    return arguments.world.size() > 1 && kernelSeconds >= OVERLAP_SECONDS * (double) rounds.count();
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

  private Term fillDensePanels(MemoryScope scope) {
    Feeder feeder = feeder();
    Strided result = arguments.world.newShard(arguments.dtype, step.result().distribution());
    int axis = step.outputPanelAxis();
    LongFunction<Strided> panels =
        round -> result.slice(axis, rounds.start(round), rounds.start(round) + rounds.size(round));
    if (step.kernel() == Step.Kernel.DENSE && !step.reduction().isNeeded()) {
      denseRounds(feeder, scope, panels, false);
    } else {
      for (long round = 0; round < rounds.count(); round++) {
        try (MemoryScope _ = MemoryScope.open()) {
          panels.apply(round).copyFrom(Shards.array(summedPanel(feeder, round)));
        }
      }
    }
    return Term.of(result, labels);
  }

  private Term joinSparsePanels() {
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
