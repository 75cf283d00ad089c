package dev.tartan.internal.exec.sparse;

import dev.tartan.array.internal.sparse.CountingSort;
import dev.tartan.array.internal.sparse.EntryList;
import dev.tartan.array.internal.sparse.Indices;
import dev.tartan.comm.Communicator;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.internal.Distributions;
import dev.tartan.layout.internal.RankGroups;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Sends entries to the ranks that hold their positions. */
final class EntryRouting {
  /** Entries in order of their receivers, and how many each gets. */
  @SuppressWarnings("ArrayRecordComponent") // Parcels are neither compared nor changed.
  private record Parcels(EntryList entries, long[] counts) {}

  private EntryRouting() {}

  /**
   * All ranks' entries that this rank's shard covers, in order of sender and then as they were
   * given. Coordinates are the whole tensor's. Collective.
   */
  static EntryList deliver(Supplier<Communicator> meeting, EntryList entries, Distribution target) {
    if (Distributions.isWholeOnEveryRank(target)) {
      return SparseCollectives.allGather(meeting, entries);
    }
    Parcels parcels = pack(entries, target);
    return SparseCollectives.allToAll(meeting, parcels.entries, parcels.counts);
  }

  private static Parcels pack(EntryList entries, Distribution target) {
    int ranks = target.mesh().size();
    Indices owners = ShardCoordinates.owners(entries.tuples(), target);
    long[] starts = new long[ranks + 1];
    boolean inOrder = true;
    for (long i = 0, previous = 0; i < owners.size(); i++) {
      long owner = owners.get(i);
      starts[(int) owner + 1]++;
      inOrder &= owner >= previous;
      previous = owner;
    }
    for (int rank = 0; rank < ranks; rank++) {
      starts[rank + 1] += starts[rank];
    }
    EntryList sorted = inOrder ? entries : entries.take(CountingSort.order(owners, ranks));
    RankGroups copies = RankGroups.along(target.mesh(), Distributions.replicaAxes(target));
    long[] counts = new long[ranks];
    List<EntryList> parcels = new ArrayList<>();
    for (int rank = 0; rank < ranks; rank++) {
      int owner = copies.leader(rank);
      if (starts[owner + 1] > starts[owner]) {
        parcels.add(sorted.range(starts[owner], starts[owner + 1]));
        counts[rank] = parcels.getLast().count();
      }
    }
    boolean repeated = copies.size() > 1 && !parcels.isEmpty();
    return new Parcels(
        repeated ? EntryList.join(parcels, sorted.values().dtype()) : sorted, counts);
  }
}
