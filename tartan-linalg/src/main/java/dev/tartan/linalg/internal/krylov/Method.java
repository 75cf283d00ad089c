package dev.tartan.linalg.internal.krylov;

import dev.tartan.array.internal.Strided;

/** A recurrence that finds a correction for a residual. {@link LinearSystem} restarts it. */
interface Method {
  /**
   * Adds to {@code correction}, which is zero, a vector whose image approaches {@code r}.
   *
   * @param r its largest element is near 1; it may be overwritten
   * @param length the norm of r
   * @param goal the norm of a residual that is small enough
   * @return whether the recurrence says that it reached the goal. If not, it ran out of steps or
   *     room, or broke down
   */
  boolean correct(Strided r, double length, double goal, Strided correction);

  /** Returns whether, but for rounding, the residual's norm never grows. */
  default boolean isMonotone() {
    return false;
  }

  /** Returns whether no correction could shorten a residual, to within the tolerance. */
  default boolean isLeast(Strided r, double length) {
    return false;
  }
}
