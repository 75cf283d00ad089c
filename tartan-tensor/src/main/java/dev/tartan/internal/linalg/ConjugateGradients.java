package dev.tartan.internal.linalg;

import static dev.tartan.array.DType.FLOAT64;

import dev.tartan.Krylov.Solution;
import dev.tartan.Tensor;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.array.internal.elementwise.Ufunc;
import dev.tartan.internal.DenseTensor;
import dev.tartan.internal.reduce.Reduce;

/** Conjugate gradients on three vectors that are updated in place, and so stay in the cache. */
public final class ConjugateGradients {
  private ConjugateGradients() {}

  public static Solution solve(LinearOperator a, Tensor b, double tolerance, int maxSteps) {
    if (!(tolerance >= 0) || maxSteps < 0) {
      throw new IllegalArgumentException(
          "cg needs a tolerance and a number of steps of at least 0, not %s and %d"
              .formatted(tolerance, maxSteps));
    }
    DenseTensor r = a.workingCopy(b);
    double largest = r.size() == 0 ? 0 : Norms.vector(r, Double.POSITIVE_INFINITY).toDouble();
    if (!Double.isFinite(largest)) {
      throw new IllegalArgumentException("cg cannot take NaN or infinite elements on the right");
    }
    // A power of two scales exactly, and keeps the squared norms within range.
    Strided unit =
        Strided.scalar(FLOAT64, largest == 0 ? 1 : Math.scalb(1.0, Math.getExponent(largest)));
    Ufunc.applyInto(r.shard(), Op.DIVIDE, r.shard(), unit);
    DenseTensor p = r.withShard(r.world().newShard(r.dtype(), r.distribution()));
    DenseTensor x = r.withShard(r.world().newShard(r.dtype(), r.distribution()));
    p.shard().copyFrom(r.shard());
    x.shard().fill(0);
    double initial = inner(r, r);
    double squared = initial;
    int steps = 0;
    for (; steps < maxSteps && squared > tolerance * tolerance * initial; steps++) {
      try (var _ = r.world().scope()) {
        DenseTensor image = a.apply(p);
        double curvature = inner(p, image);
        if (curvature == 0 && squared < Math.ulp(1f) * Math.ulp(1f) * initial) {
          // The direction has underflowed, so no step can improve on x.
          break;
        }
        if (!(curvature > 0)) {
          throw new IllegalArgumentException(
              "cg needs a positive definite operator, but in step %d a direction p has p·Ap = %s"
                  .formatted(steps + 1, curvature));
        }
        double length = squared / curvature;
        addScaled(x, x, length, p);
        addScaled(r, r, -length, image);
        double previous = squared;
        squared = inner(r, r);
        addScaled(p, r, squared / previous, p);
      }
    }
    Ufunc.applyInto(x.shard(), Op.MULTIPLY, x.shard(), unit);
    double residual = initial == 0 ? 0 : Math.sqrt(squared / initial);
    return new Solution(x, steps, residual, squared <= tolerance * tolerance * initial);
  }

  /** Returns the real part of the inner product. */
  static double inner(Tensor x, Tensor y) {
    return Reduce.dot(x, y, true, false).local().real().getDouble();
  }

  private static void addScaled(DenseTensor out, DenseTensor x, double factor, DenseTensor y) {
    Ufunc.applyInto(
        out.shard(), Op.ADD_SCALED, x.shard(), Strided.scalar(out.dtype(), factor), y.shard());
  }
}
