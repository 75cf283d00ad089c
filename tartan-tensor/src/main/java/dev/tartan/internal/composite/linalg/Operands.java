package dev.tartan.internal.composite.linalg;

import static dev.tartan.array.DType.FLOAT64;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.internal.composite.Aggregates;
import dev.tartan.internal.op.Require;
import dev.tartan.internal.op.Value;

/** The checks and types that all decompositions and solvers share. Every rank throws alike. */
public final class Operands {
  private Operands() {}

  /** Returns the type of a result: FLOAT64 stands in for integers and booleans. */
  public static DType resultType(Value tensor) {
    DType dtype = tensor.dtype();
    return dtype.isFloating() || dtype.isComplex() ? dtype : FLOAT64;
  }

  static DType resultType(Value a, Value b) {
    return resultType(a).promote(resultType(b));
  }

  /** Returns the double-precision type in which a result is computed. */
  static DType workingType(DType result) {
    return result.promote(FLOAT64);
  }

  static void requireMatrix(Value a, String operation) {
    if (a.ndim() != 2) {
      throw new IllegalArgumentException(
          operation + " needs a matrix, not shape " + Axes.format(a.shape()));
    }
  }

  static void requireSquare(Value a, String operation) {
    if (a.ndim() != 2 || a.extent(0) != a.extent(1)) {
      throw new IllegalArgumentException(
          operation + " needs a square matrix, not shape " + Axes.format(a.shape()));
    }
  }

  static void requireRightSide(Value a, Value b, String operation) {
    if (b.ndim() < 1 || b.ndim() > 2 || b.extent(0) != a.extent(0)) {
      throw new IllegalArgumentException(
          "%s needs a vector or matrix of %d rows on the right, not shape %s"
              .formatted(operation, a.extent(0), Axes.format(b.shape())));
    }
  }

  /** LAPACK may loop for ever on NaN. Collective. */
  static Value denseAndFinite(Value tensor, String operation) {
    Value dense = Require.dense(tensor, operation);
    if (Aggregates.all(dense.map(Op.ISFINITE), false).toDouble() == 0) {
      throw new IllegalArgumentException(operation + " cannot take NaN or infinite elements");
    }
    return dense;
  }

  /**
   * Returns a power of two by which to divide a dense tensor so that sums of its elements neither
   * overflow nor underflow: 1 for most. Refuses NaN and infinity. Collective.
   */
  static double unit(Value tensor, String operation) {
    double largest = largest(denseAndFinite(tensor, operation));
    if (largest > 0x1p900) {
      return 0x1p100;
    }
    return largest > 0 && largest < 0x1p-900 ? 0x1p-200 : 1;
  }

  /** Returns the largest magnitude, or 0 if there are no elements. Collective. */
  static double largest(Value tensor) {
    return tensor.size() == 0 ? 0 : Norms.vector(tensor, Double.POSITIVE_INFINITY).toDouble();
  }

  static Value divided(Value tensor, double unit) {
    return unit == 1 ? tensor : tensor.mul(1 / unit);
  }

  static Value conjugate(Value tensor) {
    return tensor.dtype().isComplex() ? tensor.map(Op.CONJ) : tensor;
  }

  static Value adjoint(Value matrix) {
    return conjugate(matrix).transpose();
  }
}
