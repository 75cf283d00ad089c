package dev.tartan.plan.internal;

import static dev.tartan.plan.internal.program.Script.PIECE;
import static dev.tartan.plan.internal.program.Script.RESULT;

import dev.tartan.layout.Distribution;
import dev.tartan.plan.internal.cost.Cost;
import dev.tartan.plan.internal.cost.Effort;
import dev.tartan.plan.internal.cost.Machine;
import dev.tartan.plan.internal.cost.Storage;
import dev.tartan.plan.internal.cost.Traffic;
import dev.tartan.plan.internal.mapping.Operand;
import dev.tartan.plan.internal.mapping.Spread;
import dev.tartan.plan.internal.program.Action;
import dev.tartan.plan.internal.program.Finish;
import dev.tartan.plan.internal.program.Finish.Verb;
import dev.tartan.plan.internal.program.Stage;
import dev.tartan.plan.internal.program.Step;
import dev.tartan.plan.internal.spec.Equation;
import dev.tartan.plan.internal.spec.Labels;
import java.util.Objects;

/** Writes what follows the last step as a script, from which its stages are priced. */
final class FinishWriter {
  private final Machine machine;
  private final ScriptWriter<Verb> script = new ScriptWriter<>(0);

  private FinishWriter(Machine machine) {
    this.machine = machine;
  }

  static Finish write(Problem problem, Step last) {
    return new FinishWriter(problem.machine()).build(problem, last);
  }

  private Finish build(Problem problem, Step last) {
    Operand product = last.result();
    boolean isView = last.kernel() == Step.Kernel.VIEW;
    double held = isView ? Stage.peakBytes(last.stages()) : product.storage().shardBytes();
    script.add(Verb.COMPUTE, RESULT, Action.UNSHOWN, Effort.keeping(held));
    Spread spread = problem.spread(product.distribution());
    Storage made = spread == null ? product.storage() : spread(problem, product, spread);
    Distribution target =
        Objects.requireNonNullElse(problem.output().target(), made.distribution());
    Storage result =
        move(Verb.PLACE, RESULT, spread == null ? product.id() : Operand.SPREAD, made, target);
    Storage addend = problem.output().addend();
    if (addend != null) {
      add(result, move(Verb.FETCH_ADDEND, PIECE, Operand.ADDEND, addend, target));
    }
    boolean sparse = problem.hasSparseResult();
    if (sparse && !result.sparse()) {
      sparsify(result);
    }
    return new Finish(target, sparse, spread, script.script(), script.stages(0, 1));
  }

  private Storage spread(Problem problem, Operand product, Spread spread) {
    Storage source = move(Verb.ALIGN, RESULT, product.id(), product.storage(), spread.product());
    Storage mask = problem.output().mask();
    mask = mask == null ? null : move(Verb.FETCH_MASK, PIECE, Operand.MASK, mask, spread.result());
    Storage result = Storage.dense(spread.result(), source.elementBytes(), false);
    double scratch = mask == null ? 0 : result.shardEntries();
    if (problem.keepsSparse()) {
      Equation equation = problem.equation();
      double copies = equation.size(equation.written().union(Labels.NONE).minus(equation.output()));
      double entries =
          mask != null && problem.output().hasPattern()
              ? mask.entries()
              : source.entries() * copies;
      result = Storage.sparse(spread.result(), source.elementBytes(), entries);
      scratch = 3 * result.shardBytes();
    }
    double seconds = machine.seconds(Cost.MEMORY_BYTE, result.shardBytes() + scratch);
    int stage = script.stage(Stage.Kind.SPREAD, Operand.SPREAD);
    script.add(Verb.SPREAD, RESULT, stage, new Effort(seconds, 0, result.shardBytes(), scratch));
    script.empty(PIECE);
    return result;
  }

  private Storage move(Verb verb, int slot, int id, Storage from, Distribution target) {
    Effort effort = Traffic.move(from, target, machine);
    if (!effort.equals(Effort.NONE)) {
      script.add(verb, slot, script.stage(Stage.Kind.MOVE, id), effort);
    } else if (slot != RESULT) {
      script.add(verb, slot, Action.UNSHOWN, effort);
    }
    return from.in(target);
  }

  private void add(Storage product, Storage addend) {
    double seconds =
        machine.seconds(Cost.MEMORY_BYTE, 2 * product.shardBytes() + addend.shardBytes());
    double scratch = addend.needsCast() ? addend.shardEntries() * product.elementBytes() : 0;
    if (product.sparse()) {
      double entries = product.shardEntries() + addend.shardEntries();
      seconds += machine.seconds(Cost.SPARSE_MOVE, entries);
      scratch += entries * product.entryBytes() + Traffic.mergeScratchBytes(entries, product);
    } else if (addend.sparse()) {
      scratch += product.shardBytes() + 3 * addend.shardBytes();
    }
    int stage = script.stage(Stage.Kind.ADD, Operand.ADDEND);
    script.add(Verb.ADD, RESULT, stage, new Effort(seconds, 0, 0, scratch));
    script.empty(PIECE);
  }

  /** The entries are unknown. Room for all of them also covers finding them, up to a third. */
  private void sparsify(Storage dense) {
    Storage full = Storage.sparse(dense.distribution(), dense.elementBytes(), dense.entries());
    double seconds = machine.seconds(Cost.SPARSE_ENTRY, 2 * full.shardEntries());
    int stage = script.stage(Stage.Kind.SPARSIFY, 0);
    script.add(Verb.SPARSIFY, RESULT, stage, new Effort(seconds, 0, full.shardBytes(), 0));
  }
}
