package dev.tartan.linalg.internal.krylov;

import static dev.tartan.array.DType.FLOAT64;

import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.Strides;
import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.array.internal.elementwise.Ufunc;
import org.apache.commons.numbers.complex.Complex;

/** Arithmetic on one rank's parts of vectors. A result may take the place of an operand. */
final class Vectors {
  private Vectors() {}

  /** Returns a contiguous array as one vector of real numbers, two for each complex element. */
  static Strided reals(Strided x) {
    if (!x.dtype().isComplex()) {
      return x.ndim() == 1 ? x : x.reshape(x.size());
    }
    return x.view(
        x.dtype().realType(),
        Strides.of(new long[] {2 * x.size()}, new long[] {1}, 2 * x.layout().offset()));
  }

  /** Sets {@code out = x + factor y}. */
  static void addScaled(Strided out, Strided x, double factor, Strided y) {
    Strided number = Strided.scalar(out.dtype().realType(), factor);
    Ufunc.applyInto(reals(out), Op.ADD_SCALED, reals(x), number, reals(y));
  }

  static void addScaled(Strided out, Strided x, Complex factor, Strided y) {
    if (factor.imag() == 0) {
      addScaled(out, x, factor.real(), y);
    } else {
      Strided number = Coefficients.of(out.dtype(), factor).reshape();
      Ufunc.applyInto(out, Op.ADD_SCALED, x, number, y);
    }
  }

  /** Sets {@code out = factor x}, for a factor that their type can hold. */
  static void scale(Strided out, double factor, Strided x) {
    Strided number = Strided.scalar(out.dtype().realType(), factor);
    Ufunc.applyInto(reals(out), Op.MULTIPLY, reals(x), number);
  }

  /** Sets {@code out = 2^exponent x}, which is exact, for any exponent and either precision. */
  static void shift(Strided out, int exponent, Strided x) {
    int part = Math.clamp(exponent, Double.MIN_EXPONENT, Double.MAX_EXPONENT);
    Strided number = Strided.scalar(FLOAT64, Math.scalb(1.0, part));
    Ufunc.applyInto(reals(out), Op.MULTIPLY, reals(x), number);
    if (part != exponent) {
      shift(out, exponent - part, out);
    }
  }

  /** Returns the exponent of a finite magnitude, subnormal or not, or 0 for zero. */
  static int exponent(double magnitude) {
    return magnitude >= Double.MIN_NORMAL
        ? Math.getExponent(magnitude)
        : magnitude == 0 ? 0 : Math.getExponent(magnitude * 0x1p64) - 64;
  }

  /** Adds to each row j of {@code out} the sum over i of {@code weights[i, j] rows[i]}. */
  static void addCombinations(Strided out, Strided weights, Strided rows) {
    Coefficients.multiply(weights.as(out.dtype()).transpose(), rows, out, true);
  }
}
