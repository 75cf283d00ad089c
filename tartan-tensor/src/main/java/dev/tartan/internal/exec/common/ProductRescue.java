package dev.tartan.internal.exec.common;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.array.internal.reduce.Magnitudes;
import dev.tartan.internal.op.Expr;
import dev.tartan.internal.op.Formulas;

/** Mends products that overflowed or vanished on the way, by adding their factors' logarithms. */
final class ProductRescue {
  /** Past this power of two every product is infinite, and below its reciprocal zero. */
  private static final int EXPONENT_LIMIT = 2000;

  /** Powers of two safely beyond what each type holds, on either side. */
  private static final int FLOAT_RANGE = 152;

  private static final int DOUBLE_RANGE = 1077;

  private ProductRescue() {}

  static Strided inRange(Strided plain, Expr factor, Lanes lanes) {
    double least = plain.dtype().realType() == DType.FLOAT32 ? Float.MIN_NORMAL : Double.MIN_NORMAL;
    if (!lanes.any(plain, each -> Magnitudes.anyOutside(each, least, Double.MAX_VALUE))) {
      return plain;
    }
    Expr wide = factor.as(factor.dtype().promote(DType.FLOAT64));
    Expr size = call(Op.ABS, wide);
    Expr product = new Expr.Input(0, plain.dtype());
    Strided logarithms = lanes.fold(Op.ADD, call(Op.LOG2, size));
    Strided spoilt =
        Formulas.evaluate(
            isSpoilt(product, new Expr.Input(1, DType.FLOAT64), least), plain, logarithms);
    if (!lanes.any(spoilt.as(DType.FLOAT32), each -> Magnitudes.anyOutside(each, 0, 0))) {
      return plain;
    }
    Strided signs = lanes.fold(Op.MULTIPLY, call(Op.SIGN, wide));
    Expr sign = new Expr.Input(1, signs.dtype());
    Expr exponent = call(Op.ROUND, call(Op.LOG2, size));
    Expr rest = call(Op.LOG2, timesPowerOfTwo(size, call(Op.NEGATIVE, exponent)));
    Strided exponents = lanes.fold(Op.ADD, exponent);
    Strided rests = lanes.fold(Op.ADD, call(Op.WHERE, call(Op.ISFINITE, exponent), rest, 0));
    Expr mended =
        rebuilt(sign, new Expr.Input(2, DType.FLOAT64), new Expr.Input(3, DType.FLOAT64))
            .as(plain.dtype());
    Expr better =
        plain.dtype().isComplex()
            ? call(Op.LOGICAL_NOT, call(Op.ISNAN, mended))
            : call(Op.NOT_EQUAL, mended, product);
    return Formulas.evaluate(
        call(
            Op.WHERE, call(Op.LOGICAL_AND, new Expr.Input(4, DType.BOOL), better), mended, product),
        plain,
        signs,
        exponents,
        rests,
        spoilt);
  }

  /**
   * Whether a product is out of range, though the sum of its factors' logarithms does not say that
   * it must be. That sum is NaN where a factor is, or where zero meets infinity.
   */
  private static Expr isSpoilt(Expr product, Expr logarithm, double least) {
    int limit = product.dtype().realType() == DType.FLOAT32 ? FLOAT_RANGE : DOUBLE_RANGE;
    Expr vanishes =
        call(Op.LOGICAL_AND, call(Op.EQUAL, product, 0), call(Op.LESS, logarithm, -limit));
    Expr explained = call(Op.LOGICAL_OR, vanishes, call(Op.ISNAN, logarithm));
    if (!product.dtype().isComplex()) {
      Expr overflows =
          call(Op.LOGICAL_AND, call(Op.ISINF, product), call(Op.GREATER, logarithm, limit));
      explained = call(Op.LOGICAL_OR, explained, overflows);
    }
    Expr outOfRange =
        call(
            Op.LOGICAL_OR,
            call(Op.LESS, call(Op.ABS, product), least),
            call(Op.LOGICAL_NOT, call(Op.ISFINITE, product)));
    return call(Op.LOGICAL_AND, outOfRange, call(Op.LOGICAL_NOT, explained));
  }

  private static Expr rebuilt(Expr sign, Expr exponent, Expr rest) {
    // Each part alone, so that an infinite one leaves the other as it is.
    if (sign.dtype().isComplex()) {
      return call(
          Op.COMPLEX,
          rebuilt(call(Op.REAL, sign), exponent, rest),
          rebuilt(call(Op.IMAG, sign), exponent, rest));
    }
    Expr carry = call(Op.ROUND, rest);
    Expr mantissa = call(Op.MULTIPLY, sign, call(Op.POW, 2, call(Op.SUBTRACT, rest, carry)));
    return timesPowerOfTwo(
        mantissa, call(Op.CLIP, call(Op.ADD, exponent, carry), -EXPONENT_LIMIT, EXPONENT_LIMIT));
  }

  /** In two halves, since the power itself may be out of range. */
  private static Expr timesPowerOfTwo(Expr x, Expr exponent) {
    Expr half = call(Op.FLOOR, call(Op.MULTIPLY, exponent, 0.5));
    Expr first = call(Op.MULTIPLY, x, call(Op.POW, 2, half));
    return call(Op.MULTIPLY, first, call(Op.POW, 2, call(Op.SUBTRACT, exponent, half)));
  }

  private static Expr call(Op op, Object... operands) {
    return Expr.call(op, operands);
  }
}
