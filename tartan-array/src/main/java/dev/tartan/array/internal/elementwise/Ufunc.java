package dev.tartan.array.internal.elementwise;

import dev.tartan.array.DType;
import dev.tartan.array.Monoid;
import dev.tartan.array.internal.MonoidOps;
import dev.tartan.array.internal.Strided;

/** Elementwise operations on one rank's arrays, which broadcast and promote as in NumPy 2. */
public final class Ufunc {
  private Ufunc() {}

  /** Returns the results in a new contiguous array. */
  public static Strided apply(Op op, Strided... operands) {
    return evaluate(Expression.of(op, operands));
  }

  /**
   * Stores the results in {@code out}, broadcast to its shape and cast to its type. It may be one
   * of the operands, but must not overlap one otherwise.
   */
  public static void applyInto(Strided out, Op op, Strided... operands) {
    evaluateInto(out, Expression.of(op, operands));
  }

  /** Returns an expression's values in a new contiguous array. */
  public static Strided evaluate(Expression expression) {
    Strided model = expression.operands().getFirst();
    if (model.ndim() == 0) {
      model = expression.operands().getLast();
    }
    Strided out =
        expression.isFlat(model.layout())
            ? Strided.emptyLike(model, expression.dtype())
            : Strided.empty(expression.dtype(), expression.shape());
    Driver.evaluate(expression, out);
    return out;
  }

  /** As {@link #applyInto}, for an expression. */
  public static void evaluateInto(Strided out, Expression expression) {
    out.requireWritable();
    Driver.evaluate(expression, out);
  }

  /** Sets each element of {@code target} to {@code monoid(target, source)}. */
  public static void combine(Monoid monoid, Strided target, Strided source) {
    combine(monoid, target, source, target);
  }

  /** Stores {@code monoid(left, right)} in {@code out}, which may be either of them. */
  public static void combine(Monoid monoid, Strided left, Strided right, Strided out) {
    MonoidOps ops = MonoidOps.of(monoid);
    DType dtype = out.dtype();
    ops.requireSupports(dtype);
    evaluateInto(
        out,
        switch (ops.kind()) {
          case SUM -> Expression.of(Op.ADD, left, right);
          case PRODUCT -> Expression.of(Op.MULTIPLY, left, right);
          case MIN -> Expression.of(Op.MINIMUM, left, right);
          case MAX -> Expression.of(Op.MAXIMUM, left, right);
          case AND -> Expression.of(Op.LOGICAL_AND, left, right);
          case OR -> Expression.of(Op.LOGICAL_OR, left, right);
          case BIT_AND -> Expression.of(Op.BITWISE_AND, left, right);
          case BIT_OR -> Expression.of(Op.BITWISE_OR, left, right);
          case BIT_XOR -> Expression.of(Op.BITWISE_XOR, left, right);
          case USER_DOUBLE -> UserFunctions.zip(ops.doubleOperator(), left, right);
          case USER_LONG -> UserFunctions.zipLong(ops.longOperator(dtype), left, right);
        });
  }
}
