package dev.tartan.internal.op;

import static java.util.Objects.requireNonNull;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.elementwise.Cast;
import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.array.internal.sparse.Scalar;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Applies a formula to the elements of operands that broadcast together. */
public record ElementMap(Expr formula) implements Primitive {
  private static final int TYPES = DType.values().length;

  /** By operation and type, the maps whose operands are all values of that type. */
  private static final @Nullable ElementMap[] PLAIN = new ElementMap[Op.values().length * TYPES];

  /** Applies an operation to values and weak Java numbers, of which at least one is a value. */
  public static Value apply(Op op, Object... operands) {
    int count = 0;
    for (Object operand : operands) {
      count += requireNonNull(operand, "an operand is null") instanceof Value ? 1 : 0;
    }
    if (op == Op.POW
        && operands[0] instanceof Value base
        && base.dtype().isFloating()
        && isTwo(operands[1])) {
      return apply(Op.SQUARE, base);
    }
    Value[] values = new Value[count];
    for (int i = 0, next = 0; i < operands.length; i++) {
      if (operands[i] instanceof Value value) {
        values[next++] = value;
      }
    }
    // The worlds meet first, since operands that visit may differ between the ranks.
    List<Value> met = Worlds.common(List.of(values));
    return of(op, operands).on(met.getFirst().world(), met).getFirst();
  }

  /** Building a formula takes as long as applying it to a small tensor, so the usual ones stay. */
  @SuppressWarnings("EnumOrdinal")
  private static ElementMap of(Op op, Object[] operands) {
    DType dtype = null;
    for (Object operand : operands) {
      if (!(operand instanceof Value value) || (dtype != null && dtype != value.dtype())) {
        return build(op, operands);
      }
      dtype = value.dtype();
    }
    int slot = op.ordinal() * TYPES + requireNonNull(dtype).ordinal();
    ElementMap map = PLAIN[slot];
    if (map == null) {
      map = build(op, operands);
      PLAIN[slot] = map;
    }
    return map;
  }

  private static ElementMap build(Op op, Object[] operands) {
    Object[] arguments = operands.clone();
    for (int i = 0, next = 0; i < operands.length; i++) {
      if (operands[i] instanceof Value value) {
        arguments[i] = new Expr.Input(next++, value.dtype());
      }
    }
    return new ElementMap(Expr.call(op, arguments));
  }

  /** Applies a user's operator on doubles or longs, as {@code dtype} says, to one or two values. */
  public static Value user(String name, Object function, DType dtype, Value... values) {
    List<Expr> inputs = new ArrayList<>();
    for (Value value : values) {
      inputs.add(new Expr.Input(inputs.size(), value.dtype()));
    }
    List<Value> met = Worlds.common(List.of(values));
    Expr formula = new Expr.User(name, requireNonNull(function), inputs, dtype);
    return new ElementMap(formula).on(met.getFirst().world(), met).getFirst();
  }

  private static boolean isTwo(Object exponent) {
    return exponent instanceof Number number && number.doubleValue() == 2;
  }

  /** Casts as NumPy does; a value that has the type is returned as it is. */
  public static Value cast(Value x, DType dtype) {
    if (x.dtype() == dtype) {
      return x;
    }
    Cast.warnOfLoss(x.dtype(), dtype);
    return new ElementMap(new Expr.Input(0, x.dtype()).as(dtype)).on(x);
  }

  /** Returns whether it multiplies two tensors, so that an unstored zero annihilates. */
  public boolean isProduct() {
    return formula instanceof Expr.Call call
        && call.op() == Op.MULTIPLY
        && call.arguments().getFirst() instanceof Expr.Input
        && call.arguments().getLast() instanceof Expr.Input;
  }

  /** Returns whether it multiplies a dense tensor and a sparse one whose fill is zero. */
  public boolean scalesEntries(List<TensorType> operands) {
    return isProduct()
        && operands.stream().anyMatch(operand -> !operand.isSparse())
        && operands.stream().anyMatch(t -> t.isSparse() && (t.fill() == null || t.fill().isZero()));
  }

  @Override
  public String name() {
    return switch (formula) {
      case Expr.Call call -> call.op().label();
      case Expr.User user -> user.name();
      case Expr.Cast _, Expr.Leaf _ -> "astype";
    };
  }

  @Override
  public boolean mayFail() {
    return formula.mayFail();
  }

  /** The storage follows from the operands' kinds and fills alone. */
  @Override
  public List<TensorType> infer(List<TensorType> operands) {
    long[] shape = operands.stream().map(TensorType::shape).reduce(Axes::broadcast).orElseThrow();
    DType dtype = formula.dtype();
    if (scalesEntries(operands)) {
      return List.of(TensorType.sparse(dtype, Scalar.zero(dtype), shape));
    }
    boolean sparse =
        operands.stream().allMatch(t -> t.isSparse() || (t.ndim() == 0 && shape.length > 0));
    return List.of(
        sparse ? TensorType.sparse(dtype, fill(operands), shape) : TensorType.dense(dtype, shape));
  }

  private @Nullable Scalar fill(List<TensorType> operands) {
    Strided[] fills = new Strided[operands.size()];
    for (int i = 0; i < fills.length; i++) {
      TensorType operand = operands.get(i);
      if (operand.ndim() == 0 || operand.fill() == null || mayFail()) {
        return null;
      }
      fills[i] = operand.fill().toArray();
    }
    return Scalar.of(Formulas.evaluate(formula, fills));
  }
}
