package dev.tartan.linalg.internal.krylov;

import dev.tartan.array.internal.MemoryScope;
import dev.tartan.array.internal.Strided;
import org.apache.commons.numbers.complex.Complex;
import org.jspecify.annotations.Nullable;

/**
 * Van der Vorst's BiCGSTAB, with two products and two reductions a step. A run ends where it would
 * divide by nothing, and the next one has a random shadow residual.
 */
final class Bicgstab implements Method {
  /** The cosine that stands in for one of zero, after Sleijpen and van der Vorst. */
  private static final double SAFE_COSINE = 0.7;

  private final Space space;
  private final Operator a;
  private final @Nullable Operator m;
  private final Progress progress;
  private final Strided shadow;
  private final Strided p;
  private boolean brokeDown;

  Bicgstab(Space space, Operator a, @Nullable Operator m, Progress progress) {
    this.space = space;
    this.a = a;
    this.m = m;
    this.progress = progress;
    this.shadow = space.vector();
    this.p = space.vector();
  }

  @Override
  public boolean correct(Strided r, double length, double goal, Strided correction) {
    if (brokeDown) {
      space.randomize(shadow);
    } else {
      shadow.copyFrom(r);
    }
    p.copyFrom(r);
    Complex[] first = space.dots(shadow, r, shadow, shadow);
    Complex rho = first[0];
    double noise = space.epsilon() * space.epsilon() * Math.sqrt(first[1].real());
    double norm = length;
    brokeDown = true;
    while (norm > goal && progress.stepsLeft() > 0) {
      try (MemoryScope _ = MemoryScope.open()) {
        Strided along = m == null ? p : m.apply(p);
        Strided v = a.apply(along);
        Complex[] ofV = space.dots(shadow, v, v, v);
        Complex alpha = rho.divide(ofV[0]);
        // A move that would drown the residual in its own rounding errors is a breakdown too.
        double move = alpha.abs() * Math.sqrt(progress.finite(ofV[1].real()));
        if (rho.abs() <= noise * norm || !(move * space.epsilon() < length / 100)) {
          return false;
        }
        Vectors.addScaled(correction, correction, alpha, along);
        Vectors.addScaled(r, r, alpha.negate(), v);

        Strided across = m == null ? r : m.apply(r);
        Strided t = a.apply(across);
        Complex[] sums = space.dots(t, r, t, t, r, r, shadow, r, shadow, t);
        double tt = progress.finite(sums[1].real());
        double rr = sums[2].real();
        if (tt == 0 || Math.sqrt(rr) <= goal) {
          progress.step(Math.sqrt(rr));
          brokeDown = Math.sqrt(rr) > goal;
          return !brokeDown;
        }
        Complex omega = stabiliser(sums[0], tt, rr);
        Vectors.addScaled(correction, correction, omega, across);
        Vectors.addScaled(r, r, omega.negate(), t);

        Complex next = sums[3].subtract(omega.multiply(sums[4]));
        Vectors.addScaled(p, p, omega.negate(), v);
        Vectors.addScaled(p, r, next.divide(rho).multiply(alpha).divide(omega), p);
        rho = next;
        double squared = rr - 2 * omega.conj().multiply(sums[0]).real() + omega.norm() * tt;
        norm = Math.sqrt(Math.max(squared, space.epsilon() * rr));
      }
      progress.step(norm);
    }
    brokeDown = false;
    return norm <= goal;
  }

  /** Returns the multiple of t that shortens r most, unless that is next to nothing. */
  private Complex stabiliser(Complex tr, double tt, double rr) {
    boolean orthogonal = tr.norm() <= space.epsilon() * tt * rr;
    return orthogonal ? Coefficients.real(SAFE_COSINE * Math.sqrt(rr / tt)) : tr.divide(tt);
  }
}
