package dev.tartan.plan.internal.cost;

import dev.tartan.layout.Distribution;
import dev.tartan.layout.Placement;
import dev.tartan.layout.internal.Distributions;
import dev.tartan.layout.internal.TransferCost;

/** The cost of communication: redistributing a tensor, and summing partial results. */
public final class Traffic {
  // The redistribution engine works in rounds, so that its buffers stay below both of these.
  private static final double EXCHANGE_BUFFER_BYTES = 32 << 20;
  private static final double EXCHANGE_BUFFER_BYTES_PER_PEER = 1 << 20;

  // Small all-reduces gather every rank's array.
  private static final double GATHERED_BYTES = 16 << 10;
  // Sparse entries are sorted by destination, and merged in order on arrival.
  private static final double SPARSE_SORT_BYTES_PER_ENTRY = 32;

  private Traffic() {}

  /** Whether every rank's shard under {@code from} is plainly its shard under {@code to}. */
  public static boolean stays(Distribution from, Distribution to) {
    return from.equals(to)
        || (Distributions.isWholeOnEveryRank(from) && Distributions.isWholeOnEveryRank(to));
  }

  /** Redistributing a tensor. */
  public static Effort move(Storage from, Distribution to, Machine machine) {
    Distribution source = from.distribution();
    if (stays(source, to)) {
      return Effort.NONE;
    }
    Storage moved = from.in(to);
    double elements = TransferCost.maxReceived(source, to);
    if (elements == 0 && !from.sparse() && isBlocked(source) && isBlocked(to)) {
      return new Effort(machine.seconds(Cost.CALL, 1), 0, 0, 0);
    }
    double received =
        Double.isFinite(elements)
            ? Math.min(moved.shardEntries(), elements * from.density())
            : moved.shardEntries();
    double sent =
        Math.min(received * imbalance(from), from.shardEntries() * copiesSent(source, to));
    double seconds =
        machine.seconds(Cost.CALL, 1)
            + (elements == 0 ? 0 : machine.latency(Math.max(1, TransferCost.messages(source, to))))
            + machine.seconds(Cost.MOVED_BYTE, Math.max(sent, received) * from.entryBytes())
            + machine.seconds(Cost.MEMORY_BYTE, moved.shardBytes());
    double buffers = (sent + received) * from.entryBytes();
    double scratch =
        Math.min(
            buffers,
            Math.min(
                EXCHANGE_BUFFER_BYTES, EXCHANGE_BUFFER_BYTES_PER_PEER * (machine.ranks() - 1)));
    if (from.sparse()) {
      double handled = Math.max(from.shardEntries(), moved.shardEntries());
      seconds += machine.seconds(Cost.SPARSE_MOVE, handled);
      scratch = buffers + mergeScratchBytes(handled, from);
    }
    return new Effort(seconds, received * from.entryBytes(), moved.shardBytes(), scratch);
  }

  /**
   * Adding up the partial results of {@code group} ranks.
   *
   * @param scatter whether each rank keeps a part of the sum, and not all of it
   */
  public static Effort reduce(
      Storage partial, Storage sum, int group, boolean scatter, Machine machine) {
    if (group == 1) {
      return Effort.NONE;
    }
    double others = (group - 1.0) / group;
    double summed = partial.shardBytes() * others;
    double gathered = scatter ? 0 : sum.shardBytes() * others;
    double seconds =
        machine.latency(group - 1)
            + machine.seconds(Cost.REDUCED_BYTE, summed)
            + machine.seconds(Cost.MOVED_BYTE, gathered);
    if (partial.sparse()) {
      double merged = partial.shardEntries() * (scatter ? 1 : group);
      seconds += machine.seconds(Cost.SPARSE_MOVE, merged);
      double scratch = 2 * partial.shardBytes() + mergeScratchBytes(merged, partial);
      return new Effort(seconds, summed + gathered, sum.shardBytes(), scratch);
    }
    double scratch = sum.shardBytes() * (group - 1);
    if (!scatter) {
      scratch =
          partial.shardBytes() * group <= GATHERED_BYTES ? partial.shardBytes() * group : summed;
    }
    return new Effort(seconds, summed + gathered, scatter ? sum.shardBytes() : 0, scratch);
  }

  /** The memory for joining and sorting this many entries like those of {@code model}. */
  public static double mergeScratchBytes(double entries, Storage model) {
    return entries * (model.entryBytes() + SPARSE_SORT_BYTES_PER_ENTRY);
  }

  /** How much more than its fair share the fullest rank holds, and so has to send. */
  private static double imbalance(Storage from) {
    Distribution source = from.distribution();
    double parts = (double) source.mesh().size() / Distributions.replicas(source);
    return from.entries() == 0 ? 1 : Math.max(1, from.shardEntries() * parts / from.entries());
  }

  private static double copiesSent(Distribution from, Distribution to) {
    double copies = (double) Distributions.replicas(to) / Distributions.replicas(from);
    return Math.max(1, Math.min(copies, to.mesh().size() - 1));
  }

  private static boolean isBlocked(Distribution distribution) {
    return distribution.placements().stream().noneMatch(p -> p.kind() == Placement.Kind.CYCLIC);
  }
}
