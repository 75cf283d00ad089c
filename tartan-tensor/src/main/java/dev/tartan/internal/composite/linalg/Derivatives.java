package dev.tartan.internal.composite.linalg;

import static dev.tartan.internal.composite.linalg.Matrices.adjoint;
import static dev.tartan.internal.composite.linalg.Matrices.lower;
import static dev.tartan.internal.composite.linalg.Matrices.times;
import static dev.tartan.internal.composite.linalg.Matrices.upper;
import static dev.tartan.internal.composite.linalg.Matrices.where;

import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.internal.op.Create;
import dev.tartan.internal.op.Fold;
import dev.tartan.internal.op.Join;
import dev.tartan.internal.op.Opaque;
import dev.tartan.internal.op.Value;
import dev.tartan.linalg.internal.Routine;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reverse-mode derivatives of the decompositions and solvers, in PyTorch's convention for complex
 * numbers. Elements that a function does not read get zero.
 */
public final class Derivatives {
  private Derivatives() {}

  /** Returns whether a primitive is one of dense linear algebra. */
  public static boolean covers(Opaque primitive) {
    return (!primitive.settings().isEmpty() && primitive.settings().getFirst() instanceof Routine)
        || List.of(MatrixFunctions.EXPM, LeastSquares.PINV, LeastSquares.LSTSQ)
            .contains(primitive.name());
  }

  /**
   * Returns the cotangent of each operand, or null for pivots. One may have a wider type than its
   * operand, or a shape to which the operand was broadcast.
   *
   * @param cotangents null for the results that are not used
   */
  public static List<@Nullable Value> pullBack(
      Opaque primitive, List<Value> in, List<Value> out, List<@Nullable Value> cotangents) {
    Value a = Operands.widened(in.getFirst());
    Value x = out.getFirst();
    Value g = orZeros(cotangents.getFirst(), x);
    if (primitive.settings().isEmpty()) {
      return switch (primitive.name()) {
        case MatrixFunctions.EXPM -> each(exponential(a, g));
        case LeastSquares.PINV -> each(pseudoinverse(a, x, g));
        default -> {
          Value p = LeastSquares.pinv(a);
          yield each(pseudoinverse(a, p, times(g, adjoint(in.get(1)))), times(adjoint(p), g));
        }
      };
    }
    return switch ((Routine) primitive.settings().getFirst()) {
      case Routine.Solver solver -> solver(solver, in, x, g);
      case Routine.Inverse _ -> each(times(adjoint(x), times(g, adjoint(x))).mul(-1L));
      case Routine.Cholesky _ -> each(cholesky(x, g));
      case Routine.LuFactor _ -> each(lu(x, out.get(1), g));
      case Routine.Det det ->
          each(
              det.logarithm()
                  ? slogdet(a, x, g, orZeros(cotangents.get(1), out.get(1)))
                  : det(a, g));
      case Routine.Qr _ -> each(qr(a, x, out.get(1), g, orZeros(cotangents.get(1), out.get(1))));
      case Routine.Eigh eigh ->
          each(
              SpectralDerivatives.eigh(
                  eigh, in, out, g, eigh.vectors() ? cotangents.get(1) : null));
      case Routine.Svd svd -> each(SpectralDerivatives.svd(svd, a, out, g, cotangents));
      case Routine.Eig eig ->
          each(SpectralDerivatives.eig(a, out, g, eig.vectors() ? cotangents.get(1) : null));
    };
  }

  static Value orZeros(@Nullable Value cotangent, Value result) {
    return cotangent == null ? Matrices.zerosLike(result) : cotangent;
  }

  /** Moves the cotangent of a Hermitian matrix to the lower half, from which it was read. */
  static Value toLowerHalf(Value g) {
    return halved(g.add(adjoint(g)));
  }

  /** Returns the lower half, with half of the diagonal. */
  private static Value halved(Value a) {
    return lower(a, false).add(lower(a, true)).mul(0.5);
  }

  private static List<@Nullable Value> solver(
      Routine.Solver solver, List<Value> in, Value x, Value g) {
    Value a = in.getFirst();
    return switch (solver) {
      case Routine.Solve _ -> {
        Value gb = Solvers.solve(adjoint(a), g);
        yield each(ofMatrix(x, gb, false), gb);
      }
      case Routine.CholeskySolve _ -> {
        Value gb = Solvers.choSolve(a, g);
        Value whole = ofMatrix(x, gb, false);
        yield each(lower(times(whole.add(adjoint(whole)), lower(a, true)), true), gb);
      }
      case Routine.TriangularSolve t -> {
        Value gb = Solvers.solveTriangular(a, g, t.lower(), t.unit(), !t.adjoint());
        Value whole = ofMatrix(x, gb, t.adjoint());
        yield each(t.lower() ? lower(whole, !t.unit()) : upper(whole, !t.unit()), gb);
      }
      case Routine.LuSolve solve -> {
        Value pivots = in.get(1).dropAxes(a.ndim() - 1);
        Value gb = Solvers.luSolve(a, pivots, g, !solve.adjoint());
        Value permuted =
            Solvers.luSolve(Matrices.identity(a), pivots, ofMatrix(x, gb, solve.adjoint()), false);
        Value gl = lower(times(permuted, adjoint(upper(a, true))), false);
        yield each(gl.add(upper(times(adjoint(unitLower(a)), permuted), true)), null, gb);
      }
    };
  }

  /** Returns the cotangent of a in {@code op(a) x = b}, given that of b. */
  private static Value ofMatrix(Value x, Value gb, boolean adjoint) {
    return adjoint ? times(x.mul(-1L), adjoint(gb)) : times(gb.mul(-1L), adjoint(x));
  }

  private static Value cholesky(Value l, Value g) {
    Value once = Solvers.solveTriangular(l, halved(times(adjoint(l), g)), true, false, true);
    return toLowerHalf(Solvers.solveTriangular(l, adjoint(once), true, false, true));
  }

  private static Value lu(Value lu, Value pivots, Value g) {
    Value l = unitLower(lu);
    Value lower = lower(times(adjoint(l), lower(g, false)), false);
    Value upper = upper(times(upper(g, true), adjoint(upper(lu, true))), true);
    return Solvers.luSolve(l, pivots, overAdjoint(lower.add(upper), lu), true);
  }

  /** A zero pivot is nudged, which gives a singular matrix its cofactors too. */
  private static Value det(Value a, Value g) {
    if (a.size() == 0) {
      return a;
    }
    List<Value> factors = Solvers.luFactor(a);
    Value pivots = factors.get(1);
    Value nudge = Matrices.largest(factors.get(0), -2, -1).mul(0x1p-60).add(0x1p-200);
    Value lu = factors.get(0).add(where(Solvers.zeroPivots(factors.get(0)), nudge, 0L));
    Value signs = where(pivots.map(Op.EQUAL, Create.lanes(pivots, pivots.ndim() - 1)), 1.0, -1.0);
    Value det = Matrices.fold(Fold.Kind.PRODUCT, Matrices.diagonal(lu).mul(signs), false, -1);
    Value inverse = Solvers.luSolve(lu, pivots, Matrices.identity(lu), true);
    return inverse.mul(Matrices.asMatrix(g.mul(Operands.conjugate(det))));
  }

  private static Value slogdet(Value a, Value sign, Value gSign, Value gLogarithm) {
    Value factor =
        a.dtype().isComplex()
            ? gLogarithm.map(Op.COMPLEX, gSign.mul(sign.map(Op.CONJ)).map(Op.IMAG))
            : gLogarithm;
    List<Value> lu = Solvers.luFactor(a);
    return Solvers.luSolve(lu.get(0), lu.get(1), Matrices.identity(a), true)
        .mul(Matrices.asMatrix(factor));
  }

  private static Value qr(Value a, Value r, Value q, Value gr, Value gq) {
    long k = Matrices.rows(r);
    long rest = Matrices.columns(r) - k;
    if (rest > 0) {
      Value beyond = gr.slice(-1, k, rest);
      Value total = gq.add(times(a.slice(-1, k, rest), adjoint(beyond)));
      Value square = qr(a, r.slice(-1, 0, k), q, gr.slice(-1, 0, k), total);
      return new Join(a.ndim() - 1).on(square, times(q, beyond));
    }
    Value lower = halved(times(r, adjoint(gr)).sub(times(adjoint(gq), q)));
    return overAdjoint(gq.add(times(q, lower.add(adjoint(lower)))), r);
  }

  /**
   * The derivative in a direction is the corner of the exponential of a block triangular matrix.
   */
  private static Value exponential(Value a, Value g) {
    if (a.size() == 0) {
      return a;
    }
    // The corner is linear in g, whose size should not add halvings.
    Value largest = Matrices.largest(g, -2, -1);
    Value unit = where(largest.map(Op.EQUAL, 0L), 1L, largest);
    Join across = new Join(a.ndim() - 1);
    Value block =
        new Join(a.ndim() - 2)
            .on(across.on(adjoint(a), g.div(unit)), across.on(Matrices.zerosLike(a), adjoint(a)));
    long n = Matrices.rows(a);
    return MatrixFunctions.expm(block).slice(-2, 0, n).slice(-1, n, n).mul(unit);
  }

  /**
   * Holds while the rank stays the same. No product is larger than a or its shorter side squared.
   */
  private static Value pseudoinverse(Value a, Value p, Value g) {
    if (Matrices.rows(a) < Matrices.columns(a)) {
      return adjoint(pseudoinverse(adjoint(a), adjoint(p), adjoint(g)));
    }
    Value left = times(adjoint(g), times(p, adjoint(p)));
    Value right = times(p, adjoint(g));
    Value inner = right.sub(times(right, times(p, a))).sub(adjoint(right));
    return left.sub(times(a, times(p, left))).add(times(adjoint(p), inner));
  }

  /** Returns {@code x u⁻ᴴ} for the upper triangle u. */
  private static Value overAdjoint(Value x, Value u) {
    return adjoint(Solvers.solveTriangular(u, adjoint(x), false, false, false));
  }

  private static Value unitLower(Value lu) {
    return lower(lu, false).add(Matrices.identity(lu));
  }

  private static List<@Nullable Value> each(@Nullable Value... cotangents) {
    return Arrays.asList(cotangents);
  }
}
