package dev.tartan.plan.internal.cost;

/** How much of the order of the arithmetic a plan may choose to suit the machine. */
public enum Freedom {
  /** All of it. The others serve reproducible mode, and fix the order of the products. */
  ANY_ORDER,
  /** Sums are exact, so they may be cut anywhere. */
  ANY_SUMS,
  /** A long sum may be cut between fixed segments, whose sums are then added in any order. */
  SEGMENTS,
  /** Each sum is taken on one rank, in one go. */
  WHOLE_SUMS;

  /** Whether a sum may be cut anywhere, over ranks or rounds. */
  public boolean cutsSums() {
    return this == ANY_ORDER || this == ANY_SUMS;
  }
}
