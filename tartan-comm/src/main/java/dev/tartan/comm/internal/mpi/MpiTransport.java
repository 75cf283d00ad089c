package dev.tartan.comm.internal.mpi;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.tartan.array.DType;
import dev.tartan.array.Monoid;
import dev.tartan.comm.internal.embedded.EmbeddedTransport;
import dev.tartan.comm.internal.transport.Arrival;
import dev.tartan.comm.internal.transport.Ballot;
import dev.tartan.comm.internal.transport.Doubling;
import dev.tartan.comm.internal.transport.NativeReduction;
import dev.tartan.comm.internal.transport.Pending;
import dev.tartan.comm.internal.transport.Tags;
import dev.tartan.comm.internal.transport.Traffic;
import dev.tartan.comm.internal.transport.Transport;
import dev.tartan.comm.internal.transport.Wait;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.LongBinaryOperator;
import org.jspecify.annotations.Nullable;

/** A group of MPI processes: one MPI communicator for each channel. */
final class MpiTransport implements Transport {
  private final long library;
  private final long user;
  private final long group;
  private final int rank;
  private final int[] jobRanks;
  private final int node;
  private final Progress progress;
  private final Doubling votes;
  private int partnerRounds;
  private long subgroups;

  /**
   * Takes over {@code comm}, whose ranks have the numbers {@code jobRanks} in the whole job.
   *
   * @param group tells this group from the job's others, alike on all its ranks
   */
  MpiTransport(long comm, long group, int[] jobRanks, int node, Progress progress) {
    this.library = comm;
    this.user = duplicate(comm);
    this.group = group;
    Mpi.COMM_RANK.call(comm, Mpi.NUMBER.address());
    this.rank = Mpi.resultInt();
    this.jobRanks = jobRanks;
    this.node = node;
    this.progress = progress;
    this.votes = new Doubling(rank, jobRanks.length, new VoteLink(comm, jobRanks, progress));
  }

  /** Collective: the same ranks, for a body. */
  MpiTransport duplicate(int onNode, Progress waiting) {
    return new MpiTransport(duplicate(library), group, jobRanks, onNode, waiting);
  }

  private static long duplicate(long comm) {
    Mpi.COMM_DUP.call(comm, Mpi.HANDLE.address());
    return Mpi.resultHandle();
  }

  long comm() {
    return library;
  }

  boolean polls() {
    return progress.isCrowded();
  }

  /** The request of the non-blocking collective that was just called. */
  Pending startedCollective(MemorySegment source, MemorySegment target) {
    return new MpiRequest(
        progress,
        List.of(source, target),
        null,
        () -> Wait.on(ANY, jobRanks, () -> "the other ranks"));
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
      long id = Traffic.channelOf(group, channel);
      int other = inJob(peer);
      return isReceive
          ? new MpiRequest(
              progress,
              List.of(bytes),
              new Traffic(id, other, jobRanks[rank], tag, false),
              () -> Wait.on(peer, jobRanks, () -> Wait.message(channel, other, tag)))
          : new MpiRequest(
              progress,
              List.of(bytes),
              new Traffic(id, jobRanks[rank], other, tag, true),
              () -> Wait.on(peer, jobRanks, () -> Wait.receipt(other, bytes.byteSize())));
    }
  }

  private int inJob(int peer) {
    return peer == ANY ? ANY : jobRanks[peer];
  }

  @Override
  public @Nullable Arrival probe(int source, int tag, boolean wait) {
    if (wait) {
      progress.until(
          () -> hasMessage(user, source, tag),
          () -> Wait.on(source, jobRanks, () -> Wait.message(Channel.USER, inJob(source), tag)));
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
  @SuppressWarnings("ThreadPriorityCheck") // The awaited rank may need this core.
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
          Thread.yield();
        }
        sends.removeIf(Pending::test);
        if (barrier == null && sends.isEmpty()) {
          Mpi.IBARRIER.call(library, Mpi.HANDLE.address());
          barrier = startedCollective(MemorySegment.NULL, MemorySegment.NULL);
        }
      }
    }
    return told;
  }

  @Override
  public Ballot vote(long verdict, long number, @Nullable LongBinaryOperator operator) {
    return votes.vote(verdict, number, operator);
  }

  @Override
  public void idle(BooleanSupplier until) {
    int before = progress.incompleteRequests();
    progress.until(
        () -> until.getAsBoolean() || progress.incompleteRequests() < before,
        () -> Wait.on(ANY, MpiJob.everyone(), () -> "any of its requests"));
  }

  @Override
  public void giveUp(String reason) {
    progress.until(() -> false, () -> Wait.inVain(reason));
  }

  @Override
  public void broadcast(MemorySegment data, int root) {
    for (long done = 0; done < data.byteSize(); done += ByteRun.CHUNK) {
      long count = Math.min(ByteRun.CHUNK, data.byteSize() - done);
      if (polls()) {
        Mpi.IBCAST.call(
            data.address() + done, count, Mpi.BYTE, root, library, Mpi.HANDLE.address());
        startedCollective(data, data).confirm().await();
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
    long id = Traffic.subgroupOf(group, subgroups++, members[0]);
    if (alone) {
      return EmbeddedTransport.solo();
    }
    int[] inJob = Arrays.stream(members).map(member -> jobRanks[member]).toArray();
    return new MpiTransport(Mpi.resultHandle(), id, inJob, node, progress);
  }

  @Override
  public void free() {
    Mpi.COMM_FREE.call(Mpi.pointerTo(user));
    Mpi.COMM_FREE.call(Mpi.pointerTo(library));
  }
}
