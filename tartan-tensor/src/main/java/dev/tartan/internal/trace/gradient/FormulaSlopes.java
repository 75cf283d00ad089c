package dev.tartan.internal.trace.gradient;

import dev.tartan.array.internal.elementwise.Derivative;
import dev.tartan.array.internal.elementwise.Derivatives;
import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.array.internal.sparse.Scalar;
import dev.tartan.internal.composite.Rearrangements;
import dev.tartan.internal.op.ElementMap;
import dev.tartan.internal.op.Expr;
import dev.tartan.internal.op.Formulas;
import dev.tartan.internal.op.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Passes a slope through an elementwise formula, by the derivatives in the table of operations.
 * Each operation in a derivative becomes a primitive of its own, so that a product with a sparse
 * tensor stays sparse.
 */
final class FormulaSlopes {
  private final Step step;
  private final long[] shape;
  private final List<@Nullable Value> slopes;

  /** Each node's value, or a constant where it reads no operand. */
  private final Map<Expr, Object> known = new HashMap<>();

  FormulaSlopes(Step step) {
    this.step = step;
    this.shape = Rearrangements.commonShape(step.operands);
    this.slopes = step.each(_ -> null);
  }

  /** Returns the operands' slopes, given the formula's slope and, if it is at hand, its value. */
  List<@Nullable Value> of(Expr formula, Value slope, @Nullable Value result) {
    if (result != null) {
      known.put(formula, result);
    }
    if (varies(formula)) {
      pass(formula, slope);
    }
    return slopes;
  }

  /** Returns the value of a formula that reads an operand. */
  Value value(Expr formula) {
    return (Value) evaluate(formula);
  }

  private boolean varies(Expr node) {
    if (node instanceof Expr.Input input) {
      return step.wants(input.position());
    }
    return (node.dtype().isFloating() || node.dtype().isComplex())
        && node.arguments().stream().anyMatch(this::varies);
  }

  private void pass(Expr node, Value slope) {
    switch (node) {
      case Expr.Input input -> receive(input.position(), slope);
      case Expr.Cast cast -> pass(cast.argument(), Slopes.cast(slope, cast.argument().dtype()));
      case Expr.User user -> throw Step.noDerivative("the function given to " + user.name());
      case Expr.Call call -> {
        for (int i = 0; i < call.arguments().size(); i++) {
          if (varies(call.arguments().get(i))) {
            pass(call, i, slope);
          }
        }
      }
      case Expr.Constant _ -> throw new AssertionError("a constant does not vary");
    }
  }

  private void pass(Expr.Call call, int argument, Value slope) {
    Derivative derivative = Derivatives.of(call.op(), argument, call.kernel().input().isComplex());
    if (derivative == Derivative.Absent.UNDEFINED) {
      throw Step.noDerivative(call.op().label());
    }
    if (derivative instanceof Derivative.Term term
        && evaluate(term, call, slope) instanceof Value passed) {
      Expr next = call.arguments().get(argument);
      pass(next, Slopes.cast(passed, next.dtype()));
    }
  }

  private void receive(int position, Value slope) {
    Value operand = step.operand(position);
    Value own =
        Arrays.equals(operand.shape(), shape)
            ? slope
            : Slopes.fitted(Slopes.stretched(slope, shape), operand);
    Value earlier = slopes.get(position);
    slopes.set(position, earlier == null ? own : earlier.add(own));
  }

  private Object evaluate(Derivative.Term term, Expr.Call call, Value slope) {
    return switch (term) {
      case Derivative.Literal literal -> literal.value();
      case Derivative.Variable.SLOPE -> slope;
      case Derivative.Variable.RESULT -> evaluate(call);
      case Derivative.Variable.X -> argument(call, 0);
      case Derivative.Variable.Y -> argument(call, 1);
      case Derivative.Variable.Z -> argument(call, 2);
      case Derivative.Call(Op op, List<Derivative.Term> terms) -> {
        Object first = evaluate(terms.getFirst(), call, slope);
        if (op == Op.WHERE && first instanceof Expr.Constant condition) {
          yield evaluate(terms.get(condition.value().isZero() ? 2 : 1), call, slope);
        }
        List<Object> arguments = new ArrayList<>(List.of(first));
        terms.stream().skip(1).forEach(each -> arguments.add(evaluate(each, call, slope)));
        yield apply(leaves -> Expr.call(op, leaves), arguments);
      }
    };
  }

  private Object argument(Expr.Call call, int position) {
    Expr argument = call.arguments().get(position);
    boolean isCondition = call.op() == Op.WHERE && position == 0;
    return evaluate(isCondition ? argument : argument.as(call.kernel().input()));
  }

  private Object evaluate(Expr node) {
    if (node instanceof Expr.Leaf) {
      return node instanceof Expr.Input input ? step.operand(input.position()) : node;
    }
    Object value = known.get(node);
    if (value == null) {
      value =
          apply(
              leaves -> node.with(Arrays.stream(leaves).map(Expr.class::cast).toList()),
              node.arguments().stream().map(this::evaluate).toList());
      known.put(node, value);
    }
    return value;
  }

  /** Applies one operation to values, constants and weak numbers. */
  private static Object apply(Function<Object[], Expr> operation, List<Object> arguments) {
    List<Value> values = new ArrayList<>();
    Object[] leaves = arguments.toArray();
    for (int i = 0; i < leaves.length; i++) {
      if (leaves[i] instanceof Value value) {
        leaves[i] = new Expr.Input(values.size(), value.dtype());
        values.add(value);
      }
    }
    Expr formula = operation.apply(leaves);
    return values.isEmpty()
        ? new Expr.Constant(Scalar.of(Formulas.evaluate(formula)))
        : new ElementMap(formula).on(values.toArray(Value[]::new));
  }
}
