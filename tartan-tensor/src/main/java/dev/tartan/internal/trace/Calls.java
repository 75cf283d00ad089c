package dev.tartan.internal.trace;

import dev.tartan.array.internal.MemoryScope;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.copy.Copy;
import dev.tartan.array.internal.index.Put;
import dev.tartan.internal.exec.common.RankWorld;
import dev.tartan.internal.exec.common.Shard;
import dev.tartan.internal.exec.dense.DenseShard;
import dev.tartan.internal.exec.dense.rules.DenseRules;
import dev.tartan.internal.exec.dense.shape.Splits;
import dev.tartan.internal.op.Move;
import dev.tartan.internal.op.Scatter;
import dev.tartan.internal.op.Value;
import dev.tartan.internal.op.View;
import java.util.ArrayList;
import java.util.List;

/**
 * Runs the primitives of a step that no loop computes, by their eager rules. A small result is
 * copied to a buffer of the run, so that the step can still be replayed.
 */
record Calls(Run run) {
  /** Copying a larger result costs more than a replay saves. */
  private static final double COPIED_BYTES = 1 << 17;

  void run(Node node, Program.Step planned) {
    List<Shard> operands = node.operands.stream().map(run.store::get).toList();
    boolean whole = operands.stream().allMatch(Calls::isWholeHere);
    if (whole && scatteredInPlace(node, planned, operands)) {
      run.keep(node.results, List.of(operands.getFirst()), operands, true);
      return;
    }
    List<Value> results = node.apply(run.store::get);
    whole &= results.stream().allMatch(Calls::isWholeHere);
    if (planned.once() || (whole && isView(node, operands, results.getFirst()))) {
      run.keep(node.results, results, operands, true);
    } else if (whole && run.isSteady(node.world()) && results.stream().allMatch(Calls::isSmall)) {
      keepCopies(node, operands, results);
    } else {
      run.keep(node.results, results, operands, false);
    }
  }

  /** On several ranks only small values count: a replay must skip no round of agreement. */
  private static boolean isWholeHere(Value value) {
    return value instanceof DenseShard dense
        && (value.world().size() == 1 || (Splits.isLocal(dense) && isSmall(value)));
  }

  private static boolean isSmall(Value value) {
    return DenseShard.of(value).array().byteSize() <= COPIED_BYTES;
  }

  /** A view is the same in every lap, and needs no action. */
  private static boolean isView(Node node, List<Shard> operands, Value result) {
    return (node.primitive instanceof View || node.primitive instanceof Move)
        && array(result).buffer().equals(array(operands.getFirst()).buffer());
  }

  private void keepCopies(Node node, List<Shard> operands, List<Value> results) {
    RankWorld world = (RankWorld) node.world();
    List<Value> copies = new ArrayList<>();
    for (Value result : results) {
      copies.add(run.allocate(world, result.distribution(), result.dtype()));
    }
    copy(results, copies);
    // The store frees those that are new as soon as the copies replace them.
    run.keep(node.results, results, operands, true);
    run.keep(node.results, copies, operands, true);
    List<Value> arguments = List.copyOf(operands);
    run.onReplay(() -> freeing(() -> copy(node.primitive.on(world, arguments), copies)));
  }

  private static void copy(List<Value> from, List<Value> to) {
    for (int i = 0; i < from.size(); i++) {
      Copy.copy(array(from.get(i)), array(to.get(i)));
    }
  }

  private boolean scatteredInPlace(Node node, Program.Step planned, List<Shard> operands) {
    if (!(node.primitive instanceof Scatter scatter) || ranksAgreeOn(scatter, operands)) {
      return false;
    }
    Recorded target = node.operands.getFirst();
    Strided table = array(operands.getFirst());
    boolean free =
        planned.dying().contains(target)
            && node.operands.lastIndexOf(target) == 0
            && run.store.isSole(table)
            && table.isContiguous();
    if (free) {
      Runnable put =
          () -> Put.rows(table, array(operands.get(1)), array(operands.get(2)), scatter.combine());
      run.perform(() -> freeing(put));
    }
    return free;
  }

  /** Each rank decides alone whether to write in place, so the eager rule must send nothing. */
  private static boolean ranksAgreeOn(Scatter scatter, List<Shard> operands) {
    double bytes = DenseRules.scatterBytes(operands.getFirst(), operands.getLast());
    return operands.getFirst().world().size() > 1
        && (scatter.mayFail() || bytes >= RankWorld.AGREED_BYTES);
  }

  private static void freeing(Runnable work) {
    try (MemoryScope _ = MemoryScope.open()) {
      work.run();
    }
  }

  private static Strided array(Value value) {
    return DenseShard.of(value).array();
  }
}
