package dev.tartan.plan.internal.program;

import dev.tartan.plan.internal.cost.Storage;
import dev.tartan.plan.internal.cost.Traffic;

/**
 * How a step puts the results of its rounds together. The planner chooses one and counts its
 * buffers, and the executor runs it.
 */
public enum Assembly {
  /** Nothing is computed. */
  VIEW,
  /** Every round adds into one array. */
  ADDED,
  /** One round makes a block. */
  ONE_BLOCK,
  /** Every round makes a block, which is merged with the sum so far into a new one. */
  MERGED,
  /** One round makes a sum for each segment, and bins add those up. */
  SEGMENTS,
  /** Every round writes its panel of the result. */
  PANELS_IN_PLACE,
  /** Every round makes a panel, which is summed over ranks and copied into the result. */
  PANELS_COPIED,
  /** Every round makes a sparse panel, which is summed over ranks. They are joined at the end. */
  PANELS_JOINED;

  /** The bytes of the result that grows while the rounds run. */
  public double growingBytes(Storage result) {
    return switch (this) {
      case VIEW, ADDED, ONE_BLOCK, MERGED, SEGMENTS -> 0;
      case PANELS_IN_PLACE, PANELS_COPIED, PANELS_JOINED -> result.shardBytes();
    };
  }

  /** The bytes that the kernel writes outside that result. */
  public double writtenBytes(Storage partial) {
    return this == VIEW || this == PANELS_IN_PLACE ? 0 : partial.shardBytes();
  }

  /** The bytes that putting the pieces together needs for a moment. */
  public double mergingBytes(Storage partial, Storage result) {
    return switch (this) {
      case VIEW, ADDED, ONE_BLOCK, SEGMENTS, PANELS_IN_PLACE, PANELS_COPIED -> 0;
      case MERGED -> mergingBytes(partial);
      case PANELS_JOINED -> mergingBytes(result);
    };
  }

  private static double mergingBytes(Storage merged) {
    return 2 * merged.shardBytes()
        + (merged.sparse() ? Traffic.mergeScratchBytes(merged.shardEntries(), merged) : 0);
  }
}
