package dev.tartan.array.internal.elementwise;

import dev.tartan.array.DType;
import dev.tartan.array.internal.IntegerLimits;
import dev.tartan.array.internal.Strided;

/**
 * Turns Java numbers into 0-d operands that take on the arrays' type, as Python's do in NumPy 2.
 */
public final class WeakScalars {
  private WeakScalars() {}

  /**
   * Returns a boxed primitive as an operand of {@code op}, beside arrays of type {@code arrays}.
   */
  public static Strided of(Op op, DType arrays, Number value) {
    return isInteger(value)
        ? of(op, arrays, value.longValue())
        : of(op, arrays, value.doubleValue());
  }

  /** Tells boxed integers from boxed floats, and refuses other numbers, which could lose digits. */
  public static boolean isInteger(Number value) {
    return switch (value) {
      case Double _, Float _ -> false;
      case Long _, Integer _, Short _, Byte _ -> true;
      default ->
          throw new IllegalArgumentException(
              "a %s is no scalar operand; pass its doubleValue() or longValue()"
                  .formatted(value.getClass().getSimpleName()));
    };
  }

  /** Returns {@code value} as an operand of {@code op}, beside arrays of type {@code arrays}. */
  public static Strided of(Op op, DType arrays, double value) {
    DType common = arrays.realType().isFloating() ? arrays : DType.FLOAT64;
    return Strided.scalar(Kernels.of(op, common).input(), value);
  }

  /**
   * Returns {@code value} as an operand of {@code op}, beside arrays of type {@code arrays}.
   *
   * @throws IllegalArgumentException if the operation works in an integer type that cannot hold it
   */
  public static Strided of(Op op, DType arrays, long value) {
    Kernel kernel = Kernels.of(op, arrays == DType.BOOL ? DType.INT64 : arrays);
    DType dtype = kernel.input();
    if (!dtype.isInteger()
        || (value >= IntegerLimits.min(dtype) && value <= IntegerLimits.max(dtype))) {
      return Strided.scalar(dtype, value);
    }
    if (kernel.output() == DType.BOOL) {
      return Strided.scalar(DType.INT64, value);
    }
    throw new IllegalArgumentException(
        "%s: %d is out of range for %s; widen the tensor with astype"
            .formatted(op.label(), value, dtype));
  }
}
