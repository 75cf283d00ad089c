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

  private ProductRescue() {}

  static Strided inRange(Strided plain, Expr factor, Lanes lanes) {
    double least = plain.dtype().realType() == DType.FLOAT32 ? Float.MIN_NORMAL : Double.MIN_NORMAL;
    if (!lanes.any(plain, each -> Magnitudes.anyOutside(each, least, Double.MAX_VALUE))) {
      return plain;
    }
    Expr wide = factor.as(factor.dtype().promote(DType.FLOAT64));
    Strided signs = lanes.fold(Op.MULTIPLY, call(Op.SIGN, wide));
    Expr product = new Expr.Input(0, plain.dtype());
    Expr sign = new Expr.Input(1, signs.dtype());
    // A zero or NaN among the factors explains the same in the product.
    Expr spoilt =
        call(
            Op.LOGICAL_AND,
            call(
                Op.LOGICAL_NOT,
                call(Op.LOGICAL_OR, call(Op.ISNAN, sign), call(Op.EQUAL, product, sign))),
            call(
                Op.LOGICAL_OR,
                call(Op.LESS, call(Op.ABS, product), least),
                call(Op.LOGICAL_NOT, call(Op.ISFINITE, product))));
    Strided flags = Formulas.evaluate(spoilt.as(DType.FLOAT32), plain, signs);
    if (!lanes.any(flags, each -> Magnitudes.anyOutside(each, 0, 0))) {
      return plain;
    }
    Expr size = call(Op.ABS, wide);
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
        call(Op.WHERE, call(Op.LOGICAL_AND, spoilt, better), mended, product),
        plain,
        signs,
        exponents,
        rests);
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
