package dev.tartan.internal.exec.contract;

import dev.tartan.array.internal.Parallel;
import dev.tartan.array.internal.contract.SemiringDomain;
import dev.tartan.array.internal.sparse.SparseBlock;
import dev.tartan.array.internal.sparse.Term;
import dev.tartan.internal.exec.common.RankWorld;
import dev.tartan.internal.exec.common.Shard;
import dev.tartan.internal.exec.common.Temporaries;
import dev.tartan.internal.exec.dense.DenseShard;
import dev.tartan.internal.exec.sparse.SparseShard;
import dev.tartan.internal.op.Contract;
import dev.tartan.internal.op.Value;
import dev.tartan.layout.Distribution;
import dev.tartan.plan.internal.mapping.Operand;
import dev.tartan.plan.internal.program.Feed;
import dev.tartan.plan.internal.program.Program;
import dev.tartan.plan.internal.program.Step;
import java.util.ArrayList;
import java.util.List;

/**
 * One run of a plan on one rank. The steps form a tree, and each runs in a scope of its own, which
 * frees an intermediate as soon as its one user is done.
 */
public final class Evaluation {
  private final Arguments arguments;
  private final Program program;
  private final Timeline timeline;

  Evaluation(Arguments arguments, Program program, Timeline timeline) {
    this.arguments = arguments;
    this.program = program;
    this.timeline = timeline;
  }

  /** The rule for contractions. */
  public static Shard run(Contract contract, List<Value> operands) {
    Arguments arguments = new Arguments(contract, operands);
    return new Evaluation(arguments, Plans.of(arguments), Timeline.NONE).run();
  }

  Shard run() {
    RankWorld world = arguments.world;
    if (world.size() > 1) {
      world.expectThroughout(
          arguments.request.mayFail() ? Double.MAX_VALUE : (double) program.peakBytesPerRank());
    }
    checkDomain();
    Distribution distribution = program.distribution();
    // A replicated result has the same bits everywhere only if all ranks use as many threads.
    int threads = Math.min(Parallel.threads(), program.problem().machine().threads());
    try (Parallel.Budget _ = Parallel.limit(threads)) {
      Step last = program.steps().getLast();
      Term result = new FinishRun(arguments, program, () -> compute(last), timeline).run(0);
      return switch (result) {
        case Term.Dense dense -> new DenseShard(arguments.world, distribution, dense.array());
        case Term.Sparse(SparseBlock block, int[] _) ->
            SparseShard.of(arguments.world, distribution, block, arguments.zero());
      };
    }
  }

  private void checkDomain() {
    arguments.operands.forEach(
        operand -> SemiringDomain.check(arguments.semiring, Shards.values(operand)));
    if (arguments.addend != null && !arguments.beta().isZero()) {
      SemiringDomain.check(arguments.semiring, arguments.beta().real());
      SemiringDomain.check(arguments.semiring, Shards.values(arguments.addend));
    }
  }

  private Term compute(Step step) {
    List<Feeder.Input> inputs = new ArrayList<>(step.feeds().size());
    for (Feed feed : step.feeds()) {
      inputs.add(input(feed));
    }
    Feeder feeder = new Feeder(new Shards(arguments.world), step, inputs);
    return new StepRun(arguments, step, feeder, timeline).run(step.rounds().count());
  }

  private Feeder.Input input(Feed feed) {
    int id = feed.value().id();
    int[] labels = feed.value().labels().toArray();
    int operands = arguments.operands.size();
    if (id >= operands) {
      Step maker = program.steps().get(id - operands);
      return new Feeder.Input(Temporaries.freed(() -> compute(maker)), null);
    }
    if (id == Operand.MASK) {
      return new Feeder.Input(Masks.of(arguments, labels), null);
    }
    Value operand = arguments.operands.get(id);
    return new Feeder.Input(
        Shards.of(operand, labels), feed.lasting() ? (SparseShard) operand : null);
  }
}
