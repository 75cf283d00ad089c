package dev.tartan;

import static dev.tartan.KrylovCalls.operator;
import static dev.tartan.KrylovCalls.square;
import static dev.tartan.internal.TensorHandle.value;
import static dev.tartan.internal.composite.krylov.Systems.Kind.BICGSTAB;
import static dev.tartan.internal.composite.krylov.Systems.Kind.CG;
import static dev.tartan.internal.composite.krylov.Systems.Kind.GMRES;
import static dev.tartan.internal.composite.krylov.Systems.Kind.MINRES;

import dev.tartan.internal.composite.krylov.Preconditioners;
import dev.tartan.internal.composite.krylov.TensorOperator;
import java.util.function.UnaryOperator;

/**
 * Iterative methods for an operator of any size, real or complex: a dense or sparse matrix, or your
 * own function. All are collective. A function runs in a {@link Scope}, so the tensors that it is
 * given or makes last for one step; its vectors may have any shape, such as that of a grid.
 *
 * <p>A solver stops when the relative residual is at most {@code tolerance}, when {@code maxSteps}
 * are taken, or when the residual no longer falls. Its result says which: it does not throw for
 * lack of convergence. No method here can be recorded by {@link Compiled}.
 */
public final class Krylov {
  /**
   * Where a solver stopped.
   *
   * @param x the last iterate, or an earlier one if the last was spoilt
   * @param steps how many were taken
   * @param residual {@code |b - a x| / |b|}, computed from x itself
   * @param converged whether the residual met the tolerance; for {@code lsqr}, or is the least
   */
  public record Solution(Tensor x, int steps, double residual, boolean converged) {}

  /**
   * Some eigenpairs of a Hermitian operator.
   *
   * @param values smallest first, and replicated
   * @param vectors orthonormal, along the last axis
   * @param steps how many were taken
   * @param residual the largest {@code |a v - λ v|}, computed from the vectors themselves
   * @param converged whether each is at most {@code tolerance |λ|}, or is as small as rounding
   *     allows
   */
  public record Eigenpairs(
      Tensor values, Tensor vectors, int steps, double residual, boolean converged) {}

  /**
   * The largest singular values of an operator, and their vectors.
   *
   * @param u the left vectors, along the last axis
   * @param s largest first, and replicated
   * @param vh the conjugates of the right vectors, along the first axis
   * @param steps how many were taken
   * @param residual the largest {@code |a v - s u|} or {@code |aᴴ u - s v|}
   * @param converged whether each is at most {@code tolerance s}, or is as small as rounding allows
   */
  public record Triplets(
      Tensor u, Tensor s, Tensor vh, int steps, double residual, boolean converged) {}

  /**
   * An operator restricted to a Krylov subspace of dimension k.
   *
   * @param basis the k orthonormal vectors, along its last axis
   * @param matrix the operator in that basis: k by k, real, tridiagonal and replicated. Its extreme
   *     eigenvalues approach the operator's
   */
  public record Tridiagonal(Tensor basis, Tensor matrix) {}

  /** Which eigenvalues are wanted. */
  public enum Which {
    /** The most negative: SciPy's "SA". */
    SMALLEST,
    /** The most positive: SciPy's "LA". */
    LARGEST,
    /** The furthest from zero: SciPy's "LM". */
    LARGEST_MAGNITUDE
  }

  private Krylov() {}

  /**
   * Solves {@code a x = b} for a Hermitian, positive definite a, by conjugate gradients.
   *
   * @throws IllegalArgumentException if a step shows that a is not positive definite
   */
  public static Solution cg(Tensor a, Tensor b, double tolerance, int maxSteps) {
    return new KrylovCalls(tolerance, maxSteps).solve(CG, a, b);
  }

  /** As {@link #cg(Tensor, Tensor, double, int)}, for a function that applies the operator. */
  public static Solution cg(UnaryOperator<Tensor> a, Tensor b, double tolerance, int maxSteps) {
    return new KrylovCalls(tolerance, maxSteps).solve(CG, operator(a), b);
  }

  /** As {@link #cg(Tensor, Tensor, double, int)}, with a start, preconditioner or callback. */
  public static Solution cg(
      Tensor a, Tensor b, double tolerance, int maxSteps, SolverOption... options) {
    return new KrylovCalls(tolerance, maxSteps, options).solve(CG, a, b);
  }

  /** The same for a function. */
  public static Solution cg(
      UnaryOperator<Tensor> a, Tensor b, double tolerance, int maxSteps, SolverOption... options) {
    return new KrylovCalls(tolerance, maxSteps, options).solve(CG, operator(a), b);
  }

  /** Solves {@code a x = b} for a Hermitian a, which may be indefinite or singular. */
  public static Solution minres(
      Tensor a, Tensor b, double tolerance, int maxSteps, SolverOption... options) {
    return new KrylovCalls(tolerance, maxSteps, options).solve(MINRES, a, b);
  }

  /** The same for a function. */
  public static Solution minres(
      UnaryOperator<Tensor> a, Tensor b, double tolerance, int maxSteps, SolverOption... options) {
    return new KrylovCalls(tolerance, maxSteps, options).solve(MINRES, operator(a), b);
  }

  /**
   * Solves {@code a x = b} for any square a, by GMRES, restarted when its {@link
   * SolverOption#subspace} is full. A step is one product, and not one cycle as in SciPy.
   */
  public static Solution gmres(
      Tensor a, Tensor b, double tolerance, int maxSteps, SolverOption... options) {
    return new KrylovCalls(tolerance, maxSteps, options).solve(GMRES, a, b);
  }

  /** The same for a function. */
  public static Solution gmres(
      UnaryOperator<Tensor> a, Tensor b, double tolerance, int maxSteps, SolverOption... options) {
    return new KrylovCalls(tolerance, maxSteps, options).solve(GMRES, operator(a), b);
  }

  /** Solves {@code a x = b} for any square a, in little memory. A step is two products. */
  public static Solution bicgstab(
      Tensor a, Tensor b, double tolerance, int maxSteps, SolverOption... options) {
    return new KrylovCalls(tolerance, maxSteps, options).solve(BICGSTAB, a, b);
  }

  /** The same for a function. */
  public static Solution bicgstab(
      UnaryOperator<Tensor> a, Tensor b, double tolerance, int maxSteps, SolverOption... options) {
    return new KrylovCalls(tolerance, maxSteps, options).solve(BICGSTAB, operator(a), b);
  }

  /**
   * Minimises {@code |b - a x|} for a matrix of any shape and rank. With no start and no
   * preconditioner, x is the shortest that does. It has also converged when the residual r has
   * {@code |aᴴ r| <= tolerance |a| |r|}, where a is taken as preconditioned.
   */
  public static Solution lsqr(
      Tensor a, Tensor b, double tolerance, int maxSteps, SolverOption... options) {
    var matrix = TensorOperator.Matrix.of(value(a), "lsqr").beside(value(b), false, "lsqr");
    return new KrylovCalls(tolerance, maxSteps, options)
        .lsqr(matrix, matrix.conjugateTranspose(), b);
  }

  /** The same for two functions, which apply a and its conjugate transpose. */
  public static Solution lsqr(
      UnaryOperator<Tensor> a,
      UnaryOperator<Tensor> adjoint,
      Tensor b,
      double tolerance,
      int maxSteps,
      SolverOption... options) {
    return new KrylovCalls(tolerance, maxSteps, options).lsqr(operator(a), operator(adjoint), b);
  }

  /**
   * Returns the preconditioner that divides by a square matrix's diagonal. It takes a vector, or a
   * matrix of columns, and applying it is collective too. Its memory belongs to the caller's scope.
   *
   * @throws IllegalArgumentException if the diagonal has a zero
   */
  public static UnaryOperator<Tensor> jacobi(Tensor a) {
    return new KrylovCalls.ReadyMade(Preconditioners.jacobi(value(a)));
  }

  /**
   * As {@link #jacobi}, but each rank solves with the incomplete LU factors, without fill-in, of
   * its block on the diagonal. So it depends on how the rows are cut. Where a pivot would vanish
   * the diagonal is enlarged, and a positive definite matrix gives a positive definite result.
   */
  public static UnaryOperator<Tensor> blockJacobi(Tensor a) {
    return new KrylovCalls.ReadyMade(Preconditioners.blockJacobi(value(a)));
  }

  /**
   * Finds some extreme eigenpairs of a Hermitian matrix by restarted Lanczos. A repeated value is
   * found as often as it occurs. A step is one product; a tolerance of 0 asks for all the digits.
   */
  public static Eigenpairs eigsh(
      Tensor a, int count, Which which, double tolerance, int maxSteps, SolverOption... options) {
    var matrix = square(a, "eigsh");
    return new KrylovCalls(tolerance, maxSteps, options)
        .eigsh(matrix, matrix.vector(), count, which);
  }

  /** The same for a function. Only the shape, type and distribution of {@code like} matter. */
  public static Eigenpairs eigsh(
      UnaryOperator<Tensor> a,
      Tensor like,
      int count,
      Which which,
      double tolerance,
      int maxSteps,
      SolverOption... options) {
    return new KrylovCalls(tolerance, maxSteps, options)
        .eigsh(operator(a), value(like), count, which);
  }

  /**
   * Finds the smallest or largest eigenpairs of a Hermitian matrix by LOBPCG, which takes a
   * preconditioner and a {@link SolverOption#mass(Tensor)}. A step is a product with a block.
   */
  public static Eigenpairs lobpcg(
      Tensor a, int count, Which which, double tolerance, int maxSteps, SolverOption... options) {
    var matrix = square(a, "lobpcg");
    return new KrylovCalls(tolerance, maxSteps, options)
        .lobpcg(matrix, matrix.vector(), count, which);
  }

  /** The same for a function, of one vector such as {@code like}. */
  public static Eigenpairs lobpcg(
      UnaryOperator<Tensor> a,
      Tensor like,
      int count,
      Which which,
      double tolerance,
      int maxSteps,
      SolverOption... options) {
    return new KrylovCalls(tolerance, maxSteps, options)
        .lobpcg(operator(a), value(like), count, which);
  }

  /**
   * Finds the largest singular triplets of a matrix. A step is a product with a and one with aᴴ.
   */
  public static Triplets svds(
      Tensor a, int count, double tolerance, int maxSteps, SolverOption... options) {
    var matrix = TensorOperator.Matrix.of(value(a), "svds");
    return new KrylovCalls(tolerance, maxSteps, options)
        .svds(matrix, matrix.conjugateTranspose(), matrix.vector(), count);
  }

  /** The same for two functions, of which a takes vectors such as {@code like}. */
  public static Triplets svds(
      UnaryOperator<Tensor> a,
      UnaryOperator<Tensor> adjoint,
      Tensor like,
      int count,
      double tolerance,
      int maxSteps,
      SolverOption... options) {
    return new KrylovCalls(tolerance, maxSteps, options)
        .svds(operator(a), operator(adjoint), value(like), count);
  }

  /**
   * Returns {@code expm(time a) b} for any square matrix and a vector or matrix b, to about the
   * precision of their type, relative to the norm of the whole result.
   */
  public static Tensor expmMultiply(Tensor a, Tensor b, double time) {
    return KrylovCalls.expmMultiply(
        square(a, "expmMultiply").beside(value(b), true, "expmMultiply"), b, time);
  }

  /** The same for a function. */
  public static Tensor expmMultiply(UnaryOperator<Tensor> a, Tensor b, double time) {
    return KrylovCalls.expmMultiply(operator(a), b, time);
  }

  /**
   * Takes Lanczos steps from {@code start} with a Hermitian matrix, with full reorthogonalisation.
   * It takes fewer than {@code steps} if the vectors already span an invariant subspace.
   */
  public static Tridiagonal lanczos(Tensor a, Tensor start, int steps) {
    return KrylovCalls.lanczos(square(a, start, "lanczos"), start, steps);
  }

  /** As {@link #lanczos(Tensor, Tensor, int)}, for a function that applies the operator. */
  public static Tridiagonal lanczos(UnaryOperator<Tensor> a, Tensor start, int steps) {
    return KrylovCalls.lanczos(operator(a), start, steps);
  }
}
