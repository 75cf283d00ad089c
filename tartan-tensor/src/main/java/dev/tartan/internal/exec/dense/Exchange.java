package dev.tartan.internal.exec.dense;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Interruption;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.Strides;
import dev.tartan.comm.Communicator;
import dev.tartan.comm.internal.Direct;
import dev.tartan.comm.internal.transport.Transfer;
import dev.tartan.internal.exec.common.MeshComms;
import dev.tartan.internal.exec.common.RankWorld;
import dev.tartan.layout.internal.RankGroups;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Passes parcels between the ranks of a group, in rounds. A round carries one short message for
 * each pair, so scratch is bounded, and what was packed is still in cache when it is sent.
 */
final class Exchange {
  private static final long LONGEST_MESSAGE_BYTES = 1 << 19;
  private static final long SHORTEST_MESSAGE_BYTES = 1 << 12;
  private static final long ROUND_BYTES = 1 << 24;

  private final RankWorld world;
  private final RankGroups groups;
  private final DType dtype;
  private final long limit;
  private final List<Route> sends = new ArrayList<>();
  private final List<Route> receives = new ArrayList<>();
  private long scratchSize;

  Exchange(RankWorld world, RankGroups groups, DType dtype) {
    this.world = world;
    this.groups = groups;
    this.dtype = dtype;
    long bytes =
        Math.clamp(ROUND_BYTES / groups.size(), SHORTEST_MESSAGE_BYTES, LONGEST_MESSAGE_BYTES);
    this.limit = Long.highestOneBit(bytes) / dtype.byteSize();
  }

  /** The most elements that a parcel may have, a power of two. */
  long limit() {
    return limit;
  }

  /** Adds all that goes to one rank of the world. Both ends must list parcels of equal sizes. */
  void send(int receiver, long elements, Stream<Parcel> parcels) {
    sends.add(new Route(receiver, elements, parcels));
  }

  /** Adds all that comes from one rank of the world. */
  void receive(int sender, long elements, Stream<Parcel> parcels) {
    receives.add(new Route(sender, elements, parcels));
  }

  /** Runs the rounds. Collective; {@code largestShard} is in elements, the same on all ranks. */
  void run(double largestShard) {
    Strided scratch = world.allocate(largestShard, dtype, scratchSize);
    Communicator comm = MeshComms.of(world, groups);
    try (Interruption _ = Interruption.defer()) {
      while (!sends.isEmpty() || !receives.isEmpty()) {
        Transfer round = new Transfer();
        for (Route route : sends) {
          round.send(route.member, route.nextMessage(scratch));
          route.handleParcels(scratch);
        }
        for (Route route : receives) {
          round.receive(route.member, route.nextMessage(scratch));
        }
        Direct.run(comm, round);
        receives.forEach(route -> route.handleParcels(scratch));
        sends.removeIf(Route::isDone);
        receives.removeIf(Route::isDone);
      }
    } finally {
      scratch.release();
    }
  }

  /** The parcels to or from one peer, and its part of the scratch. */
  private final class Route {
    private final int member;
    private final long scratchStart = scratchSize;
    private final Iterator<Parcel> later;
    private final List<Parcel> inScratch = new ArrayList<>();
    private @Nullable Parcel next;

    Route(int peer, long elements, Stream<Parcel> parcels) {
      member = groups.member(peer);
      later = parcels.iterator();
      next = later.next();
      scratchSize += Math.min(elements, limit);
    }

    boolean isDone() {
      return next == null;
    }

    MemorySegment nextMessage(Strided scratch) {
      long size = 0;
      while (next != null && size + next.size() <= limit) {
        size += next.size();
        inScratch.add(next);
        next = later.hasNext() ? later.next() : null;
      }
      Strided place = inScratch.getFirst().place();
      if (inScratch.size() == 1 && place != null && place.isContiguous()) {
        inScratch.clear();
        return place.segment();
      }
      return flat(scratch, scratchStart, size).segment();
    }

    void handleParcels(Strided scratch) {
      long start = scratchStart;
      for (Parcel parcel : inScratch) {
        parcel.handler().accept(flat(scratch, start, parcel.size()));
        start += parcel.size();
      }
      inScratch.clear();
    }
  }

  private static Strided flat(Strided scratch, long start, long size) {
    return scratch.view(Strides.of(new long[] {size}, new long[] {1}, start));
  }
}
