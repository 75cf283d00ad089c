package dev.tartan.internal.composite.linalg;

import static dev.tartan.internal.composite.linalg.Matrices.times;
import static dev.tartan.internal.composite.linalg.Matrices.where;

import dev.tartan.array.DType;
import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.array.internal.sparse.Scalar;
import dev.tartan.internal.op.Convert;
import dev.tartan.internal.op.Create;
import dev.tartan.internal.op.Fold;
import dev.tartan.internal.op.Opaque;
import dev.tartan.internal.op.Require;
import dev.tartan.internal.op.Storage;
import dev.tartan.internal.op.TensorType;
import dev.tartan.internal.op.Value;
import dev.tartan.internal.op.View;
import dev.tartan.linalg.internal.Routine;
import java.util.ArrayList;
import java.util.List;

/** Powers and the exponential of square matrices. */
public final class MatrixFunctions {
  static final String EXPM = "expm";

  private static final int DEGREE = 13;

  /** Up to this norm, the Padé approximant is exact to double precision (Al-Mohy and Higham). */
  private static final double REACH = 4.25;

  private MatrixFunctions() {}

  public static Value power(Value a, long exponent) {
    Matrices.requireSquare(a, "matrixPower");
    if (exponent == 0) {
      return (a.isSparse() ? sparseIdentity(a) : Matrices.identity(a))
          .redistribute(a.distribution());
    }
    Value square = exponent < 0 ? Solvers.inv(a) : a;
    long bits = exponent < 0 ? -exponent : exponent;
    for (; (bits & 1) == 0; bits >>>= 1) {
      square = times(square, square);
    }
    Value product = square;
    while ((bits >>>= 1) != 0) {
      square = times(square, square);
      product = (bits & 1) == 0 ? product : times(product, square);
    }
    return product;
  }

  public static Value expm(Value a) {
    Require.dense(Matrices.requireSquare(a, EXPM), EXPM);
    DType dtype = Operands.resultType(a);
    return Opaque.one(
        EXPM,
        List.of(),
        TensorType.dense(dtype, a.shape()),
        in -> exponential(Operands.widened(in.getFirst())).astype(dtype),
        a);
  }

  private static Value sparseIdentity(Value a) {
    Value ones =
        Create.lanes(a, a.ndim() - 1).reshape(-1).map(Op.GREATER_EQUAL, 0L).astype(a.dtype());
    Value stored = new Convert(Storage.SPARSE, Scalar.zero(a.dtype())).on(ones);
    return new View.DiagonalMatrix(0).on(stored).broadcastTo(a.shape());
  }

  /** Scales each matrix down by a power of two, approximates, and squares the result as often. */
  private static Value exponential(Value a) {
    if (a.size() == 0) {
      return a;
    }
    Value halvings =
        log2OfReach(a).sub(Math.log(REACH) / Math.log(2)).map(Op.CEIL).map(Op.MAXIMUM, 0L);
    double most = Matrices.fold(Fold.Kind.MAX, halvings, false).toDouble();
    if (!Double.isFinite(most)) {
      throw new IllegalArgumentException(
          "expm cannot take NaN or infinite elements, or sums of them that overflow");
    }
    Value scaled = a;
    for (int i = 0; i < most; i++) {
      scaled = scaled.mul(where(halvings.map(Op.GREATER, (long) i), 0.5, 1.0));
    }
    Value x = approximant(scaled);
    for (int i = 0; i < most; i++) {
      x = a.ndim() == 2 ? times(x, x) : where(halvings.map(Op.GREATER, (long) i), times(x, x), x);
    }
    return x;
  }

  /**
   * Bounds the growth of a's powers by the eighth and tenth of |a|. The plain norm can be far
   * larger, for a triangular matrix, and too many halvings lose digits.
   */
  private static Value log2OfReach(Value a) {
    Value sizes = a.map(Op.ABS);
    Value row = Matrices.asRow(sizes.sum(-2));
    List<Value> logarithms = new ArrayList<>();
    for (int power = 1; power <= 10; power++) {
      Value norm = Matrices.largest(row, -1);
      logarithms.add(power == 1 ? norm.map(Op.LOG2) : norm.map(Op.LOG2).add(logarithms.getLast()));
      row = power == 10 ? row : times(row.div(where(norm.map(Op.EQUAL, 0L), 1L, norm)), sizes);
    }
    return logarithms.get(7).div(8L).map(Op.MAXIMUM, logarithms.get(9).div(10L));
  }

  private static Value approximant(Value a) {
    double[] c = new double[DEGREE + 1];
    c[0] = 1;
    for (int k = 1; k <= DEGREE; k++) {
      c[k] = c[k - 1] * (DEGREE - k + 1) / (k * (2 * DEGREE - k + 1));
    }
    Value second = times(a, a);
    Value fourth = times(second, second);
    List<Value> powers = List.of(Matrices.identity(a), second, fourth, times(fourth, second));
    Value odd = times(a, evenSeries(powers, c, 1));
    Value even = evenSeries(powers, c, 0);
    List<Value> lu = Routines.apply(new Routine.LuFactor(EXPM), a.dtype(), even.sub(odd));
    return Solvers.luSolve(lu.get(0), lu.get(1), even.add(odd), false);
  }

  /** Sums the even powers up to the twelfth, with every other coefficient from {@code first}. */
  private static Value evenSeries(List<Value> powers, double[] c, int first) {
    Value high =
        powers
            .get(1)
            .mul(c[first + 8])
            .add(powers.get(2).mul(c[first + 10]))
            .add(powers.get(3).mul(c[first + 12]));
    Value sum = times(powers.get(3), high);
    for (int k = 3; k >= 0; k--) {
      sum = sum.add(powers.get(k).mul(c[first + 2 * k]));
    }
    return sum;
  }
}
