package dev.tartan.internal.op;

import dev.tartan.array.DType;
import dev.tartan.array.Monoid;
import dev.tartan.array.internal.MonoidOps;
import dev.tartan.array.internal.elementwise.Kernel;
import dev.tartan.array.internal.elementwise.Kernels;
import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.array.internal.elementwise.Ufunc;
import dev.tartan.array.internal.elementwise.UserFunctions;
import dev.tartan.array.internal.elementwise.WeakScalars;
import dev.tartan.array.internal.sparse.Scalar;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A formula for one element, in terms of the matching elements of numbered operands. */
public sealed interface Expr {
  DType dtype();

  List<Expr> arguments();

  /** Returns this node over other arguments. */
  Expr with(List<Expr> arguments);

  /** A leaf has no arguments. */
  sealed interface Leaf extends Expr {
    @Override
    default List<Expr> arguments() {
      return List.of();
    }

    @Override
    default Expr with(List<Expr> arguments) {
      return this;
    }
  }

  record Input(int position, DType dtype) implements Leaf {}

  record Constant(Scalar value) implements Leaf {
    @Override
    public DType dtype() {
      return value.dtype();
    }
  }

  record Cast(Expr argument, DType dtype) implements Expr {
    @Override
    public List<Expr> arguments() {
      return List.of(argument);
    }

    @Override
    public Expr with(List<Expr> arguments) {
      return arguments.getFirst().as(dtype);
    }

    @Override
    public boolean mayFail() {
      return argument.mayFail();
    }
  }

  /** A row of the table of operations, with the kernel for its arguments' common type. */
  record Call(Op op, List<Expr> arguments, Kernel kernel, boolean mayFail) implements Expr {
    @Override
    public DType dtype() {
      return kernel.output();
    }

    @Override
    public Expr with(List<Expr> others) {
      return call(op, others.toArray());
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Call call && op == call.op && arguments.equals(call.arguments);
    }

    @Override
    public int hashCode() {
      return 31 * op.label().hashCode() + arguments.hashCode();
    }
  }

  /**
   * A user's function, compared by instance.
   *
   * @param function an operator on one or two doubles if the type is FLOAT64, and else on longs
   */
  record User(String name, Object function, List<Expr> arguments, DType dtype) implements Expr {
    public User {
      arguments.forEach(argument -> UserFunctions.requireTakes(dtype, argument.dtype()));
    }

    @Override
    public Expr with(List<Expr> others) {
      return new User(name, function, others, dtype);
    }

    @Override
    public boolean mayFail() {
      return true;
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    public boolean equals(@Nullable Object other) {
      return other instanceof User user
          && function == user.function
          && dtype == user.dtype
          && arguments.equals(user.arguments);
    }

    @Override
    public int hashCode() {
      return 31 * System.identityHashCode(function) + arguments.hashCode();
    }
  }

  /** Applies an operation to expressions and weak Java numbers, which promote as in NumPy 2. */
  static Expr call(Op op, Object... operands) {
    DType strong = DType.BOOL;
    for (Object operand : operands) {
      strong = operand instanceof Expr expr ? strong.promote(expr.dtype()) : strong;
    }
    DType common = strong;
    boolean mayFail = false;
    Expr[] arguments = new Expr[operands.length];
    for (int i = 0; i < operands.length; i++) {
      arguments[i] =
          operands[i] instanceof Expr expr ? expr : weak(op, strong, (Number) operands[i]);
      common = common.promote(arguments[i].dtype());
      mayFail |= arguments[i].mayFail();
    }
    Kernel kernel = Kernels.of(op, common);
    mayFail |= op == Op.POW && kernel.output().isInteger();
    return new Call(op, List.of(arguments), kernel, mayFail);
  }

  private static Expr weak(Op op, DType strong, Number value) {
    DType dtype = WeakScalars.typeOf(op, strong, value);
    return new Constant(
        WeakScalars.isInteger(value)
            ? Scalar.of(dtype, value.longValue())
            : Scalar.of(dtype, value.doubleValue()));
  }

  static Expr real(double value) {
    return new Constant(Scalar.of(DType.FLOAT64, value));
  }

  /** Combines two expressions of one type by a monoid. */
  static Expr combine(Monoid monoid, Expr x, Expr y) {
    MonoidOps ops = MonoidOps.of(monoid);
    DType dtype = x.dtype();
    Op op = Ufunc.operationOf(ops);
    if (op != null) {
      return call(op, x, y).as(dtype);
    }
    return dtype.isFloating()
        ? new User(ops.name(), ops.doubleOperator(), List.of(x, y), DType.FLOAT64).as(dtype)
        : new User(ops.name(), ops.longOperator(dtype), List.of(x, y), DType.INT64).as(dtype);
  }

  default Expr as(DType target) {
    return target == dtype() ? this : new Cast(this, target);
  }

  /** Returns this formula with another in the place of each input. */
  default Expr substitute(Function<Input, Expr> replacement) {
    return this instanceof Input input
        ? replacement.apply(input)
        : with(arguments().stream().map(argument -> argument.substitute(replacement)).toList());
  }

  default boolean reads(int position) {
    return this instanceof Input input
        ? input.position == position
        : arguments().stream().anyMatch(argument -> argument.reads(position));
  }

  /** Returns whether some elements make it throw, which only their rank would notice. */
  default boolean mayFail() {
    return false;
  }
}
