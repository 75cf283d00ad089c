package dev.tartan.linalg.internal;

import static dev.tartan.array.DType.FLOAT64;
import static dev.tartan.array.DType.INT32;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.array.internal.elementwise.Ufunc;
import dev.tartan.linalg.internal.Lapack.Matrix;
import java.util.Arrays;
import java.util.List;

/** Triangular factorisations on one rank. Each overwrites the matrices that it is given. */
public final class LocalSolvers {
  private static final double UNIT_ROUNDOFF = 0x1p-53;
  private static final int RESCALINGS = 3;

  private LocalSolvers() {}

  public static Strided cholesky(Matrix a) {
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

  public static Strided inv(Matrix a) {
    return solve(a, identity(a));
  }

  private static Matrix identity(Matrix like) {
    Matrix identity = Matrix.empty(like.array().dtype(), like.rows(), like.rows());
    identity.array().fill(0);
    for (long i = 0; i < like.rows(); i++) {
      identity.array().setDouble(1, i, i);
    }
    return identity;
  }

  public static Strided solve(Matrix a, Matrix b) {
    long n = a.rows();
    if (n == 0) {
      return b.array();
    }
    DType dtype = a.array().dtype();
    Scaling scaling = Scaling.equilibrating(a);
    Strided pivots = Strided.empty(INT32, n);
    for (int round = 0; round <= RESCALINGS; round++) {
      Matrix lu = Matrix.copyOf(a.array(), dtype);
      scaling.apply(lu);
      Strided sizes = Ufunc.apply(Op.ABS, lu.array());
      Strided reciprocalCondition = Strided.zeros(FLOAT64);
      if (Lapack.call(dtype, "getrf", n, n, lu, pivots) == 0) {
        double norm = Arrays.stream(sums(sizes.transpose())).max().orElseThrow();
        Lapack.call(dtype, "gecon", '1', n, lu, norm, reciprocalCondition);
      }
      // A matrix that needs a search for its scaling must pass by more than rounding error.
      if (reciprocalCondition.getDouble() >= UNIT_ROUNDOFF * (round == 0 ? 1 : 8 * n)) {
        int[] units = scaling.applyToRightSide(b);
        Lapack.call(dtype, "getrs", 'N', n, b.columns(), lu, pivots, b);
        scaling.applyToSolution(b, units);
        return b.array();
      }
      if (round == RESCALINGS || !scaling.improve(sizes, inverseSizes(lu, pivots))) {
        break;
      }
    }
    throw new IllegalArgumentException(
        "the matrix is singular to double precision; lstsq and pinv take such a matrix");
  }

  private static Strided inverseSizes(Matrix lu, Strided pivots) {
    for (long i = 0; i < lu.rows(); i++) {
      Strided pivot = lu.array().select(0, i).select(0, i);
      if (Ufunc.apply(Op.ABS, pivot).getDouble() == 0) {
        pivot.fill(UNIT_ROUNDOFF);
      }
    }
    Matrix inverse = identity(lu);
    Lapack.call(lu.array().dtype(), "getrs_work", 'N', lu.rows(), lu.rows(), lu, pivots, inverse);
    return Ufunc.apply(Op.ABS, inverse.array());
  }

  private static double[] sums(Strided matrix) {
    Strided ones = Strided.scalar(FLOAT64, 1.0).broadcastTo(matrix.extent(1), 1);
    return LocalQr.multiply(matrix, ones).toDoubleArray();
  }

  public static Strided det(Matrix a) {
    long n = a.rows();
    DType dtype = a.array().dtype();
    Scaling scaling = Scaling.equilibrating(a);
    scaling.apply(a);
    Strided pivots = Strided.empty(INT32, n);
    Lapack.call(dtype, "getrf", n, n, a, pivots);
    // The exponent is kept apart, so that only a result out of range overflows.
    Strided product = Strided.scalar(dtype, 1.0);
    int exponent = -scaling.determinantExponent();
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
}
