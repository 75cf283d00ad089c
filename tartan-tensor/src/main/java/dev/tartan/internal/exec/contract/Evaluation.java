package dev.tartan.internal.exec.contract;

import static java.util.Objects.requireNonNull;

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
import dev.tartan.plan.internal.program.Finish;
import dev.tartan.plan.internal.program.Program;
import dev.tartan.plan.internal.program.Stage;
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
  private final Shards shards;

  Evaluation(Arguments arguments, Program program, Timeline timeline) {
    this.arguments = arguments;
    this.program = program;
    this.timeline = timeline;
    this.shards = new Shards(arguments.world);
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
      Term result = finish(compute(last), last.result());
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
    return Temporaries.freed(
        () -> {
          List<Feeder.Input> inputs = new ArrayList<>(step.feeds().size());
          for (Feed feed : step.feeds()) {
            inputs.add(input(feed, step));
          }
          return new StepRun(arguments, step, inputs, timeline).run();
        });
  }

  private Feeder.Input input(Feed feed, Step step) {
    Operand value = feed.value();
    int[] labels = value.labels().toArray();
    int operands = arguments.operands.size();
    if (value.id() >= operands) {
      return new Feeder.Input(
          compute(program.steps().get(value.id() - operands)), value.distribution());
    }
    if (value.id() == Operand.MASK) {
      Term mask = Shards.of(requireNonNull(arguments.mask), labels);
      return new Feeder.Input(
          arguments.negatesMask() ? Masks.negate(mask) : mask, value.distribution());
    }
    Value operand = arguments.operands.get(value.id());
    if (operand instanceof SparseShard sparse && feed.lasting()) {
      Term shipped = Shards.of(sparse.shipped(feed.target()), labels);
      timeline.lap(step.stages(), Stage.Kind.MOVE, value.id());
      return new Feeder.Input(shipped, feed.target());
    }
    return new Feeder.Input(Shards.of(operand, labels), value.distribution());
  }

  private Term finish(Term product, Operand made) {
    Finish finish = program.finish();
    List<Stage> stages = finish.stages();
    Term placed = shards.move(product, made.distribution(), finish.distribution());
    timeline.lap(stages, Stage.Kind.MOVE, made.id());
    Term sum = arguments.addend == null ? placed : add(placed, arguments.addend);
    if (!finish.sparse() || sum instanceof Term.Sparse) {
      return sum;
    }
    Term sparse = Shards.sparsify(sum, arguments.zero());
    timeline.lap(stages, Stage.Kind.SPARSIFY, 0);
    return sparse;
  }

  private Term add(Term product, Value addend) {
    List<Stage> stages = program.finish().stages();
    Term moved =
        shards.move(
            Shards.of(addend, product.labels()), addend.distribution(), program.distribution());
    timeline.lap(stages, Stage.Kind.MOVE, Operand.ADDEND);
    Term sum = Addends.add(product, moved, arguments);
    timeline.lap(stages, Stage.Kind.ADD, Operand.ADDEND);
    return sum;
  }
}
