package dev.tartan.internal.composite.linalg;

import static dev.tartan.array.DType.FLOAT64;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.elementwise.Op;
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

  /** Returns a value in the type in which results are computed. */
  static Value widened(Value value) {
    return value.astype(workingType(resultType(value)));
  }

  public static void requireSquare(Value a, String operation) {
    if (a.ndim() != 2 || a.extent(0) != a.extent(1)) {
      throw new IllegalArgumentException(
          operation + " needs a square matrix, not shape " + Axes.format(a.shape()));
    }
  }

  public static Value conjugate(Value tensor) {
    return tensor.dtype().isComplex() ? tensor.map(Op.CONJ) : tensor;
  }
}
