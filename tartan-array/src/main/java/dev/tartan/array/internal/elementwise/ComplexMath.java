package dev.tartan.array.internal.elementwise;

import org.apache.commons.numbers.complex.Complex;

/** The complex functions that Commons Numbers lacks, or defines otherwise than NumPy. */
final class ComplexMath {
  private static final Complex NAN = Complex.ofCartesian(Double.NaN, Double.NaN);

  /** Whole exponents below this are multiplied out, so that i^2 is exactly -1. */
  private static final int MULTIPLIED_POWERS = 100;

  private ComplexMath() {}

  static boolean hasNan(Complex x) {
    return Double.isNaN(x.getReal()) || Double.isNaN(x.getImaginary());
  }

  static boolean equal(Complex x, Complex y) {
    return x.getReal() == y.getReal() && x.getImaginary() == y.getImaginary();
  }

  /** Orders by real part, then by imaginary part. */
  static boolean less(Complex x, Complex y) {
    return x.getReal() == y.getReal()
        ? x.getImaginary() < y.getImaginary()
        : x.getReal() < y.getReal() && !hasNan(x) && !hasNan(y);
  }

  static boolean lessEqual(Complex x, Complex y) {
    return less(x, y) || equal(x, y);
  }

  static Complex maximum(Complex x, Complex y) {
    return hasNan(x) || lessEqual(y, x) ? x : y;
  }

  static Complex minimum(Complex x, Complex y) {
    return hasNan(x) || lessEqual(x, y) ? x : y;
  }

  static double absSquared(Complex x) {
    return x.getReal() * x.getReal() + x.getImaginary() * x.getImaginary();
  }

  /** The textbook formula: NumPy does not recover infinities as C does. */
  static Complex multiply(Complex x, Complex y) {
    return Complex.ofCartesian(
        x.getReal() * y.getReal() - x.getImaginary() * y.getImaginary(),
        x.getReal() * y.getImaginary() + x.getImaginary() * y.getReal());
  }

  /** Smith's method, which divides through by the divisor's larger part to avoid overflow. */
  static Complex divide(Complex x, Complex y) {
    double a = x.getReal();
    double b = x.getImaginary();
    double c = y.getReal();
    double d = y.getImaginary();
    double real;
    double imaginary;
    if (d == 0 && c == 0) {
      real = a / 0.0;
      imaginary = b / 0.0;
    } else if (Math.abs(c) >= Math.abs(d)) {
      double ratio = d / c;
      real = (a + b * ratio) / (c + d * ratio);
      imaginary = (b - a * ratio) / (c + d * ratio);
    } else {
      double ratio = c / d;
      real = (a * ratio + b) / (d + c * ratio);
      imaginary = (b * ratio - a) / (d + c * ratio);
    }
    return Complex.ofCartesian(real, imaginary);
  }

  static Complex reciprocal(Complex x) {
    double c = x.getReal();
    double d = x.getImaginary();
    if (Math.abs(c) >= Math.abs(d)) {
      double ratio = d / c;
      return Complex.ofCartesian(1 / (c + d * ratio), -ratio / (c + d * ratio));
    }
    double ratio = c / d;
    return Complex.ofCartesian(ratio / (d + c * ratio), -1 / (d + c * ratio));
  }

  /** The point of the unit circle in the direction of x, or zero. */
  static Complex sign(Complex x) {
    double size = x.abs();
    if (size == 0) {
      return Complex.ZERO;
    }
    boolean realInfinite = Double.isInfinite(x.getReal());
    if (realInfinite == Double.isInfinite(x.getImaginary())) {
      return x.divide(size);
    }
    return realInfinite
        ? Complex.ofCartesian(Math.signum(x.getReal()), 0)
        : Complex.ofCartesian(0, Math.signum(x.getImaginary()));
  }

  static Complex pow(Complex x, Complex y) {
    if (equal(y, Complex.ZERO)) {
      return Complex.ONE;
    }
    if (equal(x, Complex.ZERO)) {
      return y.getReal() > 0 ? Complex.ZERO : NAN;
    }
    int whole = (int) y.getReal();
    if (y.getImaginary() != 0
        || whole != y.getReal()
        || Math.abs(y.getReal()) >= MULTIPLIED_POWERS) {
      return x.log().multiply(y).exp();
    }
    Complex power = wholePower(x, Math.abs(whole));
    return whole > 0 ? power : divide(Complex.ONE, power);
  }

  private static Complex wholePower(Complex x, int exponent) {
    if (exponent == 1) {
      return x;
    }
    Complex even = wholePower(multiply(x, x), exponent / 2);
    return exponent % 2 == 0 ? even : multiply(x, even);
  }

  static Complex expm1(Complex x) {
    double angle = x.getImaginary();
    double halfSine = Math.sin(angle / 2);
    return Complex.ofCartesian(
        Math.expm1(x.getReal()) * Math.cos(angle) - 2 * halfSine * halfSine,
        Math.exp(x.getReal()) * Math.sin(angle));
  }

  static Complex log1p(Complex x) {
    if (x.abs() < 0.5) {
      // |1 + x|^2 - 1, without forming 1 + x and losing the small digits.
      double excess = x.getReal() * (2 + x.getReal()) + x.getImaginary() * x.getImaginary();
      return Complex.ofCartesian(
          0.5 * Math.log1p(excess), Math.atan2(x.getImaginary(), 1 + x.getReal()));
    }
    return x.add(1).log();
  }
}
