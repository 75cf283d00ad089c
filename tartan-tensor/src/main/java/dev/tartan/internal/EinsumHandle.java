package dev.tartan.internal;

import static java.util.Objects.requireNonNull;

import dev.tartan.Einsum;
import dev.tartan.Tensor;
import dev.tartan.array.Semiring;
import dev.tartan.array.internal.SemiringOps;
import dev.tartan.internal.composite.TiledFactory;
import dev.tartan.internal.exec.contract.Explained;
import dev.tartan.internal.exec.contract.Plans;
import dev.tartan.internal.exec.tiled.TiledContraction;
import dev.tartan.internal.exec.tiled.TiledShard;
import dev.tartan.internal.op.Contract;
import dev.tartan.internal.op.Interpreters;
import dev.tartan.internal.op.Require;
import dev.tartan.internal.op.Value;
import dev.tartan.internal.op.Worlds;
import dev.tartan.layout.Distribution;
import dev.tartan.plan.Plan;
import dev.tartan.plan.internal.Problem;
import dev.tartan.plan.internal.program.Program;
import dev.tartan.plan.internal.spec.Spec;
import dev.tartan.plan.internal.spec.Subscripts;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The one implementation of {@link Einsum}: what the caller asked for, not yet checked. */
public record EinsumHandle(
    Contract contract,
    List<Value> factors,
    @Nullable Value addend,
    @Nullable Value selection,
    List<UnaryOperator<Value>> averages)
    implements Einsum {
  /** A product with no options. */
  public static EinsumHandle of(Spec spec, List<? extends Tensor> operands) {
    Contract contract = Contract.of(spec);
    if (operands.isEmpty()) {
      throw contract.error("it needs at least one operand");
    }
    return new EinsumHandle(contract, TensorHandle.valuesOf(operands), null, null, List.of());
  }

  @Override
  public Einsum over(Semiring semiring) {
    return with(contract.over(SemiringOps.of(semiring)));
  }

  @Override
  public Einsum plus(double beta, Tensor c) {
    return adding(beta, c);
  }

  @Override
  public Einsum plus(long beta, Tensor c) {
    return adding(beta, c);
  }

  private Einsum adding(Number beta, Tensor c) {
    if (addend != null) {
      throw contract.error(
          "plus was called twice, but an einsum has one addend; add the tensors first");
    }
    return new EinsumHandle(
        contract.plus(beta), factors, TensorHandle.value(c), selection, averages);
  }

  @Override
  public Einsum mask(Tensor mask) {
    return new EinsumHandle(
        contract.masked(Contract.Masking.WHERE_SET),
        factors,
        addend,
        TensorHandle.value(mask),
        averages);
  }

  @Override
  public Einsum maskComplement(Tensor mask) {
    return new EinsumHandle(
        contract.masked(Contract.Masking.WHERE_ZERO),
        factors,
        addend,
        TensorHandle.value(mask),
        averages);
  }

  @Override
  public Einsum memory(long bytes) {
    if (bytes < 0) {
      throw contract.error("the memory budget is " + bytes + " bytes, but cannot be negative");
    }
    return with(contract.giving(contract.distribution(), contract.format(), bytes));
  }

  @Override
  public Einsum distributed(Distribution distribution) {
    return with(
        contract.giving(
            requireNonNull(distribution, "distribution"),
            contract.format(),
            contract.memoryBytes()));
  }

  @Override
  public Einsum sparseOutput() {
    return with(
        contract.giving(contract.distribution(), Problem.Format.SPARSE, contract.memoryBytes()));
  }

  @Override
  public Einsum denseOutput() {
    return with(
        contract.giving(contract.distribution(), Problem.Format.DENSE, contract.memoryBytes()));
  }

  @Override
  public Einsum symmetrize(int... axes) {
    return averaging(axes.clone(), false);
  }

  @Override
  public Einsum antisymmetrize(int... axes) {
    return averaging(axes.clone(), true);
  }

  private Einsum averaging(int[] axes, boolean negates) {
    List<UnaryOperator<Value>> all = new ArrayList<>(averages);
    all.add(result -> TiledFactory.averaged(result, axes, negates));
    return new EinsumHandle(contract, factors, addend, selection, all);
  }

  private Einsum with(Contract changed) {
    return new EinsumHandle(changed, factors, addend, selection, averages);
  }

  /** Returns the factors, and then the addend and the mask if there are any. */
  public List<Value> operands() {
    return addend == null && selection == null
        ? factors
        : Stream.of(factors.stream(), Stream.ofNullable(addend), Stream.ofNullable(selection))
            .flatMap(each -> each)
            .toList();
  }

  @Override
  public Plan plan() {
    List<Value> operands = Worlds.presumed(operands());
    return TiledShard.isAmong(operands)
        ? TiledContraction.plan(contract, operands)
        : Plans.of(contract, operands);
  }

  @Override
  public Tensor evaluate() {
    List<Value> operands = Worlds.common(operands());
    Supplier<Value> product = () -> contract.on(operands.getFirst().world(), operands).getFirst();
    return TensorHandle.tensor(
        averages.isEmpty()
            ? product.get()
            : Interpreters.steps(operands.getFirst(), () -> averaged(product.get())));
  }

  private Value averaged(Value product) {
    Value result = product;
    for (UnaryOperator<Value> average : averages) {
      result = average.apply(result);
    }
    boolean staysDense =
        contract.format() == Problem.Format.DENSE || contract.distribution() != null;
    return staysDense ? result.toDense().redistribute(product.distribution()) : result;
  }

  /** Runs and times the plan. Collective. */
  public Explained explain() {
    operands().stream().filter(Value::isTiled).forEach(x -> Require.dense(x, "timing a plan"));
    return explain((Program) plan());
  }

  /** Runs and times a plan for this einsum's problem, such as a candidate that was not chosen. */
  public Explained explain(Program plan) {
    return Explained.evaluate(contract, Worlds.common(operands()), plan);
  }

  @Override
  public String toString() {
    return "Einsum("
        + Subscripts.quote(contract.spec().text())
        + " over "
        + contract.semiring()
        + ")";
  }
}
