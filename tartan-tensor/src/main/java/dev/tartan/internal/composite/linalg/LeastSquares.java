package dev.tartan.internal.composite.linalg;

import static dev.tartan.internal.composite.linalg.Matrices.adjoint;
import static dev.tartan.internal.composite.linalg.Matrices.times;
import static dev.tartan.internal.composite.linalg.Matrices.where;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.internal.op.Fold;
import dev.tartan.internal.op.Interpreters;
import dev.tartan.internal.op.Opaque;
import dev.tartan.internal.op.Require;
import dev.tartan.internal.op.TensorType;
import dev.tartan.internal.op.Value;
import dev.tartan.internal.op.Worlds;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Least squares and pseudoinverses, from the singular value decomposition. */
public final class LeastSquares {
  static final String LSTSQ = "lstsq";
  static final String PINV = "pinv";

  /** The pseudoinverses as {@code right left}, and which of the matrices have full rank. */
  private record Inverse(Value right, Value left, Value fullRank) {}

  private LeastSquares() {}

  public static Value lstsq(Value a, Value b) {
    Solvers.requireRightSide(Products.requireMatrices(a, LSTSQ), b, LSTSQ);
    if (b.ndim() == 1) {
      Value x = lstsq(a, Matrices.asColumn(b));
      return x.dropAxes(x.ndim() - 1);
    }
    List<Value> both = Worlds.common(List.of(Require.dense(a, LSTSQ), b));
    long[] stack = Axes.broadcast(Matrices.stack(a), Matrices.stack(b));
    DType dtype = Operands.resultType(a, b);
    TensorType type =
        TensorType.dense(dtype, Matrices.shape(stack, Matrices.columns(a), Matrices.columns(b)));
    return Opaque.one(
        LSTSQ,
        List.of(),
        type,
        in -> solve(in.get(0), in.get(1)).astype(dtype),
        both.get(0),
        both.get(1));
  }

  public static Value pinv(Value a) {
    Require.dense(Products.requireMatrices(a, PINV), PINV);
    DType dtype = Operands.resultType(a);
    TensorType type =
        TensorType.dense(
            dtype,
            Matrices.shape(
                Matrices.stack(a),
                /* rows= */ Matrices.columns(a),
                /* columns= */ Matrices.rows(a)));
    return Opaque.one(PINV, List.of(), type, in -> invert(in.getFirst()).astype(dtype), a);
  }

  public static Value pinv(Value a, double tolerance) {
    if (!(tolerance >= 0)) {
      throw new IllegalArgumentException("pinv needs a tolerance of at least 0, not " + tolerance);
    }
    return Interpreters.steps(
        a,
        () -> {
          SingularValues.Factors svd = SingularValues.svd(Operands.widened(a), PINV);
          Value s = svd.s();
          Value kept = s.map(Op.GREATER, s.slice(-1, 0, Math.min(1, s.extent(-1))).mul(tolerance));
          Value inverses = kept.div(Matrices.where(kept, s, 1));
          Value right = Matrices.adjoint(svd.vh()).mul(Matrices.asRow(inverses));
          return times(right, Matrices.adjoint(svd.u())).astype(Operands.resultType(a));
        });
  }

  private static Value solve(Value a, Value b) {
    Value wide = Operands.widened(b);
    Value aScale = rangeScale(Operands.widened(a));
    Value bScale = rangeScale(wide);
    Inverse inverse = inverse(scaled(Operands.widened(a), aScale), LSTSQ);
    Value x = times(inverse.right, times(inverse.left, scaled(wide, bScale)));
    return aScale == null || bScale == null
        ? scaled(x, bScale == null ? aScale : bScale.map(Op.RECIPROCAL))
        : x.mul(aScale.div(bScale));
  }

  private static Value invert(Value a) {
    Value wide = Operands.widened(a);
    Value scale = rangeScale(wide);
    Inverse inverse = inverse(scaled(wide, scale), PINV);
    return scaled(times(inverse.right, inverse.left), scale);
  }

  /** Returns powers of two that keep each matrix's sums in range, or null if none needs one. */
  private static @Nullable Value rangeScale(Value a) {
    if (a.size() == 0) {
      return null;
    }
    Value largest = Matrices.largest(a, -2, -1).toDense();
    Value huge = largest.map(Op.GREATER, 0x1p900);
    Value tiny = largest.map(Op.LESS, 0x1p-900);
    return Matrices.any(huge.map(Op.LOGICAL_OR, tiny))
        ? where(huge, 0x1p-100, where(tiny, 0x1p200, 1.0))
        : null;
  }

  private static Value scaled(Value a, @Nullable Value scale) {
    return scale == null ? a : a.mul(scale);
  }

  /**
   * The solution for a matrix of full column rank does not depend on the columns' units, nor that
   * for one of full row rank on the rows'. So a rank that seems short is judged again without them.
   */
  private static Inverse inverse(Value a, String operation) {
    Inverse best = bySvd(a, operation);
    for (int axis : new int[] {a.ndim() - 2, a.ndim() - 1}) {
      Value deficient = best.fullRank.map(Op.LOGICAL_NOT);
      if (a.extent(axis) >= Math.max(Matrices.rows(a), Matrices.columns(a))
          && Matrices.any(deficient)) {
        Value largest = Matrices.largest(a, axis);
        Value units = where(largest.map(Op.EQUAL, 0L), 1L, largest);
        Inverse other = bySvd(a.div(units), operation);
        Value better = other.fullRank.map(Op.LOGICAL_AND, deficient);
        boolean columns = axis == a.ndim() - 2;
        Value across = Matrices.transposed(units);
        best =
            new Inverse(
                where(better, columns ? other.right.div(across) : other.right, best.right),
                where(better, columns ? other.left : other.left.div(across), best.left),
                best.fullRank.map(Op.LOGICAL_OR, better));
      }
    }
    return best;
  }

  private static Inverse bySvd(Value a, String operation) {
    SingularValues.Factors svd = SingularValues.svd(a, operation);
    Value counts = svd.s().map(Op.GREATER, SingularValues.cutOff(a, svd.s(), Math.ulp(1.0)));
    Value inverses = where(counts, svd.s().map(Op.RECIPROCAL), 0L);
    return new Inverse(
        adjoint(svd.vh()).mul(Matrices.asRow(inverses)),
        adjoint(svd.u()),
        Matrices.asMatrix(Matrices.fold(Fold.Kind.ALL, counts, false, -1)));
  }
}
