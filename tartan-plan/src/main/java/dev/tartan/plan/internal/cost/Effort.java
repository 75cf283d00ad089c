package dev.tartan.plan.internal.cost;

/**
 * What one action costs the rank that it burdens most.
 *
 * @param keptBytes new memory that outlives the action
 * @param scratchBytes memory that it needs besides, only while it runs
 */
public record Effort(double seconds, double bytesReceived, double keptBytes, double scratchBytes) {
  /** Doing nothing. */
  public static final Effort NONE = new Effort(0, 0, 0, 0);

  /** This action, then one that consumes what this one keeps. */
  public Effort then(Effort next) {
    return new Effort(
        seconds + next.seconds,
        bytesReceived + next.bytesReceived,
        next.keptBytes,
        keptBytes + Math.max(scratchBytes, next.scratchBytes));
  }

  /** This action repeated, with its memory used again each time. */
  public Effort times(long count) {
    double repeats = (double) count;
    return new Effort(seconds * repeats, bytesReceived * repeats, keptBytes, scratchBytes);
  }
}
