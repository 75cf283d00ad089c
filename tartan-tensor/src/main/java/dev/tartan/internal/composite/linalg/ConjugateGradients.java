package dev.tartan.internal.composite.linalg;

import static dev.tartan.array.DType.FLOAT32;
import static dev.tartan.array.DType.FLOAT64;

import dev.tartan.array.internal.MemoryScope;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.array.internal.elementwise.Ufunc;
import dev.tartan.internal.composite.Aggregates;
import dev.tartan.internal.exec.common.Temporaries;
import dev.tartan.internal.exec.dense.DenseShard;
import dev.tartan.internal.op.Value;
import java.util.List;

/**
 * Conjugate gradients on vectors that are updated in place, and so stay in the cache. The residual
 * of the recurrence drifts from the true one, so a run that seems done is checked, and restarted.
 */
public final class ConjugateGradients {
  /** Where the iteration stopped. */
  public record Solution(Value x, int steps, double residual, boolean converged)
      implements Temporaries.Parts {
    @Override
    public List<?> parts() {
      return List.of(x);
    }
  }

  /** A restart that leaves more than this share of the residual is the last. */
  private static final double STAGNATION = 0.5;

  /** An operator whose gain lies within this many powers of two needs no scaling. */
  private static final int ORDINARY_GAIN = 20;

  private final LinearOperator a;
  private final DenseShard r;
  private final DenseShard p;
  private final DenseShard correction;
  private double gain = 1;
  private int steps;

  private ConjugateGradients(LinearOperator a, DenseShard r) {
    this.a = a;
    this.r = r;
    this.p = emptyLike(r);
    this.correction = emptyLike(r);
  }

  public static Solution solve(LinearOperator a, Value b, double tolerance, int maxSteps) {
    if (!(tolerance >= 0) || maxSteps < 0) {
      throw new IllegalArgumentException(
          "cg needs a tolerance and a number of steps of at least 0, not %s and %d"
              .formatted(tolerance, maxSteps));
    }
    DenseShard r = a.workingCopy(b);
    double largest = Operands.largest(r);
    if (!Double.isFinite(largest)) {
      throw new IllegalArgumentException("cg cannot take NaN or infinite elements on the right");
    }
    DenseShard x = emptyLike(r);
    x.array().fill(0);
    if (largest == 0) {
      return new Solution(x, 0, 0, true);
    }
    ConjugateGradients run = new ConjugateGradients(a, r);
    double unit = powerOfTwo(largest);
    Ufunc.applyInto(r.array(), Op.DIVIDE, r.array(), Strided.scalar(FLOAT64, unit));
    double initial = inner(r, r);
    double residual = 1;
    for (double before = Double.POSITIVE_INFINITY;
        residual > tolerance && residual < STAGNATION * before && run.steps < maxSteps; ) {
      before = residual;
      run.iterate(tolerance * tolerance * initial, maxSteps);
      try (MemoryScope _ = MemoryScope.open()) {
        Value step = run.correction.astype(Operands.workingType(x.dtype())).mul(unit / run.gain);
        x.array().copyFrom(DenseShard.of(x.add(step)).array());
        Value rest = a.residual(b.toDense(), x).div(unit).redistribute(r.distribution());
        residual = Math.sqrt(inner(rest, rest) / initial);
        r.array().copyFrom(DenseShard.of(rest).array());
      }
    }
    return new Solution(x, run.steps, residual, residual <= tolerance);
  }

  /** Finds the correction for r, until the recurrence puts its squared norm at {@code goal}. */
  private void iterate(double goal, int maxSteps) {
    p.array().copyFrom(r.array());
    correction.array().fill(0);
    double squared = inner(r, r);
    // Far below the precision of the vectors, the recurrence would only head for underflow.
    double epsilon = r.dtype().realType() == FLOAT32 ? Math.ulp(1f) : Math.ulp(1.0);
    double floor = Math.max(goal, squared * epsilon * epsilon / 256);
    for (; steps < maxSteps && squared > floor; steps++) {
      try (MemoryScope _ = MemoryScope.open()) {
        DenseShard image = scaledImage();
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
  private DenseShard scaledImage() {
    if (steps == 0) {
      DenseShard image = a.apply(p);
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
    return (DenseShard) a.apply((DenseShard) p.div(half)).div(gain / half);
  }

  /** A power of two scales exactly. */
  private static double powerOfTwo(double near) {
    return Math.scalb(1.0, Math.getExponent(near));
  }

  private static DenseShard emptyLike(DenseShard model) {
    return model.withArray(model.world().newShard(model.dtype(), model.distribution()));
  }

  /** Returns the real part of the inner product. */
  static double inner(Value x, Value y) {
    return DenseShard.of(Aggregates.dot(x, y, true, false)).array().real().getDouble();
  }

  private static void addScaled(DenseShard out, DenseShard x, double factor, DenseShard y) {
    Ufunc.applyInto(
        out.array(), Op.ADD_SCALED, x.array(), Strided.scalar(out.dtype(), factor), y.array());
  }
}
