package dev.tartan.array.internal;

import dev.tartan.array.DType;

/** The range of each integer type, and arithmetic that stays inside it. BOOL spans 0 to 1. */
public final class IntegerLimits {
  private IntegerLimits() {}

  /** Whether elements of this type are integers or booleans, and so are handled as longs. */
  public static boolean isIntegral(DType dtype) {
    return dtype.isInteger() || dtype == DType.BOOL;
  }

  /** The smallest value of an integral type. */
  public static long min(DType dtype) {
    return dtype == DType.BOOL || dtype == DType.UINT8 ? 0 : -max(dtype) - 1;
  }

  /** The largest value of an integral type. */
  public static long max(DType dtype) {
    return switch (dtype) {
      case BOOL -> 1;
      case INT8 -> Byte.MAX_VALUE;
      case UINT8 -> 255;
      case INT16 -> Short.MAX_VALUE;
      case INT32 -> Integer.MAX_VALUE;
      case INT64 -> Long.MAX_VALUE;
      case FLOAT32, FLOAT64, COMPLEX64, COMPLEX128 ->
          throw new IllegalArgumentException(dtype + " is not an integer type");
    };
  }

  /** Returns x + y, or the limit of long that it passes. */
  public static long saturatedSum(long x, long y) {
    long sum = x + y;
    return ((x ^ sum) & (y ^ sum)) < 0 ? (x >> 63) ^ Long.MAX_VALUE : sum;
  }

  /** Returns x * y, or the limit of long that it passes. */
  public static long saturatedProduct(long x, long y) {
    long product = x * y;
    return Math.multiplyHigh(x, y) == product >> 63 ? product : ((x ^ y) >> 63) ^ Long.MAX_VALUE;
  }
}
