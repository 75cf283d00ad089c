package dev.tartan.internal.exec;

import dev.tartan.array.internal.Interruption;
import dev.tartan.comm.Communicator;
import dev.tartan.internal.exec.common.Folding;
import dev.tartan.internal.exec.common.Operation;
import dev.tartan.internal.exec.common.RankWorld;
import dev.tartan.internal.exec.common.Shard;
import dev.tartan.internal.exec.common.Temporaries;
import dev.tartan.internal.exec.contract.Evaluation;
import dev.tartan.internal.exec.contract.Machines;
import dev.tartan.internal.exec.contract.PlainProducts;
import dev.tartan.internal.exec.dense.DenseShard;
import dev.tartan.internal.exec.dense.rules.Cumulative;
import dev.tartan.internal.exec.dense.rules.DenseLanes;
import dev.tartan.internal.exec.dense.rules.DenseMap;
import dev.tartan.internal.exec.dense.rules.DenseRules;
import dev.tartan.internal.exec.dense.rules.KnownViews;
import dev.tartan.internal.exec.dense.shape.Joining;
import dev.tartan.internal.exec.sparse.SparseRules;
import dev.tartan.internal.exec.sparse.SparseShard;
import dev.tartan.internal.exec.sparse.SparseUpdates;
import dev.tartan.internal.exec.tiled.TiledShard;
import dev.tartan.internal.op.Contract;
import dev.tartan.internal.op.Convert;
import dev.tartan.internal.op.Create;
import dev.tartan.internal.op.ElementMap;
import dev.tartan.internal.op.Fold;
import dev.tartan.internal.op.Gather;
import dev.tartan.internal.op.Interpreter;
import dev.tartan.internal.op.Join;
import dev.tartan.internal.op.Move;
import dev.tartan.internal.op.Opaque;
import dev.tartan.internal.op.Pad;
import dev.tartan.internal.op.Primitive;
import dev.tartan.internal.op.Ranks;
import dev.tartan.internal.op.Require;
import dev.tartan.internal.op.Scan;
import dev.tartan.internal.op.Scatter;
import dev.tartan.internal.op.Update;
import dev.tartan.internal.op.Value;
import dev.tartan.internal.op.View;
import dev.tartan.internal.op.Visit;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The eager interpreter. It runs each primitive's rule for its operands' storage, as an {@link
 * Operation}.
 */
public final class Executor implements Interpreter {
  private static final Executor INSTANCE = new Executor();

  private static final class Local {
    static final RankWorld WORLD = worldOf(Communicator.local());
  }

  private Executor() {}

  /** Returns a new world of a communicator's ranks. Collective. */
  public static RankWorld worldOf(Communicator comm) {
    RankWorld world = new RankWorld(comm, INSTANCE);
    Machines.settleFor(world);
    return world;
  }

  /** Returns this process's world of one rank. */
  public static RankWorld local() {
    return Local.WORLD;
  }

  @Override
  public List<Value> apply(Ranks ranks, Primitive primitive, List<Value> operands) {
    Value quick = quickly(primitive, operands);
    if (quick != null) {
      return List.of(quick);
    }
    RankWorld world = (RankWorld) ranks;
    return Operation.run(
        world,
        operands,
        () ->
            primitive instanceof Opaque opaque
                ? run(world, opaque, operands)
                : List.of(rule(world, primitive, operands)));
  }

  /** Small or remembered work that needs nothing of an {@link Operation}; else null. */
  private static @Nullable Value quickly(Primitive primitive, List<Value> operands) {
    if (primitive instanceof ElementMap map) {
      return DenseMap.quickly(map, operands);
    }
    if (primitive instanceof Contract contract) {
      return PlainProducts.run(contract, operands);
    }
    return primitive instanceof View view && operands.getFirst() instanceof DenseShard x
        ? KnownViews.find(view, x)
        : null;
  }

  @Override
  public <T> T steps(Ranks world, Supplier<T> composite) {
    try (Interruption _ = Interruption.allow()) {
      return Temporaries.freed(composite);
    }
  }

  @Override
  public boolean defers() {
    return false;
  }

  private static List<Value> run(RankWorld world, Opaque opaque, List<Value> operands) {
    if (opaque.reach() == Opaque.Reach.COLLECTIVE) {
      operands.forEach(operand -> world.expectThroughout(((Shard) operand).weight()));
    }
    return List.copyOf(opaque.body().run(operands));
  }

  private static Value rule(RankWorld world, Primitive primitive, List<Value> operands) {
    if (primitive instanceof Create create) {
      return DenseRules.create(world, create);
    }
    if (TiledShard.isAmong(operands) && !(primitive instanceof Visit)) {
      return TiledRules.run(primitive, operands);
    }
    Shard x = (Shard) operands.getFirst();
    return switch (primitive) {
      case ElementMap map ->
          anySparse(operands) ? SparseRules.map(map, operands) : DenseMap.run(map, operands);
      case Fold fold ->
          x.isSparse()
              ? SparseRules.fold(fold, operands)
              : Folding.run(fold, new DenseLanes(fold, operands));
      case Contract contract -> Evaluation.run(contract, operands);
      case View view ->
          x instanceof SparseShard sparse
              ? SparseRules.view(view, sparse)
              : DenseRules.view(view, dense(view, x));
      case Move move ->
          x instanceof SparseShard sparse
              ? SparseRules.move(move, sparse)
              : dense(move, x).movedTo(move.target());
      case Convert convert -> SparseRules.convert(convert, x);
      case Visit visit -> Visits.admit(world, x, visit.compared());
      case Join join ->
          operands.stream().allMatch(Value::isSparse)
              ? SparseRules.join(join, operands)
              : Joining.concat(operands, join.axis());
      case Gather gather -> {
        DenseShard positions = dense(gather, operands.get(1));
        yield x instanceof SparseShard sparse && !gather.byLane()
            ? SparseRules.gather(gather, sparse, positions)
            : DenseRules.gather(gather, dense(gather, x), positions);
      }
      case Scan scan -> Cumulative.of(scan, dense(scan, x));
      case Pad pad -> Joining.pad(dense(pad, x), pad);
      case Update update when x instanceof SparseShard sparse ->
          SparseUpdates.update(update, sparse, operands.get(1));
      case Update update ->
          Joining.update(dense(update, x), dense(update, operands.get(1)), update.box());
      case Scatter scatter when x instanceof SparseShard sparse ->
          SparseUpdates.scatter(scatter, sparse, dense(scatter, operands.get(1)), operands.get(2));
      case Scatter scatter ->
          DenseRules.scatter(
              scatter,
              dense(scatter, x),
              dense(scatter, operands.get(1)),
              dense(scatter, operands.get(2)));
      case Create _, Opaque _ -> throw new AssertionError(primitive);
    };
  }

  private static boolean anySparse(List<Value> operands) {
    for (Value operand : operands) {
      if (operand.isSparse()) {
        return true;
      }
    }
    return false;
  }

  /** A primitive that has no rule for a storage refuses it, and never densifies unasked. */
  private static DenseShard dense(Primitive primitive, Value operand) {
    return operand instanceof DenseShard dense
        ? dense
        : DenseShard.of(Require.dense(operand, primitive.name()));
  }
}
