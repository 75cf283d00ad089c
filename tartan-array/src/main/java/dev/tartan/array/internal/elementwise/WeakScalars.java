package dev.tartan.array.internal.elementwise;

import dev.tartan.array.DType;
import dev.tartan.array.internal.IntegerLimits;

/** Lets Java numbers take on the type of the arrays beside them, as Python's do in NumPy 2. */
public final class WeakScalars {
  private WeakScalars() {}

  /**
   * Returns the type of a boxed primitive as an operand of {@code op}, beside arrays of a type.
   *
   * @throws IllegalArgumentException if the operation works in an integer type that cannot hold it
   */
  public static DType typeOf(Op op, DType arrays, Number value) {
    if (!isInteger(value)) {
      return Kernels.of(op, arrays.realType().isFloating() ? arrays : DType.FLOAT64).input();
    }
    Kernel kernel = Kernels.of(op, arrays == DType.BOOL ? DType.INT64 : arrays);
    DType dtype = kernel.input();
    long whole = value.longValue();
    if (!dtype.isInteger()
        || (whole >= IntegerLimits.min(dtype) && whole <= IntegerLimits.max(dtype))) {
      return dtype;
    }
    if (kernel.output() == DType.BOOL) {
      return DType.INT64;
    }
    throw new IllegalArgumentException(
        "%s: %d is out of range for %s; widen the tensor with astype"
            .formatted(op.label(), whole, dtype));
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
}
