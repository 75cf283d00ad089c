package dev.tartan.linalg.internal.krylov;

import dev.tartan.array.internal.MemoryScope;
import dev.tartan.array.internal.Strided;
import org.jspecify.annotations.Nullable;

/** Preconditioned conjugate gradients, with two reductions a step. */
final class ConjugateGradients implements Method {
  private final Space space;
  private final Operator a;
  private final @Nullable Operator m;
  private final Progress progress;
  private final Strided p;

  ConjugateGradients(Space space, Operator a, @Nullable Operator m, Progress progress) {
    this.space = space;
    this.a = a;
    this.m = m;
    this.progress = progress;
    this.p = space.vector();
  }

  @Override
  public boolean correct(Strided r, double length, double goal, Strided correction) {
    double weighted;
    try (MemoryScope _ = MemoryScope.open()) {
      p.copyFrom(m == null ? r : m.apply(r));
      weighted = m == null ? length * length : space.realDots(r, p)[0];
    }
    FusedUpdates fused =
        FusedUpdates.suit(space, m)
            ? new FusedUpdates(space, r, p, correction, m == null ? null : m.diagonal())
            : null;
    double norm = length;
    while (norm > goal && progress.stepsLeft() > 0) {
      if (progress.preconditionedNorm(weighted) == 0) {
        throw progress.indefinitePreconditioner();
      }
      try (MemoryScope _ = MemoryScope.open()) {
        Strided image = a.apply(p);
        double distance = weighted / curvature(image);
        double[] sums;
        if (fused == null) {
          sums = update(r, correction, image, distance, weighted);
        } else {
          sums = fused.descend(distance, image);
          fused.advance(distance, sums[1] / weighted);
        }
        weighted = sums[sums.length - 1];
        norm = Math.sqrt(progress.finite(sums[0]));
      }
      progress.step(norm);
    }
    return norm <= goal;
  }

  /** Moves along p, and turns it. Returns {@code r·r} first and {@code r·Mr} last. */
  private double[] update(Strided r, Strided x, Strided image, double distance, double weighted) {
    Vectors.addScaled(r, r, -distance, image);
    Strided z = m == null ? r : m.apply(r);
    double[] sums = m == null ? space.realDots(r, r) : space.realDots(r, r, r, z);
    Vectors.addScaled(x, x, distance, p);
    Vectors.addScaled(p, z, sums[sums.length - 1] / weighted, p);
    return sums;
  }

  private double curvature(Strided image) {
    double curvature = progress.finite(space.realDots(p, image)[0]);
    if (curvature <= 0) {
      throw new IllegalArgumentException(
          ("cg needs a positive definite operator, but in step %d a direction p has p·Ap <= 0;"
                  + " minres takes an indefinite one")
              .formatted(progress.steps() + 1));
    }
    return curvature;
  }
}
