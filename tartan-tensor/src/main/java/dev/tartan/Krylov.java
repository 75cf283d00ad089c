package dev.tartan;

import static dev.tartan.internal.TensorHandle.tensor;
import static dev.tartan.internal.TensorHandle.value;

import dev.tartan.internal.composite.linalg.ConjugateGradients;
import dev.tartan.internal.composite.linalg.Lanczos;
import dev.tartan.internal.composite.linalg.LinearOperator;
import dev.tartan.internal.op.Interpreters;
import dev.tartan.internal.op.Value;
import dev.tartan.internal.trace.gradient.Iterations;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Iterative methods for a symmetric or Hermitian operator of any size: a dense or sparse matrix, or
 * your own function. All are collective. A function runs in a {@link Scope}, so the tensors that it
 * is given or makes last for one step; its vectors may have any shape, such as that of a grid.
 */
public final class Krylov {
  /**
   * Where conjugate gradients stopped.
   *
   * @param x the last iterate
   * @param steps how many were taken
   * @param residual {@code |b - a x| / |b|}, computed from x itself
   * @param converged whether the residual met the tolerance
   */
  public record Solution(Tensor x, int steps, double residual, boolean converged) {}

  /**
   * An operator restricted to a Krylov subspace of dimension k.
   *
   * @param basis the k orthonormal vectors, along its last axis
   * @param matrix the operator in that basis: k by k, real, tridiagonal and replicated. Its extreme
   *     eigenvalues approach the operator's
   */
  public record Tridiagonal(Tensor basis, Tensor matrix) {}

  private Krylov() {}

  /**
   * Solves {@code a x = b} by conjugate gradients, from zero, until the relative residual is at
   * most {@code tolerance} or {@code maxSteps} are taken. It also stops, without having converged,
   * when rounding keeps the residual from falling.
   *
   * @throws IllegalArgumentException if a step shows that a is not positive definite
   */
  public static Solution cg(Tensor a, Tensor b, double tolerance, int maxSteps) {
    return cg(LinearOperator.of(value(a), value(b), "cg"), b, tolerance, maxSteps);
  }

  /** As {@link #cg(Tensor, Tensor, double, int)}, for a function that applies the operator. */
  public static Solution cg(UnaryOperator<Tensor> a, Tensor b, double tolerance, int maxSteps) {
    return cg(operator(a), b, tolerance, maxSteps);
  }

  /**
   * Takes Lanczos steps from {@code start}, with full reorthogonalisation. It takes fewer than
   * {@code steps} if the vectors already span an invariant subspace.
   */
  public static Tridiagonal lanczos(Tensor a, Tensor start, int steps) {
    return lanczos(LinearOperator.of(value(a), value(start), "lanczos"), start, steps);
  }

  /** As {@link #lanczos(Tensor, Tensor, int)}, for a function that applies the operator. */
  public static Tridiagonal lanczos(UnaryOperator<Tensor> a, Tensor start, int steps) {
    return lanczos(operator(a), start, steps);
  }

  private static Solution cg(LinearOperator a, Tensor b, double tolerance, int maxSteps) {
    List<ConjugateGradients.Solution> runs = new ArrayList<>();
    Value x =
        Iterations.solve(
            a::image,
            value(b),
            side -> {
              runs.add(
                  Interpreters.steps(
                      side, () -> ConjugateGradients.solve(a, side, tolerance, maxSteps)));
              return runs.getLast().x();
            });
    ConjugateGradients.Solution found = runs.getFirst();
    return new Solution(tensor(x), found.steps(), found.residual(), found.converged());
  }

  private static Tridiagonal lanczos(LinearOperator a, Tensor start, int steps) {
    List<Value> parts =
        Iterations.withoutDerivative(
            "lanczos",
            a::image,
            value(start),
            () -> {
              Lanczos.Tridiagonal found =
                  Interpreters.steps(value(start), () -> Lanczos.run(a, value(start), steps));
              return List.of(found.basis(), found.matrix());
            });
    return new Tridiagonal(tensor(parts.getFirst()), tensor(parts.getLast()));
  }

  private static LinearOperator operator(UnaryOperator<Tensor> function) {
    return LinearOperator.of(x -> value(function.apply(tensor(x))));
  }
}
