package dev.tartan.internal.exec.tiled;

import static java.util.Objects.requireNonNull;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.SemiringOps;
import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.array.internal.reduce.ReproducibleSum;
import dev.tartan.internal.exec.common.RankWorld;
import dev.tartan.internal.exec.contract.Evaluation;
import dev.tartan.internal.exec.contract.Machines;
import dev.tartan.internal.exec.contract.Plans;
import dev.tartan.internal.op.Contract;
import dev.tartan.internal.op.ElementMap;
import dev.tartan.internal.op.Expr;
import dev.tartan.internal.op.Value;
import dev.tartan.layout.Distribution;
import dev.tartan.plan.Plan;
import dev.tartan.plan.internal.Problem;
import dev.tartan.plan.internal.tiled.TiledProblem;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rule for einsums, of whose operands some are tiled. */
public final class TiledContraction {
  private final Contract contract;
  private final List<Value> factors;
  private final @Nullable Value addend;
  private final DType dtype;

  private TiledContraction(Contract contract, List<Value> operands) {
    this.contract = contract;
    this.factors = operands.subList(0, contract.factors(operands.size()));
    this.addend = contract.beta() == null ? null : operands.get(factors.size());
    if (contract.semiring().kind() != SemiringOps.Kind.PLUS_TIMES) {
      throw refusal("the semiring " + contract.semiring());
    }
    if (contract.masking() != Contract.Masking.NONE) {
      throw refusal("a mask");
    }
    if (contract.format() == Problem.Format.SPARSE || operands.stream().anyMatch(Value::isSparse)) {
      throw refusal("a sparse operand or result");
    }
    if (addend != null
        && contract.equation(operands.stream().map(Value::shape).toList()).spreads()) {
      throw refusal("a repeated or broadcast output index");
    }
    DType common = DType.BOOL;
    for (Value operand : operands) {
      common = common.promote(operand.dtype());
    }
    this.dtype = contract.dtype(common);
  }

  private IllegalArgumentException refusal(String what) {
    return contract.error(
        "tiled tensors do not go with " + what + "; call toDense() on them first");
  }

  /** Not collective. */
  public static Plan plan(Contract contract, List<Value> operands) {
    TiledContraction einsum = new TiledContraction(contract, operands);
    return TiledShard.isAmong(einsum.factors)
        ? TiledEvaluation.plan(einsum.problem())
        : Plans.of(einsum.bare(), einsum.factors);
  }

  public static Value run(Contract contract, List<Value> operands) {
    return new TiledContraction(contract, operands).run();
  }

  private Value run() {
    Value product =
        TiledShard.isAmong(factors)
            ? TiledEvaluation.run(problem(), factors, dtype)
            : Evaluation.run(bare(), factors);
    return addend == null
        ? product
        : plus(product.astype(dtype), addend, requireNonNull(contract.beta()));
  }

  private Value plus(Value product, Value other, Number beta) {
    if (!Arrays.equals(other.shape(), product.shape())) {
      throw contract.error(
          "the addend has shape %s, but the result has shape %s"
              .formatted(Axes.format(other.shape()), Axes.format(product.shape())));
    }
    if (beta.doubleValue() == 0) {
      return product;
    }
    Expr term = new Expr.Input(1, other.dtype()).as(dtype);
    Expr scaled = beta.doubleValue() == 1 ? term : Expr.call(Op.MULTIPLY, term, beta).as(dtype);
    Value sum =
        new ElementMap(Expr.call(Op.ADD, new Expr.Input(0, dtype), scaled)).on(product, other);
    return product.isTiled() ? sum : sum.toDense().redistribute(product.distribution());
  }

  /** Returns the einsum without its addend. */
  private Contract bare() {
    return Contract.of(contract.spec())
        .giving(contract.distribution(), contract.format(), contract.memoryBytes());
  }

  private TiledProblem problem() {
    List<TiledProblem.Factor> described = new ArrayList<>();
    for (Value factor : factors) {
      described.add(
          new TiledProblem.Factor(
              factor instanceof TiledShard tiled ? tiled.tiling() : null,
              factor.distribution(),
              factor.dtype().isComplex(),
              factor.dtype() != dtype,
              factors.indexOf(factor)));
    }
    RankWorld world = (RankWorld) factors.getFirst().world();
    Distribution target = contract.distribution();
    if (target == null && addend != null && !addend.isTiled()) {
      target = addend.distribution();
    }
    return new TiledProblem(
        contract.spec(),
        described,
        dtype.byteSize(),
        addend != null,
        target != null || contract.format() == Problem.Format.DENSE,
        target,
        ReproducibleSum.isEnabled(),
        Machines.of(world),
        contract.memoryBytes() == Contract.DEFAULT_MEMORY
            ? Long.MAX_VALUE
            : contract.memoryBytes());
  }
}
