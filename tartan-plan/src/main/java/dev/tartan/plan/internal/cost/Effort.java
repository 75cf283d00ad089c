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

  /** Only setting memory aside. */
  public static Effort keeping(double bytes) {
    return new Effort(0, 0, bytes, 0);
  }

  /** This action's memory, without its time and traffic. */
  public Effort memory() {
    return new Effort(0, 0, keptBytes, scratchBytes);
  }

  /** This action and another at once. */
  public Effort and(Effort other) {
    return new Effort(
        seconds + other.seconds,
        bytesReceived + other.bytesReceived,
        keptBytes + other.keptBytes,
        scratchBytes + other.scratchBytes);
  }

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
