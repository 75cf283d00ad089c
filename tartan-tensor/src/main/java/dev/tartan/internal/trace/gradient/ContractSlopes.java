package dev.tartan.internal.trace.gradient;

import dev.tartan.array.DType;
import dev.tartan.array.internal.SemiringOps;
import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.array.internal.sparse.Scalar;
import dev.tartan.internal.composite.Factory;
import dev.tartan.internal.op.Contract;
import dev.tartan.internal.op.Convert;
import dev.tartan.internal.op.Create;
import dev.tartan.internal.op.Interpreters;
import dev.tartan.internal.op.Lists;
import dev.tartan.internal.op.Storage;
import dev.tartan.internal.op.Value;
import dev.tartan.plan.internal.spec.Equation;
import dev.tartan.plan.internal.spec.Spec;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The slopes of an einsum. Each factor's is the einsum of the result's slope with the others. */
final class ContractSlopes {
  private ContractSlopes() {}

  static List<@Nullable Value> of(Contract contract, Step step) {
    if (contract.semiring().kind() != SemiringOps.Kind.PLUS_TIMES) {
      throw Step.noDerivative(contract.name() + " over " + contract.semiring());
    }
    List<Value> factors = step.operands.subList(0, contract.factors(step.operands.size()));
    Equation equation = contract.equation(step.operands.stream().map(Value::shape).toList());
    Value g = slopeOfProduct(contract, step);
    Number beta = contract.beta();
    return step.each(
        i -> {
          if (i < factors.size()) {
            return ofFactor(i, factors, equation, g);
          }
          return i == factors.size() && beta != null ? step.compactSlope().mul(beta) : null;
        });
  }

  /** Returns the slope where the mask keeps the product, in a form that an einsum takes. */
  private static Value slopeOfProduct(Contract contract, Step step) {
    if (contract.masking() == Contract.Masking.NONE) {
      return zeroFilled(step.slope());
    }
    Value mask = step.operands.getLast().astype(DType.BOOL);
    Value kept = contract.masking() == Contract.Masking.WHERE_SET ? mask : mask.map(Op.LOGICAL_NOT);
    if (!isZeroFilled(kept)) {
      return kept.toDense().map(Op.WHERE, step.compactSlope(), 0);
    }
    Value entries = step.compactSlope().mul(kept);
    return new Convert(Storage.SPARSE, Scalar.zero(entries.dtype())).on(entries);
  }

  private static Value zeroFilled(Value x) {
    return isZeroFilled(x) ? x : x.toDense();
  }

  private static boolean isZeroFilled(Value x) {
    Scalar fill = x.fill();
    return x.isSparse() && fill != null && fill.isZero();
  }

  private static Value ofFactor(int position, List<Value> factors, Equation equation, Value g) {
    Value factor = factors.get(position);
    List<Value> operands = new ArrayList<>(List.of(g));
    List<List<Integer>> inputs = new ArrayList<>(List.of(Lists.of(equation.written().toArray())));
    for (int i = 0; i < factors.size(); i++) {
      if (i != position) {
        operands.add(Slopes.conjugate(factors.get(i)));
        inputs.add(Lists.of(equation.input(i).toArray()));
      }
    }
    // A repeated index reads a diagonal, to which an identity matrix confines the slope.
    int[] labels = equation.input(position).toArray();
    for (int axis = 0; axis < labels.length; axis++) {
      if (equation.input(position).indexOf(labels[axis]) < axis) {
        int fresh = equation.labelCount() + axis;
        long side = factor.extent(axis);
        operands.add(Factory.automatic(g.world()).create(g.dtype(), new Create.Eye(0), side, side));
        inputs.add(List.of(labels[axis], fresh));
        labels[axis] = fresh;
      }
    }
    // Along an index that only this factor has, the slope is the same throughout.
    List<Integer> output = new ArrayList<>();
    List<Integer> constant = new ArrayList<>();
    for (int axis = 0; axis < labels.length; axis++) {
      Integer label = labels[axis];
      if (inputs.stream().anyMatch(input -> input.contains(label))) {
        output.add(label);
      } else {
        constant.add(axis);
      }
    }
    Contract product = Contract.of(Spec.ofLabels(inputs, output));
    if (constant.isEmpty() && !factor.isSparse() && !Interpreters.defers()) {
      product = product.giving(factor.distribution(), product.format(), product.memoryBytes());
    }
    return ViewSlopes.withAxes(product.on(operands.toArray(Value[]::new)), constant);
  }
}
