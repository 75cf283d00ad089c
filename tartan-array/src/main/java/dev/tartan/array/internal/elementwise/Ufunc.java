package dev.tartan.array.internal.elementwise;

import dev.tartan.array.DType;
import dev.tartan.array.Monoid;
import dev.tartan.array.internal.MonoidOps;
import dev.tartan.array.internal.Strided;
import org.jspecify.annotations.Nullable;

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
    Op op = operationOf(ops);
    evaluateInto(
        out,
        op != null
            ? Expression.of(op, left, right)
            : dtype.isFloating()
                ? UserFunctions.zip(ops.doubleOperator(), left, right)
                : UserFunctions.zipLong(ops.longOperator(dtype), left, right));
  }

  /** Returns the operation that does what a monoid does, or null for a user's own. */
  public static @Nullable Op operationOf(MonoidOps monoid) {
    return switch (monoid.kind()) {
      case SUM -> Op.ADD;
      case PRODUCT -> Op.MULTIPLY;
      case MIN -> Op.MINIMUM;
      case MAX -> Op.MAXIMUM;
      case AND -> Op.LOGICAL_AND;
      case OR -> Op.LOGICAL_OR;
      case BIT_AND -> Op.BITWISE_AND;
      case BIT_OR -> Op.BITWISE_OR;
      case BIT_XOR -> Op.BITWISE_XOR;
      case USER_DOUBLE, USER_LONG -> null;
    };
  }
}
