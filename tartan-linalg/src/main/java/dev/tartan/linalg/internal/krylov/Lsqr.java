package dev.tartan.linalg.internal.krylov;

import dev.tartan.array.internal.MemoryScope;
import dev.tartan.array.internal.Strided;
import org.jspecify.annotations.Nullable;

/**
 * The least-squares method of Paige and Saunders, with two reductions a step. The preconditioner
 * approaches the inverse of {@code aᴴ a}, and gives the solutions their inner product, so that no
 * factor of it is needed.
 */
final class Lsqr implements Method {
  private final Space domain;
  private final Space range;
  private final Operator a;
  private final Operator adjoint;
  private final @Nullable Operator m;
  private final Progress progress;

  /** The right vector of the bidiagonalisation, before and after preconditioning. */
  private final Strided p;

  private final Strided v;
  private final Strided direction;

  /** A lower bound on the norm of the preconditioned operator. */
  private double operatorNorm;

  Lsqr(
      Space domain,
      Space range,
      Operator a,
      Operator adjoint,
      @Nullable Operator m,
      Progress progress) {
    this.domain = domain;
    this.range = range;
    this.a = a;
    this.adjoint = adjoint;
    this.m = m;
    this.progress = progress;
    this.p = domain.vector();
    this.v = m == null ? p : domain.vector();
    this.direction = domain.vector();
  }

  @Override
  public boolean isLeast(Strided r, double length) {
    try (MemoryScope _ = MemoryScope.open()) {
      p.fill(0);
      return advance(r, 0) / length <= progress.tolerance() * operatorNorm;
    }
  }

  @Override
  public boolean correct(Strided u, double length, double goal, Strided correction) {
    Vectors.scale(u, 1 / length, u);
    p.fill(0);
    double alpha = advance(u, 0);
    direction.copyFrom(v);
    double norm = length;
    double diagonal = alpha;
    double flat = Math.max(progress.tolerance() / 2, range.epsilon());
    // The slope is |aᴴ r| / |r|.
    for (double slope = alpha;
        norm > goal && slope > flat * operatorNorm && progress.stepsLeft() > 0; ) {
      try (MemoryScope _ = MemoryScope.open()) {
        Vectors.addScaled(u, a.apply(v), -alpha, u);
        double beta = progress.finite(range.norm(u));
        operatorNorm = Math.max(operatorNorm, Math.hypot(alpha, beta));
        Vectors.scale(u, beta > 0 ? 1 / beta : 0, u);
        alpha = advance(u, beta);

        double pivot = Math.hypot(diagonal, beta);
        double cosine = diagonal / pivot;
        double sine = beta / pivot;
        Vectors.addScaled(correction, correction, cosine * norm / pivot, direction);
        Vectors.addScaled(direction, v, -sine * alpha / pivot, direction);
        diagonal = -cosine * alpha;
        norm *= sine;
        slope = Math.abs(diagonal);
      }
      progress.step(norm);
    }
    return norm <= goal;
  }

  /** Finds the next right vector, and returns the length that it had. */
  private double advance(Strided u, double beta) {
    try (MemoryScope _ = MemoryScope.open()) {
      Vectors.addScaled(p, adjoint.apply(u), -beta, p);
      Strided z = m == null ? p : m.apply(p);
      double[] sums = m == null ? domain.realDots(p, p) : domain.realDots(p, z, p, p);
      double alpha = progress.preconditionedNorm(sums[0]);
      if (alpha == 0 && sums[sums.length - 1] > 0) {
        throw progress.indefinitePreconditioner();
      }
      double inverse = alpha > 0 ? 1 / alpha : 0;
      if (m != null) {
        Vectors.scale(v, inverse, z);
      }
      Vectors.scale(p, inverse, p);
      return alpha;
    }
  }
}
