package dev.tartan.internal.sparse;

import dev.tartan.array.internal.sparse.EntryList;
import dev.tartan.array.internal.sparse.Grouping;
import dev.tartan.array.internal.sparse.Indices;
import dev.tartan.array.internal.sparse.Tuples;
import dev.tartan.comm.Communicator;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.internal.Distributions;
import dev.tartan.layout.internal.RankGroups;
import java.util.ArrayList;
import java.util.List;

/** Sends entries to the ranks that hold their positions. */
final class Routing {
  /** Entries in order of their receivers, and how many each gets. */
  @SuppressWarnings("ArrayRecordComponent") // Parcels are neither compared nor changed.
  private record Parcels(EntryList entries, long[] counts) {}

  private Routing() {}

  /**
   * All ranks' entries that this rank's shard covers, in order of sender and then as they were
   * given. Coordinates are the whole tensor's. Collective.
   */
  static EntryList deliver(Communicator comm, EntryList entries, Distribution target) {
    if (Distributions.isWholeOnEveryRank(target)) {
      return SparseCollectives.allGather(comm, entries);
    }
    Parcels parcels = comm.agree(() -> pack(entries, target));
    return SparseCollectives.allToAll(comm, parcels.entries, parcels.counts);
  }

  private static Parcels pack(EntryList entries, Distribution target) {
    int ranks = target.mesh().size();
    Indices owners = ShardCoordinates.owners(entries.tuples(), target);
    Grouping byOwner = Grouping.of(new Tuples(new long[] {ranks}, List.of(owners), owners.size()));
    Indices order = byOwner.order();
    EntryList sorted = order == null ? entries : entries.take(order);
    Indices starts = byOwner.starts();
    Indices receivers = byOwner.keys().tuples().axis(0);
    RankGroups copies = RankGroups.along(target.mesh(), Distributions.replicaAxes(target));
    long[] counts = new long[ranks];
    List<EntryList> parcels = new ArrayList<>();
    for (int rank = 0; rank < ranks; rank++) {
      int owner = copies.leader(rank);
      long group = receivers.lowerBound(owner);
      if (group < receivers.size() && receivers.get(group) == owner) {
        parcels.add(sorted.range(starts.get(group), starts.get(group + 1)));
        counts[rank] = parcels.getLast().count();
      }
    }
    boolean repeated = copies.size() > 1 && !parcels.isEmpty();
    return new Parcels(
        repeated ? EntryList.join(parcels, sorted.values().dtype()) : sorted, counts);
  }
}
