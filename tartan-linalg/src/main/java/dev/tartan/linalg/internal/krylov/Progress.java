package dev.tartan.linalg.internal.krylov;

/** Counts a method's steps against their limit, and tells a listener of each. */
public final class Progress {
  /** Hears of a step, and of the method's estimate of its residual after it. */
  public interface Listener {
    void stepped(int steps, double residual);
  }

  private final String method;
  private final double tolerance;
  private final int maxSteps;
  private final Listener listener;
  private int steps;
  private double unit = 1;

  public Progress(String method, double tolerance, int maxSteps, Listener listener) {
    if (!(tolerance >= 0) || maxSteps < 0) {
      throw new IllegalArgumentException(
          "%s needs a tolerance and a number of steps of at least 0, not %s and %d"
              .formatted(method, tolerance, maxSteps));
    }
    this.method = method;
    this.tolerance = tolerance;
    this.maxSteps = maxSteps;
    this.listener = listener;
  }

  public int steps() {
    return steps;
  }

  String method() {
    return method;
  }

  double tolerance() {
    return tolerance;
  }

  int stepsLeft() {
    return maxSteps - steps;
  }

  /** Sets what a residual of 1 is to the listener. */
  void measureIn(double newUnit) {
    unit = newUnit;
  }

  void step(double residual) {
    listener.stepped(++steps, residual * unit);
  }

  Gain operatorGain() {
    return new Gain("the operator of " + method);
  }

  /** Returns a number that was computed from images, if it is finite. */
  double finite(double number) {
    if (!Double.isFinite(number)) {
      throw new IllegalArgumentException(
          "an operator of %s gave NaN or infinity in step %d".formatted(method, steps + 1));
    }
    return number;
  }

  /** Returns the root of {@code r·M r}, for the preconditioner M, if that is not negative. */
  double preconditionedNorm(double squared) {
    if (finite(squared) < 0) {
      throw indefinitePreconditioner();
    }
    return Math.sqrt(squared);
  }

  IllegalArgumentException indefinitePreconditioner() {
    return new IllegalArgumentException(
        "%s needs a positive definite preconditioner, but in step %d a vector r has r·Mr <= 0"
            .formatted(method, steps + 1));
  }
}
