package dev.tartan.comm.internal.mpi;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.tartan.array.DType;
import dev.tartan.array.Monoid;
import dev.tartan.comm.internal.embedded.EmbeddedTransport;
import dev.tartan.comm.internal.transport.Arrival;
import dev.tartan.comm.internal.transport.NativeReduction;
import dev.tartan.comm.internal.transport.Pending;
import dev.tartan.comm.internal.transport.Sharing;
import dev.tartan.comm.internal.transport.Tags;
import dev.tartan.comm.internal.transport.Transport;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A group of MPI processes: one MPI communicator for each channel. */
final class MpiTransport implements Transport {
  private static final int[] NO_PEERS = {};
  private static final long PAIR_BYTES = 2 * Long.BYTES;

  private final long library;
  private final long user;
  private final int rank;
  private final int[] jobRanks;
  private final int node;
  private final Progress progress;
  private final MemorySegment shared;
  private int partnerRounds;

  /** Takes over {@code comm}, whose ranks have the numbers {@code jobRanks} in the whole job. */
  MpiTransport(long comm, int[] jobRanks, int node, Progress progress) {
    this.library = comm;
    this.user = duplicate(comm);
    Mpi.COMM_RANK.call(comm, Mpi.NUMBER.address());
    this.rank = Mpi.resultInt();
    this.jobRanks = jobRanks;
    this.node = node;
    this.progress = progress;
    this.shared = Arena.ofAuto().allocate(JAVA_LONG, 2L * jobRanks.length);
  }

  static long duplicate(long comm) {
    Mpi.COMM_DUP.call(comm, Mpi.HANDLE.address());
    return Mpi.resultHandle();
  }

  long comm() {
    return library;
  }

  boolean polls() {
    return progress.polls();
  }

  /** The request of the non-blocking collective that was just called. */
  Pending startedCollective(MemorySegment source, MemorySegment target) {
    return new MpiRequest(progress, NO_PEERS, List.of(source, target), false);
  }

  @Override
  public int rank() {
    return rank;
  }

  @Override
  public int size() {
    return jobRanks.length;
  }

  @Override
  public int node() {
    return node;
  }

  @Override
  public Pending send(Channel channel, MemorySegment data, int destination, int tag) {
    return post(Mpi.ISEND, channel, data, destination, tag, false);
  }

  @Override
  public Pending receive(Channel channel, MemorySegment into, int source, int tag) {
    return post(Mpi.IRECV, channel, into, source, tag, true);
  }

  private Pending post(
      MpiFunction function,
      Channel channel,
      MemorySegment bytes,
      int peer,
      int tag,
      boolean isReceive) {
    try (ByteRun run = ByteRun.of(bytes)) {
      function.call(
          bytes.address(),
          run.count(),
          run.type(),
          peer == ANY ? Mpi.ANY_SOURCE : peer,
          tag == ANY ? Mpi.ANY_TAG : tag,
          channel == Channel.USER ? user : library,
          Mpi.HANDLE.address());
      return new MpiRequest(progress, polls() ? peers(peer) : NO_PEERS, List.of(bytes), isReceive);
    }
  }

  private int[] peers(int peer) {
    return peer == ANY
        ? Arrays.stream(jobRanks).filter(other -> other != jobRanks[rank]).toArray()
        : new int[] {jobRanks[peer]};
  }

  @Override
  public @Nullable Arrival probe(int source, int tag, boolean wait) {
    if (wait) {
      progress.until(() -> hasMessage(user, source, tag), peers(source));
    }
    return wait || hasMessage(user, source, tag) ? Mpi.arrival(false) : null;
  }

  private static boolean hasMessage(long comm, int source, int tag) {
    Mpi.IPROBE.call(
        source == ANY ? Mpi.ANY_SOURCE : source,
        tag == ANY ? Mpi.ANY_TAG : tag,
        comm,
        Mpi.NUMBER.address(),
        Mpi.STATUS.address());
    return Mpi.resultInt() != 0;
  }

  /**
   * The non-blocking consensus of Hoefler, Siebert and Lumsdaine: a rank enters a barrier once its
   * own messages have been received, so when the barrier ends none is left.
   */
  @Override
  public SortedMap<Integer, Long> tellPartners(SortedMap<Integer, Long> numbers) {
    int tag = Tags.PARTNERS + (partnerRounds++ & 1);
    SortedMap<Integer, Long> told = new TreeMap<>();
    try (Arena arena = Arena.ofConfined()) {
      List<Pending> sends = new ArrayList<>();
      numbers.forEach(
          (partner, number) -> {
            MemorySegment bytes = arena.allocateFrom(JAVA_LONG, number);
            sends.add(post(Mpi.ISSEND, Channel.LIBRARY, bytes, partner, tag, false));
          });
      MemorySegment incoming = arena.allocate(JAVA_LONG);
      Pending barrier = null;
      while (barrier == null || !barrier.test()) {
        if (hasMessage(library, ANY, tag)) {
          int source = Mpi.arrival(false).source();
          receive(Channel.LIBRARY, incoming, source, tag).await();
          told.put(source, incoming.get(JAVA_LONG, 0));
        } else if (polls()) {
          idle(() -> true);
        }
        sends.removeIf(Pending::test);
        if (barrier == null && sends.isEmpty()) {
          barrier = startBarrier(tag);
        }
      }
    }
    return told;
  }

  @Override
  public long[] share(long first, long second) {
    if (polls()) {
      // Direct messages, so that a rank which never comes can be named.
      return Sharing.start(this, Tags.FINGERPRINT, first, second, shared).await();
    }
    shared.setAtIndex(JAVA_LONG, 2L * rank, first);
    shared.setAtIndex(JAVA_LONG, 2L * rank + 1, second);
    Mpi.ALLGATHER.call(Mpi.IN_PLACE, 0, Mpi.BYTE, shared.address(), PAIR_BYTES, Mpi.BYTE, library);
    return shared.toArray(JAVA_LONG);
  }

  @Override
  public void barrier() {
    if (polls()) {
      startBarrier(Tags.COLLECTIVE).await();
    } else {
      Mpi.BARRIER.call(library);
    }
  }

  @Override
  public Pending startBarrier(int tag) {
    Mpi.IBARRIER.call(library, Mpi.HANDLE.address());
    return startedCollective(MemorySegment.NULL, MemorySegment.NULL);
  }

  @Override
  public void broadcast(MemorySegment data, int root) {
    for (long done = 0; done < data.byteSize(); done += ByteRun.CHUNK) {
      long count = Math.min(ByteRun.CHUNK, data.byteSize() - done);
      if (polls()) {
        Mpi.IBCAST.call(
            data.address() + done, count, Mpi.BYTE, root, library, Mpi.HANDLE.address());
        startedCollective(data, data).await();
      } else {
        Mpi.BCAST.callOn(data, data, data.address() + done, count, Mpi.BYTE, root, library);
      }
    }
  }

  @Override
  public void allGather(MemorySegment mine, MemorySegment whole, MemorySegment[] parts) {
    if (polls() || whole.byteSize() > ByteRun.CHUNK) {
      Transport.super.allGather(mine, whole, parts);
      return;
    }
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment counts = arena.allocate(JAVA_INT, size());
      MemorySegment offsets = arena.allocate(JAVA_INT, size());
      for (int from = 0; from < size(); from++) {
        counts.setAtIndex(JAVA_INT, from, (int) parts[from].byteSize());
        offsets.setAtIndex(JAVA_INT, from, (int) (parts[from].address() - whole.address()));
      }
      // MPI wants all ranks in place, or none.
      if (mine.address() != parts[rank].address()) {
        parts[rank].copyFrom(mine);
      }
      Mpi.ALLGATHERV.callOn(
          whole,
          whole,
          Mpi.IN_PLACE,
          0,
          Mpi.BYTE,
          whole.address(),
          counts.address(),
          offsets.address(),
          Mpi.BYTE,
          library);
    }
  }

  @Override
  public void allToAll(MemorySegment send, MemorySegment receive) {
    long each = send.byteSize() / size();
    if (polls() || send.byteSize() > ByteRun.CHUNK) {
      Transport.super.allToAll(send, receive);
    } else if (each > 0) {
      Mpi.ALLTOALL.callOn(
          send,
          receive,
          send.address(),
          each,
          Mpi.BYTE,
          receive.address(),
          each,
          Mpi.BYTE,
          library);
    }
  }

  @Override
  public @Nullable NativeReduction nativeReduction(Monoid monoid, DType dtype, long count) {
    return MpiReduction.of(this, monoid, dtype, count);
  }

  @Override
  public Transport subgroup(int[] members) {
    boolean alone = members.length == 1;
    int color = alone ? Mpi.constant(Abi.Constant.UNDEFINED) : members[0];
    int position = Arrays.stream(members).boxed().toList().indexOf(rank);
    Mpi.COMM_SPLIT.call(library, color, position, Mpi.HANDLE.address());
    if (alone) {
      return EmbeddedTransport.solo();
    }
    int[] inJob = Arrays.stream(members).map(member -> jobRanks[member]).toArray();
    return new MpiTransport(Mpi.resultHandle(), inJob, node, progress);
  }

  @Override
  public void free() {
    Mpi.COMM_FREE.call(Mpi.pointerTo(user));
    Mpi.COMM_FREE.call(Mpi.pointerTo(library));
  }
}
