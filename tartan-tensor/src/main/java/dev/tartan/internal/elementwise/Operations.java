package dev.tartan.internal.elementwise;

import static java.util.Objects.requireNonNull;

import dev.tartan.Tensor;
import dev.tartan.array.DType;
import dev.tartan.array.internal.IntegerLimits;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.elementwise.Expression;
import dev.tartan.array.internal.elementwise.Kernel;
import dev.tartan.array.internal.elementwise.Kernels;
import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.array.internal.elementwise.WeakScalars;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Applies the built-in operations to operands that are each a tensor or a weak Java number. */
public final class Operations {
  private Operations() {}

  /** Applies an operation to operands, of which at least one is a tensor. Collective. */
  public static Tensor apply(Op op, Object... operands) {
    int count = 0;
    DType common = DType.BOOL;
    for (Object operand : operands) {
      if (requireNonNull(operand, "an operand is null") instanceof Tensor tensor) {
        common = common.promote(tensor.dtype());
        count++;
      }
    }
    if (op == Op.POW && common.isFloating() && isTwo(operands[1])) {
      return apply(Op.SQUARE, operands[0]);
    }
    Tensor[] tensors = new Tensor[count];
    @Nullable Strided[] scalars = new Strided[operands.length];
    for (int i = 0, next = 0; i < operands.length; i++) {
      if (operands[i] instanceof Tensor tensor) {
        tensors[next++] = tensor;
      } else {
        scalars[i] = WeakScalars.of(op, common, (Number) operands[i]);
      }
    }
    boolean mayFail = op == Op.POW && IntegerLimits.isIntegral(common);
    boolean isProduct = op == Op.MULTIPLY && count == 2;
    return new Formula(op.label(), mayFail, isProduct, in -> Expression.of(op, merge(scalars, in)))
        .over(tensors);
  }

  private static boolean isTwo(Object exponent) {
    return exponent instanceof Number number && number.doubleValue() == 2;
  }

  /** Fills the gaps between the scalars with the tensors' arrays. */
  private static Strided[] merge(@Nullable Strided[] scalars, Strided[] arrays) {
    if (arrays.length == scalars.length) {
      return arrays;
    }
    Strided[] all = new Strided[scalars.length];
    for (int i = 0, next = 0; i < all.length; i++) {
      Strided scalar = scalars[i];
      all[i] = scalar != null ? scalar : arrays[next++];
    }
    return all;
  }

  /** Casts as NumPy does; a tensor that has the type is returned as it is. */
  public static Tensor cast(Tensor x, DType dtype) {
    if (x.dtype() == dtype) {
      return x;
    }
    Kernel kernel = Kernels.cast(x.dtype(), dtype);
    return new Formula("astype", false, false, in -> new Expression(kernel, List.of(in))).over(x);
  }

  public static Tensor where(Tensor condition, Object x, Object y) {
    return apply(Op.WHERE, cast(condition, DType.BOOL), x, y);
  }

  public static Tensor clip(Tensor x, @Nullable Object low, @Nullable Object high) {
    // An integer bound beyond its own end of the type's range binds nothing, and is no error.
    if (x.dtype().isInteger() && low instanceof Number bound && WeakScalars.isInteger(bound)) {
      low = Math.max(bound.longValue(), IntegerLimits.min(x.dtype()));
    }
    if (x.dtype().isInteger() && high instanceof Number bound && WeakScalars.isInteger(bound)) {
      high = Math.min(bound.longValue(), IntegerLimits.max(x.dtype()));
    }
    if (low == null) {
      return high == null ? x : apply(Op.MINIMUM, x, high);
    }
    return high == null ? apply(Op.MAXIMUM, x, low) : apply(Op.CLIP, x, low, high);
  }
}
