package dev.tartan.array.internal.elementwise;

import dev.tartan.array.DType;
import dev.tartan.array.internal.ClassClones;
import dev.tartan.array.internal.Interruption;
import dev.tartan.array.internal.MemoryScope;
import dev.tartan.array.internal.Strided;
import java.lang.invoke.MethodHandles;
import java.util.List;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.function.LongBinaryOperator;
import java.util.function.LongUnaryOperator;

/** Makes expressions of a user's own functions, which read and give FLOAT64 or INT64. */
public final class UserFunctions {
  /** The loops of {@link UserLoops}, over {@code n} contiguous elements. */
  interface Loops {
    void map(DoubleUnaryOperator function, long out, long x, int n);

    void zip(DoubleBinaryOperator function, long out, long x, long y, int n);

    void mapLong(LongUnaryOperator function, long out, long x, int n);

    void zipLong(LongBinaryOperator function, long out, long x, long y, int n);
  }

  /**
   * One copy for each class of function, not each instance: a lambda that captures a value is a new
   * object at every call, and should still find its compiled loop.
   */
  private static final ClassClones<Loops> CLONES =
      new ClassClones<>(MethodHandles.lookup(), UserLoops.class, Loops.class);

  private static final int CALLS_BETWEEN_CHECKS = 512;

  private UserFunctions() {}

  public static Expression map(DoubleUnaryOperator function, Strided x) {
    return over(mapKernel(function), x);
  }

  public static Expression zip(DoubleBinaryOperator function, Strided x, Strided y) {
    return over(zipKernel(function), x, y);
  }

  public static Expression mapLong(LongUnaryOperator function, Strided x) {
    return over(mapLongKernel(function), x);
  }

  public static Expression zipLong(LongBinaryOperator function, Strided x, Strided y) {
    return over(zipLongKernel(function), x, y);
  }

  public static Kernel mapKernel(DoubleUnaryOperator function) {
    Loops loops = CLONES.with(function.getClass());
    return kernel(DType.FLOAT64, (out, xs, _, _, n) -> loops.map(function, out, xs, n));
  }

  public static Kernel zipKernel(DoubleBinaryOperator function) {
    Loops loops = CLONES.with(function.getClass());
    return kernel(DType.FLOAT64, (out, xs, ys, _, n) -> loops.zip(function, out, xs, ys, n));
  }

  public static Kernel mapLongKernel(LongUnaryOperator function) {
    Loops loops = CLONES.with(function.getClass());
    return kernel(DType.INT64, (out, xs, _, _, n) -> loops.mapLong(function, out, xs, n));
  }

  public static Kernel zipLongKernel(LongBinaryOperator function) {
    Loops loops = CLONES.with(function.getClass());
    return kernel(DType.INT64, (out, xs, ys, _, n) -> loops.zipLong(function, out, xs, ys, n));
  }

  /** Refuses an operand whose values a function of {@code dtype} cannot hold. */
  public static void requireTakes(DType dtype, DType operand) {
    if (operand.promote(dtype) != dtype) {
      throw new IllegalArgumentException(
          "a function of %s cannot take %s elements; convert them with astype"
              .formatted(dtype == DType.INT64 ? "longs" : "doubles", operand));
    }
  }

  private static Kernel kernel(DType dtype, Loop loop) {
    return new Kernel(dtype, dtype, interruptible(loop), null);
  }

  private static Expression over(Kernel kernel, Strided... operands) {
    for (Strided operand : operands) {
      requireTakes(kernel.input(), operand.dtype());
    }
    return new Expression(kernel, List.of(operands));
  }

  /** A user's function may be slow, so few of its calls lie between two checks. */
  private static Loop interruptible(Loop loop) {
    return (out, xs, ys, zs, n) ->
        MemoryScope.asUser(
            () -> {
              for (int done = 0; done < n; done += CALLS_BETWEEN_CHECKS) {
                Interruption.check();
                long at = (long) done * Long.BYTES;
                loop.run(
                    out + at, xs + at, ys + at, zs + at, Math.min(CALLS_BETWEEN_CHECKS, n - done));
              }
              return null;
            });
  }
}
