package dev.tartan;

import dev.tartan.array.DType;
import dev.tartan.array.internal.IntegerLimits;
import java.util.Arrays;

/** Questions about element types. Nothing here is collective. */
public final class Types {
  private Types() {}

  /**
   * The limits of a floating-point type.
   *
   * @param bits the size of a number
   * @param eps the distance from 1 to the next larger number
   * @param min the least finite number, which is negative
   * @param max the greatest finite number
   * @param smallestNormal the least positive number with full precision
   */
  public record FloatInfo(int bits, double eps, double min, double max, double smallestNormal) {}

  /**
   * The limits of an integer type.
   *
   * @param bits the size of a number
   * @param min the least number
   * @param max the greatest number
   */
  public record IntegerInfo(int bits, long min, long max) {}

  /** Returns whether NumPy calls the cast safe, which is when promotion would make it. */
  public static boolean canCast(DType from, DType to) {
    return from.promote(to) == to;
  }

  /** Returns the type in which tensors of these types combine, whatever their order. */
  public static DType resultType(DType first, DType... others) {
    return Arrays.stream(others).reduce(first, DType::promote);
  }

  /** Returns the limits of a floating-point type, or of a complex type's parts. */
  public static FloatInfo finfo(DType dtype) {
    return switch (dtype.realType()) {
      case FLOAT32 ->
          new FloatInfo(
              Float.SIZE, Math.ulp(1f), -Float.MAX_VALUE, Float.MAX_VALUE, Float.MIN_NORMAL);
      case FLOAT64 ->
          new FloatInfo(
              Double.SIZE, Math.ulp(1.0), -Double.MAX_VALUE, Double.MAX_VALUE, Double.MIN_NORMAL);
      default -> throw new IllegalArgumentException(dtype + " is not a floating-point type");
    };
  }

  /** Returns the limits of an integer type. */
  public static IntegerInfo iinfo(DType dtype) {
    if (!dtype.isInteger()) {
      throw new IllegalArgumentException(dtype + " is not an integer type");
    }
    return new IntegerInfo(
        dtype.byteSize() * Byte.SIZE, IntegerLimits.min(dtype), IntegerLimits.max(dtype));
  }
}
