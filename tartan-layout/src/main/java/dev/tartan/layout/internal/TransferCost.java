package dev.tartan.layout.internal;

import dev.tartan.layout.Distribution;
import dev.tartan.layout.IndexRuns;
import dev.tartan.layout.Placement;

/**
 * What a redistribution costs, without planning it. Counts are elements, as doubles because they
 * may pass 2^63. Both distributions have the same shape and the same number of ranks.
 */
public final class TransferCost {
  private static final int PROBES = 32;
  // The golden ratio spreads the probes so that they follow no mesh's rows or diagonals.
  private static final double PROBE_SPACING = 0.6180339887498949;

  private TransferCost() {}

  /** The elements of its target shard that a rank lacks. */
  public static double received(Distribution source, Distribution target, int rank) {
    double wanted = 1;
    double held = 1;
    for (int axis = 0; axis < target.ndim(); axis++) {
      IndexRuns wants = target.indices(rank, axis);
      wanted *= (double) wants.size();
      held *= (double) Overlap.count(source.indices(rank, axis), wants);
    }
    return wanted - held;
  }

  /**
   * The most elements that any rank receives. Exact up to 32 ranks; beyond that, the most among 32
   * ranks spread over the mesh, so that the time does not depend on the number of ranks.
   */
  public static double maxReceived(Distribution source, Distribution target) {
    if (source.equals(target) || source.isReplicated()) {
      return 0;
    }
    int ranks = target.mesh().size();
    double most = received(source, target, ranks - 1);
    for (int probe = 0; probe < Math.min(ranks, PROBES) - 1; probe++) {
      int rank = ranks <= PROBES ? probe : (int) (probe * PROBE_SPACING % 1 * ranks);
      most = Math.max(most, received(source, target, rank));
    }
    return most;
  }

  /** The elements received by all ranks together, exactly. */
  public static double totalReceived(Distribution source, Distribution target) {
    double total = 0;
    for (int rank = 0; rank < target.mesh().size(); rank++) {
      total += received(source, target, rank);
    }
    return total;
  }

  /** About how many messages a rank receives, for the cost of latency; 0 for equal placements. */
  public static int messages(Distribution source, Distribution target) {
    int senders = 1;
    boolean same = true;
    for (int axis = 0; axis < target.ndim(); axis++) {
      Placement from = source.placement(axis);
      Placement to = target.placement(axis);
      if (from.parts() > 1 && !from.equals(to)) {
        same = false;
        boolean blocks = from.blockSize() == 0 && to.blockSize() == 0;
        senders *= blocks ? Math.ceilDiv(from.parts(), to.parts()) : from.parts();
      }
    }
    return same ? 0 : Math.max(1, senders - 1);
  }
}
