package dev.tartan.internal.op;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.elementwise.Expression;
import dev.tartan.array.internal.elementwise.Kernel;
import dev.tartan.array.internal.elementwise.Kernels;
import dev.tartan.array.internal.elementwise.ShortCall;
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
    if (formula instanceof Expr.Constant constant) {
      return constant.value().toArray();
    }
    List<Expr> arguments = formula.arguments();
    if (formula instanceof Expr.User || arguments.size() > 2) {
      return Ufunc.evaluate(bind(formula, inputs));
    }
    boolean unary = arguments.size() == 1;
    Strided x = evaluate(arguments.get(0), inputs);
    Strided y = unary ? x : evaluate(arguments.get(1), inputs);
    Kernel kernel = kernel(formula, x);
    Strided result = ShortCall.of(kernel, x, y);
    return result != null
        ? result
        : Ufunc.evaluate(new Expression(kernel, unary ? List.of(x) : List.of(x, y)));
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
    return formula instanceof Expr.User user
        ? bind(user, arrays)
        : new Expression(kernel(formula, arrays[0]), List.of(arrays));
  }

  private static Kernel kernel(Expr callOrCast, Strided first) {
    return callOrCast instanceof Expr.Call call
        ? call.kernel()
        : Kernels.cast(first.dtype(), callOrCast.dtype());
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
