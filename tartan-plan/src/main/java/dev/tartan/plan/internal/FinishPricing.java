package dev.tartan.plan.internal;

import dev.tartan.layout.Distribution;
import dev.tartan.plan.internal.cost.Cost;
import dev.tartan.plan.internal.cost.Effort;
import dev.tartan.plan.internal.cost.Machine;
import dev.tartan.plan.internal.cost.Storage;
import dev.tartan.plan.internal.cost.Traffic;
import dev.tartan.plan.internal.mapping.Operand;
import dev.tartan.plan.internal.mapping.Spread;
import dev.tartan.plan.internal.program.Finish;
import dev.tartan.plan.internal.program.Stage;
import dev.tartan.plan.internal.program.Step;
import dev.tartan.plan.internal.spec.Equation;
import dev.tartan.plan.internal.spec.Labels;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Lays out what follows the last step as stages. */
final class FinishPricing {
  private final Machine machine;
  private final List<Stage> stages = new ArrayList<>();
  private double heldBytes;

  private FinishPricing(Machine machine, double heldBytes) {
    this.machine = machine;
    this.heldBytes = heldBytes;
  }

  static Finish price(Problem problem, Step last) {
    Operand product = last.result();
    boolean isView = last.kernel() == Step.Kernel.VIEW;
    double held = isView ? Stage.peakBytes(last.stages()) : product.storage().shardBytes();
    FinishPricing pricing = new FinishPricing(problem.machine(), held);
    Spread spread = problem.spread(product.distribution());
    Storage made = spread == null ? product.storage() : pricing.spread(problem, product, spread);
    Distribution target =
        Objects.requireNonNullElse(problem.output().target(), made.distribution());
    Storage result = pricing.move(spread == null ? product.id() : Operand.SPREAD, made, target);
    Storage addend = problem.output().addend();
    if (addend != null) {
      pricing.add(result, pricing.move(Operand.ADDEND, addend, target));
    }
    boolean sparse = problem.hasSparseResult();
    if (sparse && !result.sparse()) {
      pricing.sparsify(result);
    }
    return new Finish(target, sparse, spread, List.copyOf(pricing.stages));
  }

  private Storage spread(Problem problem, Operand product, Spread spread) {
    Storage source = move(product.id(), product.storage(), spread.product());
    Storage mask = problem.output().mask();
    mask = mask == null ? null : move(Operand.MASK, mask, spread.result());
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
    stage(Stage.Kind.SPREAD, Operand.SPREAD, new Effort(seconds, 0, result.shardBytes(), scratch));
    return result;
  }

  private Storage move(int id, Storage from, Distribution target) {
    Effort effort = Traffic.move(from, target, machine);
    if (!effort.equals(Effort.NONE)) {
      stage(Stage.Kind.MOVE, id, effort);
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
      scratch += 3 * entries * product.entryBytes();
    } else if (addend.sparse()) {
      scratch += product.shardBytes() + 3 * addend.shardBytes();
    }
    stage(Stage.Kind.ADD, Operand.ADDEND, new Effort(seconds, 0, 0, scratch));
  }

  private void sparsify(Storage dense) {
    Storage full = Storage.sparse(dense.distribution(), dense.elementBytes(), dense.entries());
    double seconds = machine.seconds(Cost.SPARSE_ENTRY, 2 * full.shardEntries());
    stage(Stage.Kind.SPARSIFY, 0, new Effort(seconds, 0, full.shardBytes(), 0));
  }

  private void stage(Stage.Kind kind, int subject, Effort effort) {
    stages.add(Stage.of(kind, subject, effort, heldBytes));
    heldBytes += effort.keptBytes();
  }
}
