package dev.tartan.internal.composite.linalg;

import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.internal.op.Fold;
import dev.tartan.internal.op.Require;
import dev.tartan.internal.op.Value;
import dev.tartan.linalg.internal.Routine;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;

/** Triangular factors, and what they give: solutions, inverses and determinants. */
public final class Solvers {
  /** Above this order, one factorization for a stack of right sides repays moving them. */
  private static final int SMALL_ORDER = 16;

  private Solvers() {}

  public static Value cholesky(Value a) {
    return of(new Routine.Cholesky("cholesky"), a).getFirst();
  }

  /** Returns both factors in one matrix, and the pivots. */
  public static List<Value> luFactor(Value a) {
    return of(new Routine.LuFactor("luFactor"), a);
  }

  public static Value inv(Value a) {
    return of(new Routine.Inverse("inv"), a).getFirst();
  }

  public static Value det(Value a) {
    return of(new Routine.Det("det", false), a).getFirst();
  }

  /** Returns the sign and the logarithm. */
  public static List<Value> slogdet(Value a) {
    return of(new Routine.Det("slogdet", true), a);
  }

  public static Value solve(Value a, Value b) {
    return solution(new Routine.Solve("solve"), b, a);
  }

  public static Value choSolve(Value l, Value b) {
    return solution(new Routine.CholeskySolve("choSolve"), b, l);
  }

  public static Value solveTriangular(
      Value a, Value b, boolean lower, boolean unit, boolean adjoint) {
    return solution(new Routine.TriangularSolve("solveTriangular", lower, unit, adjoint), b, a);
  }

  public static Value luSolve(Value lu, Value pivots, Value b, boolean adjoint) {
    Require.integers(pivots, "the pivots");
    long[] expected = Arrays.copyOf(Matrices.requireSquare(lu, "luSolve").shape(), lu.ndim() - 1);
    if (!Arrays.equals(pivots.shape(), expected)) {
      throw new IllegalArgumentException(
          "luSolve needs pivots of shape %s, not %s"
              .formatted(Axes.format(expected), Axes.format(pivots.shape())));
    }
    return solution(new Routine.LuSolve("luSolve", adjoint), b, lu, Matrices.asColumn(pivots));
  }

  /** Returns the condition number in a norm of the elements; a zero pivot makes it infinite. */
  public static Value cond(Value a, UnaryOperator<Value> norm) {
    Value wide = Operands.widened(a);
    List<Value> lu = of(new Routine.LuFactor("cond"), wide);
    Value zeros = zeroPivots(lu.getFirst());
    Value inverse =
        luSolve(Matrices.where(zeros, 1L, lu.get(0)), lu.get(1), Matrices.identity(wide), false);
    Value product = norm.apply(wide).mul(norm.apply(inverse));
    Value singular = Matrices.fold(Fold.Kind.ANY, zeros, false, -2, -1);
    return SingularValues.asCondition(
        Matrices.where(singular, Double.POSITIVE_INFINITY, product), a);
  }

  static Value zeroPivots(Value lu) {
    return lu.map(Op.EQUAL, 0L).map(Op.LOGICAL_AND, Matrices.onDiagonal(lu, 0));
  }

  static void requireRightSide(Value a, Value b, String operation) {
    if (b.ndim() < 1 || b.extent(Math.max(0, b.ndim() - 2)) != Matrices.rows(a)) {
      throw new IllegalArgumentException(
          "%s needs a vector or matrices of %d rows on the right, not shape %s"
              .formatted(operation, Matrices.rows(a), Axes.format(b.shape())));
    }
  }

  private static List<Value> of(Routine routine, Value a) {
    return Routines.apply(
        routine, Operands.resultType(a), Matrices.requireSquare(a, routine.name()));
  }

  private static Value solution(Routine.Solver routine, Value b, Value... factors) {
    Value a = Matrices.requireSquare(factors[0], routine.name());
    requireRightSide(a, b, routine.name());
    if (b.ndim() == 1) {
      Value x = solution(routine, Matrices.asColumn(b), factors);
      return x.dropAxes(x.ndim() - 1);
    }
    if (a.ndim() == 2 && b.ndim() > 2 && b.size() > 0 && Matrices.rows(a) > SMALL_ORDER) {
      Value rows = Matrices.transposed(b);
      Value x = solution(routine, rows.reshape(-1, Matrices.rows(a)).transpose(), factors);
      return Matrices.transposed(x.transpose().reshape(rows.shape()));
    }
    Value[] operands = Arrays.copyOf(factors, factors.length + 1);
    operands[factors.length] = b;
    return Routines.apply(routine, Operands.resultType(a, b), operands).getFirst();
  }
}
