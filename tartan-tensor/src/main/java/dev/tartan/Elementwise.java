package dev.tartan;

import static dev.tartan.internal.TensorHandle.tensor;
import static dev.tartan.internal.TensorHandle.value;

import dev.tartan.array.DType;
import dev.tartan.array.NdArray;
import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.internal.composite.Formulae;
import dev.tartan.internal.op.ElementMap;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.function.LongBinaryOperator;
import java.util.function.LongUnaryOperator;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * NumPy's functions of single elements, under the array API standard's names.
 *
 * <p>Every function here is collective and returns a new tensor. Operands broadcast, and their
 * types promote as in NumPy 2. If they lie differently, the result lies as the one for which the
 * least data moves. It is sparse when all its tensor operands are, and when a zero-filled sparse
 * tensor multiplies a dense one.
 *
 * <p>A {@code Number} is a weak scalar: it takes on the tensors' type if that is of its kind, so
 * {@code pow(x, 0.5)} keeps FLOAT32 and {@code add(x, 1)} keeps INT8. An integer that the type
 * cannot hold is refused, except in a comparison.
 */
public final class Elementwise {
  private Elementwise() {}

  /** Returns {@code x + y}. Integers wrap, and booleans combine by or. */
  public static Tensor add(Tensor x, Tensor y) {
    return apply(Op.ADD, x, y);
  }

  /** As {@link #add(Tensor, Tensor)}, with a weak scalar y. */
  public static Tensor add(Tensor x, Number y) {
    return apply(Op.ADD, x, y);
  }

  /** As {@link #add(Tensor, Tensor)}, with a weak scalar x. */
  public static Tensor add(Number x, Tensor y) {
    return apply(Op.ADD, x, y);
  }

  /** Returns {@code x - y}. Booleans are refused. */
  public static Tensor subtract(Tensor x, Tensor y) {
    return apply(Op.SUBTRACT, x, y);
  }

  /** As {@link #subtract(Tensor, Tensor)}, with a weak scalar y. */
  public static Tensor subtract(Tensor x, Number y) {
    return apply(Op.SUBTRACT, x, y);
  }

  /** As {@link #subtract(Tensor, Tensor)}, with a weak scalar x. */
  public static Tensor subtract(Number x, Tensor y) {
    return apply(Op.SUBTRACT, x, y);
  }

  /** Returns {@code x * y}. Integers wrap, and booleans combine by and. */
  public static Tensor multiply(Tensor x, Tensor y) {
    return apply(Op.MULTIPLY, x, y);
  }

  /** As {@link #multiply(Tensor, Tensor)}, with a weak scalar y. */
  public static Tensor multiply(Tensor x, Number y) {
    return apply(Op.MULTIPLY, x, y);
  }

  /** As {@link #multiply(Tensor, Tensor)}, with a weak scalar x. */
  public static Tensor multiply(Number x, Tensor y) {
    return apply(Op.MULTIPLY, x, y);
  }

  /** Returns {@code x / y}. Integers divide to FLOAT64. */
  public static Tensor divide(Tensor x, Tensor y) {
    return apply(Op.DIVIDE, x, y);
  }

  /** As {@link #divide(Tensor, Tensor)}, with a weak scalar y. */
  public static Tensor divide(Tensor x, Number y) {
    return apply(Op.DIVIDE, x, y);
  }

  /** As {@link #divide(Tensor, Tensor)}, with a weak scalar x. */
  public static Tensor divide(Number x, Tensor y) {
    return apply(Op.DIVIDE, x, y);
  }

  /** Returns {@code x / y} rounded down. An integer divided by 0 gives 0. */
  public static Tensor floorDivide(Tensor x, Tensor y) {
    return apply(Op.FLOOR_DIVIDE, x, y);
  }

  /** As {@link #floorDivide(Tensor, Tensor)}, with a weak scalar y. */
  public static Tensor floorDivide(Tensor x, Number y) {
    return apply(Op.FLOOR_DIVIDE, x, y);
  }

  /** As {@link #floorDivide(Tensor, Tensor)}, with a weak scalar x. */
  public static Tensor floorDivide(Number x, Tensor y) {
    return apply(Op.FLOOR_DIVIDE, x, y);
  }

  /** Returns what {@link #floorDivide} leaves over, which has the sign of y. */
  public static Tensor remainder(Tensor x, Tensor y) {
    return apply(Op.REMAINDER, x, y);
  }

  /** As {@link #remainder(Tensor, Tensor)}, with a weak scalar y. */
  public static Tensor remainder(Tensor x, Number y) {
    return apply(Op.REMAINDER, x, y);
  }

  /** As {@link #remainder(Tensor, Tensor)}, with a weak scalar x. */
  public static Tensor remainder(Number x, Tensor y) {
    return apply(Op.REMAINDER, x, y);
  }

  /** Returns x to the power y. An integer to a negative integer power is refused. */
  public static Tensor pow(Tensor x, Tensor y) {
    return apply(Op.POW, x, y);
  }

  /** As {@link #pow(Tensor, Tensor)}, with a weak scalar y. */
  public static Tensor pow(Tensor x, Number y) {
    return apply(Op.POW, x, y);
  }

  /** As {@link #pow(Tensor, Tensor)}, with a weak scalar x. */
  public static Tensor pow(Number x, Tensor y) {
    return apply(Op.POW, x, y);
  }

  /** Returns {@code x + alpha * y} in one pass, with no temporary. */
  public static Tensor addScaled(Tensor x, Tensor alpha, Tensor y) {
    return apply(Op.ADD_SCALED, x, alpha, y);
  }

  /** As {@link #addScaled(Tensor, Tensor, Tensor)}, with a weak scalar alpha. */
  public static Tensor addScaled(Tensor x, Number alpha, Tensor y) {
    return apply(Op.ADD_SCALED, x, alpha, y);
  }

  /** Returns a copy of x. Booleans are refused. */
  public static Tensor positive(Tensor x) {
    return apply(Op.POSITIVE, x);
  }

  /** Returns {@code -x}. Booleans are refused. */
  public static Tensor negative(Tensor x) {
    return apply(Op.NEGATIVE, x);
  }

  /** Returns {@code 1 / x}. Integers stay integers, as in NumPy. */
  public static Tensor reciprocal(Tensor x) {
    return apply(Op.RECIPROCAL, x);
  }

  /** Returns {@code x * x}. */
  public static Tensor square(Tensor x) {
    return apply(Op.SQUARE, x);
  }

  /** Returns the square root. */
  public static Tensor sqrt(Tensor x) {
    return apply(Op.SQRT, x);
  }

  /** Returns {@code sqrt(x * x + y * y)}, without overflow on the way. */
  public static Tensor hypot(Tensor x, Tensor y) {
    return apply(Op.HYPOT, x, y);
  }

  /** As {@link #hypot(Tensor, Tensor)}, with a weak scalar y. */
  public static Tensor hypot(Tensor x, Number y) {
    return apply(Op.HYPOT, x, y);
  }

  /** As {@link #hypot(Tensor, Tensor)}, with a weak scalar x. */
  public static Tensor hypot(Number x, Tensor y) {
    return apply(Op.HYPOT, x, y);
  }

  /** Returns the magnitude, which is real for complex x. */
  public static Tensor abs(Tensor x) {
    return apply(Op.ABS, x);
  }

  /** Returns -1, 0, 1 or NaN; for complex x, {@code x / abs(x)}. */
  public static Tensor sign(Tensor x) {
    return apply(Op.SIGN, x);
  }

  /** Returns whether the sign bit is set, as it is in -0.0. */
  public static Tensor signbit(Tensor x) {
    return apply(Op.SIGNBIT, x);
  }

  /** Returns the magnitude of x with the sign of y. */
  public static Tensor copysign(Tensor x, Tensor y) {
    return apply(Op.COPYSIGN, x, y);
  }

  /** As {@link #copysign(Tensor, Tensor)}, with a weak scalar y. */
  public static Tensor copysign(Tensor x, Number y) {
    return apply(Op.COPYSIGN, x, y);
  }

  /** As {@link #copysign(Tensor, Tensor)}, with a weak scalar x. */
  public static Tensor copysign(Number x, Tensor y) {
    return apply(Op.COPYSIGN, x, y);
  }

  /** Returns the floating-point number next to x in the direction of y. */
  public static Tensor nextafter(Tensor x, Tensor y) {
    return apply(Op.NEXTAFTER, x, y);
  }

  /** As {@link #nextafter(Tensor, Tensor)}, with a weak scalar y. */
  public static Tensor nextafter(Tensor x, Number y) {
    return apply(Op.NEXTAFTER, x, y);
  }

  /** As {@link #nextafter(Tensor, Tensor)}, with a weak scalar x. */
  public static Tensor nextafter(Number x, Tensor y) {
    return apply(Op.NEXTAFTER, x, y);
  }

  /** Returns the real parts. */
  public static Tensor real(Tensor x) {
    return apply(Op.REAL, x);
  }

  /** Returns the imaginary parts, which are 0 for real x. */
  public static Tensor imag(Tensor x) {
    return apply(Op.IMAG, x);
  }

  /** Returns the complex conjugate. */
  public static Tensor conj(Tensor x) {
    return apply(Op.CONJ, x);
  }

  /** Returns the complex numbers with real parts x and imaginary parts y. */
  public static Tensor complex(Tensor x, Tensor y) {
    return apply(Op.COMPLEX, x, y);
  }

  /** Returns x rounded up, in its own type. */
  public static Tensor ceil(Tensor x) {
    return apply(Op.CEIL, x);
  }

  /** Returns x rounded down, in its own type. */
  public static Tensor floor(Tensor x) {
    return apply(Op.FLOOR, x);
  }

  /** Returns x rounded towards zero, in its own type. */
  public static Tensor trunc(Tensor x) {
    return apply(Op.TRUNC, x);
  }

  /** Returns the nearest whole number; halves go to the even one. */
  public static Tensor round(Tensor x) {
    return apply(Op.ROUND, x);
  }

  /** Returns e to the power x. */
  public static Tensor exp(Tensor x) {
    return apply(Op.EXP, x);
  }

  /** Returns {@code exp(x) - 1}, accurately near 0. */
  public static Tensor expm1(Tensor x) {
    return apply(Op.EXPM1, x);
  }

  /** Returns the natural logarithm. */
  public static Tensor log(Tensor x) {
    return apply(Op.LOG, x);
  }

  /** Returns {@code log(1 + x)}, accurately near 0. */
  public static Tensor log1p(Tensor x) {
    return apply(Op.LOG1P, x);
  }

  /** Returns the logarithm to base 2. */
  public static Tensor log2(Tensor x) {
    return apply(Op.LOG2, x);
  }

  /** Returns the logarithm to base 10. */
  public static Tensor log10(Tensor x) {
    return apply(Op.LOG10, x);
  }

  /** Returns {@code log(exp(x) + exp(y))}, without overflow on the way. */
  public static Tensor logaddexp(Tensor x, Tensor y) {
    return apply(Op.LOGADDEXP, x, y);
  }

  /** As {@link #logaddexp(Tensor, Tensor)}, with a weak scalar y. */
  public static Tensor logaddexp(Tensor x, Number y) {
    return apply(Op.LOGADDEXP, x, y);
  }

  /** As {@link #logaddexp(Tensor, Tensor)}, with a weak scalar x. */
  public static Tensor logaddexp(Number x, Tensor y) {
    return apply(Op.LOGADDEXP, x, y);
  }

  /** Returns the sine of an angle in radians. */
  public static Tensor sin(Tensor x) {
    return apply(Op.SIN, x);
  }

  /** Returns the cosine of an angle in radians. */
  public static Tensor cos(Tensor x) {
    return apply(Op.COS, x);
  }

  /** Returns the tangent of an angle in radians. */
  public static Tensor tan(Tensor x) {
    return apply(Op.TAN, x);
  }

  /** Returns the inverse sine, in radians. */
  public static Tensor asin(Tensor x) {
    return apply(Op.ASIN, x);
  }

  /** Returns the inverse cosine, in radians. */
  public static Tensor acos(Tensor x) {
    return apply(Op.ACOS, x);
  }

  /** Returns the inverse tangent, in radians. */
  public static Tensor atan(Tensor x) {
    return apply(Op.ATAN, x);
  }

  /** Returns the inverse tangent of {@code x / y}, in the quadrant that their signs give. */
  public static Tensor atan2(Tensor x, Tensor y) {
    return apply(Op.ATAN2, x, y);
  }

  /** As {@link #atan2(Tensor, Tensor)}, with a weak scalar y. */
  public static Tensor atan2(Tensor x, Number y) {
    return apply(Op.ATAN2, x, y);
  }

  /** As {@link #atan2(Tensor, Tensor)}, with a weak scalar x. */
  public static Tensor atan2(Number x, Tensor y) {
    return apply(Op.ATAN2, x, y);
  }

  /** Returns the hyperbolic sine. */
  public static Tensor sinh(Tensor x) {
    return apply(Op.SINH, x);
  }

  /** Returns the hyperbolic cosine. */
  public static Tensor cosh(Tensor x) {
    return apply(Op.COSH, x);
  }

  /** Returns the logistic function {@code 1 / (1 + exp(-x))} of real numbers, without overflow. */
  public static Tensor sigmoid(Tensor x) {
    return apply(Op.SIGMOID, x);
  }

  /** Returns the error function of real numbers. */
  public static Tensor erf(Tensor x) {
    return apply(Op.ERF, x);
  }

  /** Returns the hyperbolic tangent. */
  public static Tensor tanh(Tensor x) {
    return apply(Op.TANH, x);
  }

  /** Returns the inverse hyperbolic sine. */
  public static Tensor asinh(Tensor x) {
    return apply(Op.ASINH, x);
  }

  /** Returns the inverse hyperbolic cosine. */
  public static Tensor acosh(Tensor x) {
    return apply(Op.ACOSH, x);
  }

  /** Returns the inverse hyperbolic tangent. */
  public static Tensor atanh(Tensor x) {
    return apply(Op.ATANH, x);
  }

  /** Returns {@code x == y}, as BOOL. NaN equals nothing. */
  public static Tensor equal(Tensor x, Tensor y) {
    return apply(Op.EQUAL, x, y);
  }

  /** As {@link #equal(Tensor, Tensor)}, with a weak scalar y. */
  public static Tensor equal(Tensor x, Number y) {
    return apply(Op.EQUAL, x, y);
  }

  /** As {@link #equal(Tensor, Tensor)}, with a weak scalar x. */
  public static Tensor equal(Number x, Tensor y) {
    return apply(Op.EQUAL, x, y);
  }

  /** Returns {@code x != y}, as BOOL. */
  public static Tensor notEqual(Tensor x, Tensor y) {
    return apply(Op.NOT_EQUAL, x, y);
  }

  /** As {@link #notEqual(Tensor, Tensor)}, with a weak scalar y. */
  public static Tensor notEqual(Tensor x, Number y) {
    return apply(Op.NOT_EQUAL, x, y);
  }

  /** As {@link #notEqual(Tensor, Tensor)}, with a weak scalar x. */
  public static Tensor notEqual(Number x, Tensor y) {
    return apply(Op.NOT_EQUAL, x, y);
  }

  /** Returns {@code x < y}, as BOOL. */
  public static Tensor less(Tensor x, Tensor y) {
    return apply(Op.LESS, x, y);
  }

  /** As {@link #less(Tensor, Tensor)}, with a weak scalar y. */
  public static Tensor less(Tensor x, Number y) {
    return apply(Op.LESS, x, y);
  }

  /** As {@link #less(Tensor, Tensor)}, with a weak scalar x. */
  public static Tensor less(Number x, Tensor y) {
    return apply(Op.LESS, x, y);
  }

  /** Returns {@code x <= y}, as BOOL. */
  public static Tensor lessEqual(Tensor x, Tensor y) {
    return apply(Op.LESS_EQUAL, x, y);
  }

  /** As {@link #lessEqual(Tensor, Tensor)}, with a weak scalar y. */
  public static Tensor lessEqual(Tensor x, Number y) {
    return apply(Op.LESS_EQUAL, x, y);
  }

  /** As {@link #lessEqual(Tensor, Tensor)}, with a weak scalar x. */
  public static Tensor lessEqual(Number x, Tensor y) {
    return apply(Op.LESS_EQUAL, x, y);
  }

  /** Returns {@code x > y}, as BOOL. */
  public static Tensor greater(Tensor x, Tensor y) {
    return apply(Op.GREATER, x, y);
  }

  /** As {@link #greater(Tensor, Tensor)}, with a weak scalar y. */
  public static Tensor greater(Tensor x, Number y) {
    return apply(Op.GREATER, x, y);
  }

  /** As {@link #greater(Tensor, Tensor)}, with a weak scalar x. */
  public static Tensor greater(Number x, Tensor y) {
    return apply(Op.GREATER, x, y);
  }

  /** Returns {@code x >= y}, as BOOL. */
  public static Tensor greaterEqual(Tensor x, Tensor y) {
    return apply(Op.GREATER_EQUAL, x, y);
  }

  /** As {@link #greaterEqual(Tensor, Tensor)}, with a weak scalar y. */
  public static Tensor greaterEqual(Tensor x, Number y) {
    return apply(Op.GREATER_EQUAL, x, y);
  }

  /** As {@link #greaterEqual(Tensor, Tensor)}, with a weak scalar x. */
  public static Tensor greaterEqual(Number x, Tensor y) {
    return apply(Op.GREATER_EQUAL, x, y);
  }

  /** Returns whether x, or a part of it, is NaN. */
  public static Tensor isnan(Tensor x) {
    return apply(Op.ISNAN, x);
  }

  /** Returns whether x, or a part of it, is infinite. */
  public static Tensor isinf(Tensor x) {
    return apply(Op.ISINF, x);
  }

  /** Returns whether x is neither infinite nor NaN. */
  public static Tensor isfinite(Tensor x) {
    return apply(Op.ISFINITE, x);
  }

  /** Returns the larger of x and y, or NaN if either is. */
  public static Tensor maximum(Tensor x, Tensor y) {
    return apply(Op.MAXIMUM, x, y);
  }

  /** As {@link #maximum(Tensor, Tensor)}, with a weak scalar y. */
  public static Tensor maximum(Tensor x, Number y) {
    return apply(Op.MAXIMUM, x, y);
  }

  /** As {@link #maximum(Tensor, Tensor)}, with a weak scalar x. */
  public static Tensor maximum(Number x, Tensor y) {
    return apply(Op.MAXIMUM, x, y);
  }

  /** Returns the smaller of x and y, or NaN if either is. */
  public static Tensor minimum(Tensor x, Tensor y) {
    return apply(Op.MINIMUM, x, y);
  }

  /** As {@link #minimum(Tensor, Tensor)}, with a weak scalar y. */
  public static Tensor minimum(Tensor x, Number y) {
    return apply(Op.MINIMUM, x, y);
  }

  /** As {@link #minimum(Tensor, Tensor)}, with a weak scalar x. */
  public static Tensor minimum(Number x, Tensor y) {
    return apply(Op.MINIMUM, x, y);
  }

  /** Returns {@code minimum(maximum(x, low), high)} in one pass. A null bound is no bound. */
  public static Tensor clip(Tensor x, @Nullable Tensor low, @Nullable Tensor high) {
    return tensor(
        x,
        Formulae.clip(
            value(x), low == null ? null : value(low), high == null ? null : value(high)));
  }

  /** As {@link #clip(Tensor, Tensor, Tensor)}, with weak scalar bounds. */
  public static Tensor clip(Tensor x, @Nullable Number low, @Nullable Number high) {
    return tensor(x, Formulae.clip(value(x), low, high));
  }

  /** Returns x where the condition is not zero, and y elsewhere. */
  public static Tensor where(Tensor condition, Tensor x, Tensor y) {
    return tensor(Formulae.where(value(condition), operand(x), operand(y)));
  }

  /** As {@link #where(Tensor, Tensor, Tensor)}, with a weak scalar y. */
  public static Tensor where(Tensor condition, Tensor x, Number y) {
    return tensor(Formulae.where(value(condition), operand(x), operand(y)));
  }

  /** As {@link #where(Tensor, Tensor, Tensor)}, with a weak scalar x. */
  public static Tensor where(Tensor condition, Number x, Tensor y) {
    return tensor(Formulae.where(value(condition), operand(x), operand(y)));
  }

  /** As {@link #where(Tensor, Tensor, Tensor)}, with two scalars: INT64 or FLOAT64. */
  public static Tensor where(Tensor condition, Number x, Number y) {
    return tensor(Formulae.where(value(condition), operand(x), operand(y)));
  }

  /** Returns whether neither x nor y is zero. */
  public static Tensor logicalAnd(Tensor x, Tensor y) {
    return apply(Op.LOGICAL_AND, x, y);
  }

  /** Returns whether x or y is not zero. */
  public static Tensor logicalOr(Tensor x, Tensor y) {
    return apply(Op.LOGICAL_OR, x, y);
  }

  /** Returns whether exactly one of x and y is zero. */
  public static Tensor logicalXor(Tensor x, Tensor y) {
    return apply(Op.LOGICAL_XOR, x, y);
  }

  /** Returns whether x is zero. */
  public static Tensor logicalNot(Tensor x) {
    return apply(Op.LOGICAL_NOT, x);
  }

  /** Returns {@code x & y}, for integers or booleans. */
  public static Tensor bitwiseAnd(Tensor x, Tensor y) {
    return apply(Op.BITWISE_AND, x, y);
  }

  /** As {@link #bitwiseAnd(Tensor, Tensor)}, with a weak scalar y. */
  public static Tensor bitwiseAnd(Tensor x, Number y) {
    return apply(Op.BITWISE_AND, x, y);
  }

  /** As {@link #bitwiseAnd(Tensor, Tensor)}, with a weak scalar x. */
  public static Tensor bitwiseAnd(Number x, Tensor y) {
    return apply(Op.BITWISE_AND, x, y);
  }

  /** Returns {@code x | y}, for integers or booleans. */
  public static Tensor bitwiseOr(Tensor x, Tensor y) {
    return apply(Op.BITWISE_OR, x, y);
  }

  /** As {@link #bitwiseOr(Tensor, Tensor)}, with a weak scalar y. */
  public static Tensor bitwiseOr(Tensor x, Number y) {
    return apply(Op.BITWISE_OR, x, y);
  }

  /** As {@link #bitwiseOr(Tensor, Tensor)}, with a weak scalar x. */
  public static Tensor bitwiseOr(Number x, Tensor y) {
    return apply(Op.BITWISE_OR, x, y);
  }

  /** Returns {@code x ^ y}, for integers or booleans. */
  public static Tensor bitwiseXor(Tensor x, Tensor y) {
    return apply(Op.BITWISE_XOR, x, y);
  }

  /** As {@link #bitwiseXor(Tensor, Tensor)}, with a weak scalar y. */
  public static Tensor bitwiseXor(Tensor x, Number y) {
    return apply(Op.BITWISE_XOR, x, y);
  }

  /** As {@link #bitwiseXor(Tensor, Tensor)}, with a weak scalar x. */
  public static Tensor bitwiseXor(Number x, Tensor y) {
    return apply(Op.BITWISE_XOR, x, y);
  }

  /** Returns {@code ~x} for integers, and {@code !x} for booleans. */
  public static Tensor bitwiseInvert(Tensor x) {
    return apply(Op.BITWISE_INVERT, x);
  }

  /** Returns {@code x << y}. Unlike in Java, a shift by the type's width or more gives 0. */
  public static Tensor bitwiseLeftShift(Tensor x, Tensor y) {
    return apply(Op.BITWISE_LEFT_SHIFT, x, y);
  }

  /** As {@link #bitwiseLeftShift(Tensor, Tensor)}, with a weak scalar y. */
  public static Tensor bitwiseLeftShift(Tensor x, Number y) {
    return apply(Op.BITWISE_LEFT_SHIFT, x, y);
  }

  /** As {@link #bitwiseLeftShift(Tensor, Tensor)}, with a weak scalar x. */
  public static Tensor bitwiseLeftShift(Number x, Tensor y) {
    return apply(Op.BITWISE_LEFT_SHIFT, x, y);
  }

  /** Returns {@code x >> y}. A shift by the type's width or more leaves only the sign. */
  public static Tensor bitwiseRightShift(Tensor x, Tensor y) {
    return apply(Op.BITWISE_RIGHT_SHIFT, x, y);
  }

  /** As {@link #bitwiseRightShift(Tensor, Tensor)}, with a weak scalar y. */
  public static Tensor bitwiseRightShift(Tensor x, Number y) {
    return apply(Op.BITWISE_RIGHT_SHIFT, x, y);
  }

  /** As {@link #bitwiseRightShift(Tensor, Tensor)}, with a weak scalar x. */
  public static Tensor bitwiseRightShift(Number x, Tensor y) {
    return apply(Op.BITWISE_RIGHT_SHIFT, x, y);
  }

  /**
   * Applies your function to every element, giving FLOAT64. It runs on several threads, in any
   * order, and must depend on its argument alone. If it throws on one rank, all ranks throw.
   */
  public static Tensor map(Tensor x, DoubleUnaryOperator function) {
    return tensor(ElementMap.user("map", function, DType.FLOAT64, value(x)));
  }

  /** As {@link #map}, from integers or booleans to INT64. */
  public static Tensor mapLong(Tensor x, LongUnaryOperator function) {
    return tensor(ElementMap.user("mapLong", function, DType.INT64, value(x)));
  }

  /** As {@link #map}, for the pairs of elements of two tensors. */
  public static Tensor zip(Tensor x, Tensor y, DoubleBinaryOperator function) {
    return tensor(ElementMap.user("zip", function, DType.FLOAT64, value(x), value(y)));
  }

  /** As {@link #zip}, from integers or booleans to INT64. */
  public static Tensor zipLong(Tensor x, Tensor y, LongBinaryOperator function) {
    return tensor(ElementMap.user("zipLong", function, DType.INT64, value(x), value(y)));
  }

  /**
   * Calls your function once on each rank with its read-only shard of a dense tensor, even an empty
   * one, and makes a tensor from copies of the results.
   *
   * <p>The results keep the number of axes, and the extents of the axes that are cut. Their type
   * and their other extents may change, alike on all ranks. Ranks that hold the same shard all get
   * the lowest one's result. If the function throws on one rank, all ranks throw.
   */
  public static Tensor mapBlocks(Tensor x, UnaryOperator<NdArray> function) {
    return tensor(Formulae.mapBlocks(value(x), function));
  }

  private static Tensor apply(Op op, Object... operands) {
    for (int i = 0; i < operands.length; i++) {
      operands[i] = operand(operands[i]);
    }
    return tensor(ElementMap.apply(op, operands));
  }

  private static Object operand(Object tensorOrNumber) {
    return tensorOrNumber instanceof Tensor tensor ? value(tensor) : tensorOrNumber;
  }
}
