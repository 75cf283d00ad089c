package dev.tartan.array.internal.elementwise;

/** The real functions that {@link Math} lacks, or defines otherwise than NumPy. */
final class RealMath {
  static final double LN2 = Math.log(2);

  /** Beyond this, adding one to a square changes nothing. */
  private static final double LARGE = 0x1p28;

  private RealMath() {}

  /** Wraps on overflow. */
  static long integerPow(long base, long exponent) {
    if (exponent < 0) {
      throw new IllegalArgumentException(
          "pow: integers cannot be raised to the negative power "
              + exponent
              + "; use astype to make them floating-point");
    }
    long result = 1;
    for (long square = base, rest = exponent; rest != 0; rest >>= 1, square *= square) {
      if ((rest & 1) != 0) {
        result *= square;
      }
    }
    return result;
  }

  /** Java gives NaN for 1^NaN and (-1)^infinity, where IEEE 754 gives 1. */
  static double pow(double x, double y) {
    return x == 1 || (x == -1 && Double.isInfinite(y)) ? 1 : Math.pow(x, y);
  }

  /** Has the sign of the divisor. */
  static double remainder(double x, double y) {
    double truncated = x % y;
    if (truncated == 0) {
      return Math.copySign(0, y);
    }
    return (truncated < 0) != (y < 0) ? truncated + y : truncated;
  }

  /**
   * The quotient that goes with {@link #remainder}, which floor(x / y) is not when x / y rounds.
   */
  static double floorDivide(double x, double y) {
    if (y == 0) {
      return x / y;
    }
    double truncated = x % y;
    double quotient = Math.rint((x - truncated) / y);
    if (truncated != 0 && (truncated < 0) != (y < 0)) {
      quotient--;
    }
    return quotient == 0 ? Math.copySign(0, x / y) : quotient;
  }

  /** Exact for powers of two. */
  static double log2(double x) {
    if (!(x > 0 && x < Double.POSITIVE_INFINITY)) {
      return Math.log(x);
    }
    long exponent = Math.round(Math.log(x) / LN2);
    return exponent + Math.log(Math.scalb(x, (int) -exponent)) / LN2;
  }

  static double logaddexp(double x, double y) {
    return x == y ? x + LN2 : Math.max(x, y) + Math.log1p(Math.exp(-Math.abs(x - y)));
  }

  static double sigmoid(double x) {
    double small = Math.exp(-Math.abs(x));
    return (x < 0 ? small : 1) / (1 + small);
  }

  static double asinh(double x) {
    double size = Math.abs(x);
    double square = size * size;
    return Math.copySign(
        size > LARGE
            ? Math.log(size) + LN2
            : Math.log1p(size + square / (1 + Math.sqrt(1 + square))),
        x);
  }

  static double acosh(double x) {
    if (x < 1) {
      return Double.NaN;
    }
    double excess = x - 1;
    return x > LARGE ? Math.log(x) + LN2 : Math.log1p(excess + Math.sqrt(excess * (x + 1)));
  }

  static double atanh(double x) {
    double size = Math.abs(x);
    return Math.copySign(0.5 * Math.log1p(2 * size / (1 - size)), x);
  }
}
