package dev.tartan.internal.linalg;

import static dev.tartan.array.DType.FLOAT64;
import static dev.tartan.array.DType.INT32;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.array.internal.elementwise.Ufunc;
import dev.tartan.internal.linalg.Lapack.Matrix;
import java.util.Arrays;
import java.util.List;

/** Triangular factorisations on one rank. Each overwrites the matrices that it is given. */
final class LocalSolvers {
  private static final double UNIT_ROUNDOFF = 0x1p-53;

  private LocalSolvers() {}

  static Strided cholesky(Matrix a) {
    int minor = Lapack.call(a.array().dtype(), "potrf", 'L', a.rows(), a);
    if (minor > 0) {
      throw notPositiveDefinite("the matrix", minor);
    }
    LocalQr.clearBelowDiagonal(a.array().transpose());
    return a.array();
  }

  static IllegalArgumentException notPositiveDefinite(String matrix, long minor) {
    return new IllegalArgumentException(
        "%s is not positive definite: its leading %d x %d block is not"
            .formatted(matrix, minor, minor));
  }

  static Strided inv(Matrix a) {
    Matrix identity = Matrix.empty(a.array().dtype(), a.rows(), a.rows());
    identity.array().fill(0);
    for (long i = 0; i < a.rows(); i++) {
      identity.array().setDouble(1, i, i);
    }
    return solve(a, identity);
  }

  static Strided solve(Matrix a, Matrix b) {
    long n = a.rows();
    if (n == 0) {
      return b.array();
    }
    DType dtype = a.array().dtype();
    // Scaling by powers of two is exact, and keeps mere units from looking like singularity.
    Strided rowScale = Strided.empty(FLOAT64, n, 1);
    Strided columnScale = Strided.empty(FLOAT64, n, 1);
    if (Lapack.call(dtype, "geequb", n, n, a, rowScale, columnScale, number(), number(), number())
        > 0) {
      throw new IllegalArgumentException("the matrix is singular: it has a row or column of zeros");
    }
    scale(a, rowScale);
    scale(a, columnScale.transpose());
    double norm = largestColumnSum(a.array());
    Strided pivots = Strided.empty(INT32, n);
    Strided reciprocalCondition = number();
    if (Lapack.call(dtype, "getrf", n, n, a, pivots) == 0) {
      Lapack.call(dtype, "gecon", '1', n, a, norm, reciprocalCondition);
    }
    if (reciprocalCondition.getDouble() < UNIT_ROUNDOFF) {
      throw new IllegalArgumentException(
          "the matrix is singular to double precision; lstsq and pinv take such a matrix");
    }
    scale(b, rowScale);
    Lapack.call(dtype, "getrs", 'N', n, b.columns(), a, pivots, b);
    scale(b, columnScale);
    return b.array();
  }

  static Strided det(Matrix a) {
    long n = a.rows();
    DType dtype = a.array().dtype();
    Strided pivots = Strided.empty(INT32, n);
    Lapack.call(dtype, "getrf", n, n, a, pivots);
    // The exponent is kept apart, so that only a result out of range overflows.
    Strided product = Strided.scalar(dtype, 1.0);
    int exponent = 0;
    for (long i = 0; i < n; i++) {
      Ufunc.applyInto(product, Op.MULTIPLY, product, a.array().select(0, i).select(0, i));
      double size = Ufunc.apply(Op.ABS, product).getDouble();
      int shift = size == 0 ? 0 : Math.getExponent(size);
      double sign = pivots.getLong(i) == i + 1 ? 1 : -1;
      Ufunc.applyInto(
          product, Op.MULTIPLY, product, Strided.scalar(FLOAT64, Math.scalb(sign, -shift)));
      exponent += shift;
    }
    for (Strided part :
        dtype.isComplex() ? List.of(product.real(), product.imag()) : List.of(product)) {
      part.setDouble(Math.scalb(part.getDouble(), exponent) + 0.0);
    }
    return product;
  }

  private static double largestColumnSum(Strided matrix) {
    double largest = 0;
    for (long column = 0; column < matrix.extent(1); column++) {
      largest =
          Math.max(
              largest,
              Arrays.stream(Ufunc.apply(Op.ABS, matrix.select(1, column)).toDoubleArray()).sum());
    }
    return largest;
  }

  private static void scale(Matrix matrix, Strided factors) {
    Ufunc.applyInto(matrix.array(), Op.MULTIPLY, matrix.array(), factors);
  }

  private static Strided number() {
    return Strided.zeros(FLOAT64);
  }
}
