package dev.tartan.internal.op;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.elementwise.Expression;
import dev.tartan.array.internal.elementwise.Kernels;
import dev.tartan.array.internal.elementwise.Ufunc;
import dev.tartan.array.internal.elementwise.UserFunctions;
import java.util.List;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.function.LongBinaryOperator;
import java.util.function.LongUnaryOperator;

/** Gives formulas their values on one rank's arrays, which broadcast together. */
public final class Formulas {
  private Formulas() {}

  /** Returns the values, in a new array unless the formula is a bare input. */
  public static Strided evaluate(Expr formula, Strided... inputs) {
    if (formula instanceof Expr.Input input) {
      return inputs[input.position()];
    }
    return formula instanceof Expr.Constant constant
        ? constant.value().toArray()
        : Ufunc.evaluate(bind(formula, inputs));
  }

  /** Computes all but the formula's last step, which a kernel can take as it goes. */
  public static Expression bind(Expr formula, Strided... inputs) {
    if (formula instanceof Expr.Leaf) {
      return Expression.of(evaluate(formula, inputs), formula.dtype());
    }
    List<Expr> arguments = formula.arguments();
    Strided[] arrays = new Strided[arguments.size()];
    for (int i = 0; i < arrays.length; i++) {
      arrays[i] = evaluate(arguments.get(i), inputs);
    }
    if (formula instanceof Expr.Call call) {
      return new Expression(call.kernel(), List.of(arrays));
    }
    return formula instanceof Expr.User user
        ? bind(user, arrays)
        : new Expression(Kernels.cast(arrays[0].dtype(), formula.dtype()), List.of(arrays));
  }

  private static Expression bind(Expr.User user, Strided[] x) {
    Object function = user.function();
    if (user.dtype() == DType.FLOAT64) {
      return x.length == 1
          ? UserFunctions.map((DoubleUnaryOperator) function, x[0])
          : UserFunctions.zip((DoubleBinaryOperator) function, x[0], x[1]);
    }
    return x.length == 1
        ? UserFunctions.mapLong((LongUnaryOperator) function, x[0])
        : UserFunctions.zipLong((LongBinaryOperator) function, x[0], x[1]);
  }
}
