package dev.tartan.linalg.internal.krylov;

import dev.tartan.array.internal.MemoryScope;
import dev.tartan.array.internal.Strided;
import org.jspecify.annotations.Nullable;

/**
 * The minimal residual method of Paige and Saunders, with two reductions a step. A preconditioner
 * changes the norm that it minimises, so then it also carries the residual itself.
 */
final class Minres implements Method {
  private final Space space;
  private final Operator a;
  private final @Nullable Operator m;
  private final Progress progress;

  /** The Lanczos vector that the operator is applied to. */
  private final Strided v;

  /** The last two Lanczos vectors, before preconditioning and scaling. */
  private Strided newer;

  private Strided older;

  private Strided direction;
  private Strided olderDirection;
  private double operatorNorm;

  /**
   * A residual that the operator shrinks by this much is taken to lie in its null space. The first
   * run stops early, as the iterates of a system without a solution go on to grow without bound.
   */
  private double nullity;

  Minres(Space space, Operator a, @Nullable Operator m, Progress progress) {
    this.space = space;
    this.a = a;
    this.m = m;
    this.progress = progress;
    v = space.vector();
    newer = space.vector();
    older = space.vector();
    direction = space.vector();
    olderDirection = space.vector();
    nullity = Math.sqrt(space.epsilon());
  }

  @Override
  public boolean isMonotone() {
    return m == null;
  }

  @Override
  public boolean correct(Strided r, double length, double goal, Strided correction) {
    double beta = begin(r);
    double olderBeta = 1;
    double remaining = beta;
    double norm = length;
    // The last rotation, and what the last two leave of the next column.
    double cosine = -1;
    double sine = 0;
    double above = 0;
    double farAbove = 0;
    while (norm > goal && beta > 0 && progress.stepsLeft() > 0) {
      try (MemoryScope _ = MemoryScope.open()) {
        Vectors.addScaled(older, a.apply(v), -beta / olderBeta, older);
        double alpha = progress.finite(space.realDots(v, older)[0]);
        Vectors.addScaled(older, older, -alpha / beta, newer);
        Strided next = older;
        older = newer;
        newer = next;
        Strided z = m == null ? next : m.apply(next);
        double[] sums =
            m == null
                ? space.realDots(next, z)
                : space.realDots(next, z, r, r, r, next, next, next);
        olderBeta = beta;
        beta = progress.preconditionedNorm(sums[0]);
        operatorNorm = Math.max(operatorNorm, Math.hypot(alpha, beta));

        double diagonal = sine * above - cosine * alpha;
        if (Math.hypot(diagonal, cosine * beta) <= nullity * operatorNorm) {
          nullity = space.epsilon();
          return false;
        }
        double pivot = Math.hypot(diagonal, beta);
        turn(farAbove, cosine * above + sine * alpha, pivot);
        farAbove = sine * beta;
        above = -cosine * beta;
        cosine = diagonal / pivot;
        sine = beta / pivot;
        double distance = cosine * remaining;
        remaining *= sine;
        Vectors.addScaled(correction, correction, distance, direction);
        Vectors.scale(v, beta > 0 ? 1 / beta : 0, z);
        norm = m == null ? remaining : carry(r, sine * sine, -distance / pivot, sums);
      }
      progress.step(norm);
    }
    return norm <= goal;
  }

  private double begin(Strided r) {
    newer.copyFrom(r);
    older.fill(0);
    direction.fill(0);
    olderDirection.fill(0);
    try (MemoryScope _ = MemoryScope.open()) {
      Strided z = m == null ? r : m.apply(r);
      double beta = progress.preconditionedNorm(space.realDots(r, z)[0]);
      if (beta == 0) {
        throw progress.indefinitePreconditioner();
      }
      Vectors.scale(v, 1 / beta, z);
      return beta;
    }
  }

  /** Finds the next direction from a column of the triangular factor. */
  private void turn(double farAbove, double above, double pivot) {
    Strided next = olderDirection;
    Vectors.addScaled(next, v, -farAbove, next);
    Vectors.addScaled(next, next, -above, direction);
    Vectors.scale(next, 1 / pivot, next);
    olderDirection = direction;
    direction = next;
  }

  /** Sets {@code r = kept r + added newer}, and returns its norm from their inner products. */
  private double carry(Strided r, double kept, double added, double[] sums) {
    Vectors.scale(r, kept, r);
    Vectors.addScaled(r, r, added, newer);
    double squared = kept * kept * sums[1] + 2 * kept * added * sums[2] + added * added * sums[3];
    return Math.sqrt(Math.max(0, squared));
  }
}
