package dev.tartan.linalg.internal.krylov;

import dev.tartan.array.internal.MemoryScope;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.array.internal.elementwise.Ufunc;
import org.jspecify.annotations.Nullable;

/**
 * Solves {@code a x = b} by an iterative method. The residual of a recurrence drifts from the true
 * one, so each run is checked against {@code b - a x}, and another begins from there if need be.
 * That also gets a method past a breakdown. Every run sees a problem at an ordinary scale.
 */
public final class LinearSystem {
  /** Where the iteration stopped. The residual is relative to b. */
  public record Result(Strided x, double residual, boolean converged) {}

  /** A run that claims its goal, but leaves more than this share of the residual, is the last. */
  private static final double STAGNATION = 0.5;

  /** After one false claim, runs aim this far below the tolerance. */
  private static final double MARGIN = 0.25;

  /** So many runs in a row may gain nothing. Only a method that is not monotone needs many. */
  private static final int PATIENCE = 6;

  private static final int MONOTONE_PATIENCE = 2;

  /** The norm {@code length 2^exponent}. */
  private record Norm(double length, int exponent) {
    double over(Norm other) {
      return Math.scalb(length / other.length, exponent - other.exponent);
    }
  }

  private final Space domain;
  private final Space range;
  private final Operator given;
  private final Progress progress;
  private final Gain gain;
  private final Operator a;
  private final @Nullable Operator m;

  public LinearSystem(
      Space domain, Space range, Operator a, @Nullable Operator preconditioner, Progress progress) {
    this.domain = domain;
    this.range = range;
    this.given = a;
    this.progress = progress;
    this.gain = progress.operatorGain();
    this.a = gain.divide(a, domain, range);
    this.m = Gain.preconditioner(progress.method(), preconditioner, domain);
  }

  public Result cg(Strided b, @Nullable Strided start) {
    return solve(new ConjugateGradients(domain, a, m, progress), b, start);
  }

  public Result minres(Strided b, @Nullable Strided start) {
    return solve(new Minres(domain, a, m, progress), b, start);
  }

  public Result gmres(Strided b, @Nullable Strided start, int restart) {
    return solve(new Gmres(domain, a, m, progress, restart), b, start);
  }

  public Result bicgstab(Strided b, @Nullable Strided start) {
    return solve(new Bicgstab(domain, a, m, progress), b, start);
  }

  public Result lsqr(Strided b, @Nullable Strided start, Operator adjoint) {
    Operator back = gain.divide(adjoint, range, domain);
    return solve(new Lsqr(domain, range, a, back, m, progress), b, start);
  }

  private Result solve(Method method, Strided b, @Nullable Strided start) {
    Strided r = range.vector();
    Norm whole = requireFinite(normalise(b, r), "on the right");
    Strided x = domain.vector();
    x.fill(0);
    if (whole.length == 0) {
      return new Result(x, 0, true);
    }
    Norm rest = whole;
    if (start != null) {
      x.copyFrom(start);
      rest = requireFinite(residual(b, x, r), "in the start vector or its image");
    }
    Strided next = domain.vector();
    double tolerance = progress.tolerance();
    double aim = tolerance;
    double shrink = 1 - Math.sqrt(range.epsilon());
    double best = rest.over(whole);
    int patience = method.isMonotone() ? MONOTONE_PATIENCE : PATIENCE;
    for (int fruitless = 0; ; ) {
      double before = rest.over(whole);
      boolean converged = before <= tolerance || method.isLeast(r, rest.length);
      if (converged || fruitless >= patience || progress.stepsLeft() == 0) {
        return new Result(x, before, converged);
      }
      progress.measureIn(before / rest.length);
      // Far below the precision of the vectors, a recurrence would only head for underflow.
      double goal = rest.length * Math.max(aim / before, range.epsilon() / 16);
      boolean claimed;
      try (MemoryScope _ = MemoryScope.open()) {
        next.fill(0);
        claimed = method.correct(r, rest.length, goal, next);
        Vectors.shift(next, rest.exponent - gain.exponent(), next);
        Vectors.addScaled(next, x, 1, next);
      }
      rest = residual(b, next, r);
      double after = rest.over(whole);
      boolean better = after <= tolerance || after < before * (method.isMonotone() ? shrink : 1);
      if (better || (Double.isFinite(after) && !claimed && !method.isMonotone())) {
        Strided spare = x;
        x = next;
        next = spare;
      } else {
        rest = residual(b, x, r);
      }
      boolean stagnates = claimed && !(after < STAGNATION * before);
      fruitless = stagnates ? patience : after < shrink * best ? 0 : fruitless + 1;
      best = after < best ? after : best;
      aim = claimed ? MARGIN * tolerance : aim;
    }
  }

  /** Writes {@code b - a x} to r, at an ordinary scale. */
  private Norm residual(Strided b, Strided x, Strided r) {
    try (MemoryScope _ = MemoryScope.open()) {
      return normalise(Ufunc.apply(Op.SUBTRACT, b, given.applyPrecisely(x)), r);
    }
  }

  private Norm normalise(Strided vector, Strided out) {
    double largest = range.largest(vector);
    if (!Double.isFinite(largest)) {
      return new Norm(largest, 0);
    }
    int exponent = Vectors.exponent(largest);
    Vectors.shift(out, -exponent, vector);
    return new Norm(range.norm(out), exponent);
  }

  private Norm requireFinite(Norm norm, String where) {
    if (!Double.isFinite(norm.length)) {
      throw new IllegalArgumentException(
          progress.method() + " cannot take NaN or infinite elements " + where);
    }
    return norm;
  }
}
