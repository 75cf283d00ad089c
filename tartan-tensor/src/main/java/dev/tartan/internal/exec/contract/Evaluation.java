package dev.tartan.internal.exec.contract;

import static java.util.Objects.requireNonNull;

import dev.tartan.array.internal.Parallel;
import dev.tartan.array.internal.contract.SemiringDomain;
import dev.tartan.array.internal.sparse.AxisLists;
import dev.tartan.array.internal.sparse.Mask;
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
import dev.tartan.plan.internal.mapping.Spread;
import dev.tartan.plan.internal.program.Feed;
import dev.tartan.plan.internal.program.Finish;
import dev.tartan.plan.internal.program.Program;
import dev.tartan.plan.internal.program.Stage;
import dev.tartan.plan.internal.program.Step;
import dev.tartan.plan.internal.spec.Labels;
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
      return new Feeder.Input(mask(labels), value.distribution());
    }
    Value operand = arguments.operands.get(value.id());
    if (operand instanceof SparseShard sparse && feed.lasting()) {
      Term shipped = Shards.of(sparse.shipped(feed.target()), labels);
      timeline.lap(step.stages(), Stage.Kind.MOVE, value.id());
      return new Feeder.Input(shipped, feed.target());
    }
    return new Feeder.Input(Shards.of(operand, labels), value.distribution());
  }

  private Term mask(int[] labels) {
    Term mask = Shards.of(requireNonNull(arguments.mask), labels);
    return arguments.negatesMask() ? Masks.negate(mask) : mask;
  }

  private Term finish(Term product, Operand made) {
    Finish finish = program.finish();
    List<Stage> stages = finish.stages();
    Spread spread = finish.spread();
    Term placed =
        spread == null
            ? move(product, made.id(), made.distribution(), finish.distribution())
            : move(
                spread(product, made, spread),
                Operand.SPREAD,
                spread.result(),
                finish.distribution());
    Term sum = arguments.addend == null ? placed : add(placed, arguments.addend);
    if (!finish.sparse() || sum instanceof Term.Sparse) {
      return sum;
    }
    Term sparse = Shards.sparsify(sum, arguments.zero());
    timeline.lap(stages, Stage.Kind.SPARSIFY, 0);
    return sparse;
  }

  private Term spread(Term product, Operand made, Spread spread) {
    Term source = move(product, made.id(), made.distribution(), spread.product());
    Labels written = program.problem().equation().written();
    Mask mask =
        arguments.mask == null
            ? null
            : new Mask(
                move(
                    mask(written.toArray()),
                    Operand.MASK,
                    arguments.mask.distribution(),
                    spread.result()),
                arguments.complemented());
    Spreading spreading = new Spreading(written, spread.result(), arguments.world.rank());
    Term result =
        program.problem().keepsSparse()
            ? spreading.sparse(source, mask, arguments.zero())
            : spreading.dense(source, mask, arguments.zero());
    timeline.lap(program.finish().stages(), Stage.Kind.SPREAD, Operand.SPREAD);
    return result;
  }

  private Term move(Term shard, int id, Distribution from, Distribution to) {
    Term moved = shards.move(shard, from, to);
    timeline.lap(program.finish().stages(), Stage.Kind.MOVE, id);
    return moved;
  }

  private Term add(Term product, Value addend) {
    // Each axis has a label of its own here, since the addend counts off the diagonal too.
    int[] axes = AxisLists.range(0, addend.ndim());
    Term moved =
        move(
            Shards.of(addend, axes), Operand.ADDEND, addend.distribution(), program.distribution());
    Term sum = Addends.add(Shards.relabelled(product, axes), moved, arguments);
    timeline.lap(program.finish().stages(), Stage.Kind.ADD, Operand.ADDEND);
    return sum;
  }
}
