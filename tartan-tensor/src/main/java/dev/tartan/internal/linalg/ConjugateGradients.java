package dev.tartan.internal.linalg;

import static dev.tartan.array.DType.FLOAT32;
import static dev.tartan.array.DType.FLOAT64;

import dev.tartan.Krylov.Solution;
import dev.tartan.Tensor;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.array.internal.elementwise.Ufunc;
import dev.tartan.internal.DenseTensor;
import dev.tartan.internal.reduce.Reduce;

/**
 * Conjugate gradients on vectors that are updated in place, and so stay in the cache. The residual
 * of the recurrence drifts from the true one, so a run that seems done is checked, and restarted.
 */
public final class ConjugateGradients {
  /** A restart that leaves more than this share of the residual is the last. */
  private static final double STAGNATION = 0.5;

  /** An operator whose gain lies within this many powers of two needs no scaling. */
  private static final int ORDINARY_GAIN = 20;

  private final LinearOperator a;
  private final DenseTensor r;
  private final DenseTensor p;
  private final DenseTensor correction;
  private double gain = 1;
  private int steps;

  private ConjugateGradients(LinearOperator a, DenseTensor r) {
    this.a = a;
    this.r = r;
    this.p = emptyLike(r);
    this.correction = emptyLike(r);
  }

  public static Solution solve(LinearOperator a, Tensor b, double tolerance, int maxSteps) {
    if (!(tolerance >= 0) || maxSteps < 0) {
      throw new IllegalArgumentException(
          "cg needs a tolerance and a number of steps of at least 0, not %s and %d"
              .formatted(tolerance, maxSteps));
    }
    DenseTensor r = a.workingCopy(b);
    double largest = Operands.largest(r);
    if (!Double.isFinite(largest)) {
      throw new IllegalArgumentException("cg cannot take NaN or infinite elements on the right");
    }
    DenseTensor x = emptyLike(r);
    x.shard().fill(0);
    if (largest == 0) {
      return new Solution(x, 0, 0, true);
    }
    ConjugateGradients run = new ConjugateGradients(a, r);
    double unit = powerOfTwo(largest);
    Ufunc.applyInto(r.shard(), Op.DIVIDE, r.shard(), Strided.scalar(FLOAT64, unit));
    double initial = inner(r, r);
    double residual = 1;
    for (double before = Double.POSITIVE_INFINITY;
        residual > tolerance && residual < STAGNATION * before && run.steps < maxSteps; ) {
      before = residual;
      run.iterate(tolerance * tolerance * initial, maxSteps);
      try (var _ = r.world().scope()) {
        Tensor step = run.correction.astype(Operands.workingType(x.dtype())).mul(unit / run.gain);
        x.shard().copyFrom(x.add(step).local());
        Tensor rest = a.residual(b.toDense(), x).div(unit).redistribute(r.distribution());
        residual = Math.sqrt(inner(rest, rest) / initial);
        r.shard().copyFrom(rest.local());
      }
    }
    return new Solution(x, run.steps, residual, residual <= tolerance);
  }

  /** Finds the correction for r, until the recurrence puts its squared norm at {@code goal}. */
  private void iterate(double goal, int maxSteps) {
    p.shard().copyFrom(r.shard());
    correction.shard().fill(0);
    double squared = inner(r, r);
    // Far below the precision of the vectors, the recurrence would only head for underflow.
    double epsilon = r.dtype().realType() == FLOAT32 ? Math.ulp(1f) : Math.ulp(1.0);
    double floor = Math.max(goal, squared * epsilon * epsilon / 256);
    for (; steps < maxSteps && squared > floor; steps++) {
      try (var _ = r.world().scope()) {
        DenseTensor image = scaledImage();
        double curvature = inner(p, image);
        if (!(curvature > 0)) {
          throw new IllegalArgumentException(
              "cg needs a positive definite operator, but in step %d a direction p has p·Ap = %s"
                  .formatted(steps + 1, curvature * gain));
        }
        double length = squared / curvature;
        addScaled(correction, correction, length, p);
        addScaled(r, r, -length, image);
        double previous = squared;
        squared = inner(r, r);
        addScaled(p, r, squared / previous, p);
      }
    }
  }

  /** Returns a p / gain. Half of the gain is taken out first, so that the product is in range. */
  private DenseTensor scaledImage() {
    if (steps == 0) {
      DenseTensor image = a.apply(p);
      double largest = Operands.largest(image);
      if (largest == 0
          || !Double.isFinite(largest)
          || Math.abs(Math.getExponent(largest)) <= ORDINARY_GAIN) {
        return image;
      }
      gain = powerOfTwo(largest);
    }
    if (gain == 1) {
      return a.apply(p);
    }
    double half = powerOfTwo(Math.sqrt(gain));
    return (DenseTensor) a.apply((DenseTensor) p.div(half)).div(gain / half);
  }

  /** A power of two scales exactly. */
  private static double powerOfTwo(double near) {
    return Math.scalb(1.0, Math.getExponent(near));
  }

  private static DenseTensor emptyLike(DenseTensor model) {
    return model.withShard(model.world().newShard(model.dtype(), model.distribution()));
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
