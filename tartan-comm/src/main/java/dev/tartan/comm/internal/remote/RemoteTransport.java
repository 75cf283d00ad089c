package dev.tartan.comm.internal.remote;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.tartan.comm.internal.embedded.EmbeddedTransport;
import dev.tartan.comm.internal.transport.Arrival;
import dev.tartan.comm.internal.transport.Ballot;
import dev.tartan.comm.internal.transport.Doubling;
import dev.tartan.comm.internal.transport.Pending;
import dev.tartan.comm.internal.transport.Tags;
import dev.tartan.comm.internal.transport.Traffic;
import dev.tartan.comm.internal.transport.Transport;
import dev.tartan.comm.internal.transport.Wait;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.LongBinaryOperator;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One group of the ranks that a {@link Station} reaches. */
final class RemoteTransport implements Transport {
  private final Station station;
  private final long group;
  private final int[] jobRanks;
  private final Map<Integer, Integer> positions = new HashMap<>();
  private final int rank;
  private final int node;
  private final Doubling votes;
  private long subgroups;

  RemoteTransport(Station station, long group, int[] jobRanks, int node) {
    this.station = station;
    this.group = group;
    this.jobRanks = jobRanks;
    IntStream.range(0, jobRanks.length).forEach(i -> positions.put(jobRanks[i], i));
    this.rank = positionOf(station.rank());
    this.node = node;
    this.votes = new Doubling(rank, jobRanks.length, this::swap);
  }

  private int positionOf(int jobRank) {
    return Objects.requireNonNull(positions.get(jobRank));
  }

  private int inJob(int peer) {
    return peer == ANY ? ANY : jobRanks[peer];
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
    int to = inJob(destination);
    return new Request(
        station.messages().send(Traffic.channelOf(group, channel), data, to, tag),
        () -> Wait.on(destination, jobRanks, () -> Wait.receipt(to, data.byteSize())));
  }

  @Override
  public Pending receive(Channel channel, MemorySegment into, int source, int tag) {
    return new Request(
        station.messages().receive(Traffic.channelOf(group, channel), into, inJob(source), tag),
        () -> waitFor(channel, source, tag));
  }

  private Wait waitFor(Channel channel, int source, int tag) {
    boolean isVote = channel == Channel.LIBRARY && tag == Tags.VOTE;
    return Wait.on(
        source,
        jobRanks,
        () -> isVote ? "the other ranks" : Wait.message(channel, inJob(source), tag));
  }

  @Override
  public @Nullable Arrival probe(int source, int tag, boolean wait) {
    long channel = Traffic.channelOf(group, Channel.USER);
    station.until(
        () -> !wait || station.messages().probe(channel, inJob(source), tag) != null,
        () -> waitFor(Channel.USER, source, tag));
    Messages.Waiting first = station.messages().probe(channel, inJob(source), tag);
    return first == null ? null : arrivalOf(first);
  }

  private Arrival arrivalOf(Messages.Waiting message) {
    Traffic sent = message.traffic();
    return new Arrival(positionOf(sent.source()), sent.tag(), message.frame().bytes());
  }

  @Override
  public SortedMap<Integer, Long> tellPartners(SortedMap<Integer, Long> numbers) {
    // A pair for each rank: whether it is a partner, and its number.
    Arena arena = Arena.ofAuto();
    MemorySegment mine = arena.allocate(JAVA_LONG, 2L * size());
    MemorySegment theirs = arena.allocate(JAVA_LONG, 2L * size());
    numbers.forEach(
        (partner, number) -> {
          mine.setAtIndex(JAVA_LONG, 2L * partner, 1);
          mine.setAtIndex(JAVA_LONG, 2L * partner + 1, number);
        });
    allToAll(mine, theirs);
    SortedMap<Integer, Long> told = new TreeMap<>();
    for (int from = 0; from < size(); from++) {
      if (theirs.getAtIndex(JAVA_LONG, 2L * from) == 1) {
        told.put(from, theirs.getAtIndex(JAVA_LONG, 2L * from + 1));
      }
    }
    return told;
  }

  @Override
  public Transport subgroup(int[] members) {
    long id = Traffic.subgroupOf(group, subgroups++, members[0]);
    int[] inJob = Arrays.stream(members).map(this::inJob).toArray();
    return members.length == 1
        ? EmbeddedTransport.solo()
        : new RemoteTransport(station, id, inJob, node);
  }

  @Override
  public void free() {}

  @Override
  public Ballot vote(long verdict, long number, @Nullable LongBinaryOperator operator) {
    return votes.vote(verdict, number, operator);
  }

  private void swap(int to, MemorySegment out, long bytes, int from, MemorySegment in) {
    Pending sending =
        to == Doubling.NOBODY
            ? Pending.complete()
            : send(Channel.LIBRARY, out.asSlice(0, bytes), to, Tags.VOTE);
    if (from != Doubling.NOBODY) {
      receive(Channel.LIBRARY, in, from, Tags.VOTE).await();
    }
    sending.await();
  }

  @Override
  public void idle(BooleanSupplier until) {
    int[] everyone = IntStream.range(0, station.size()).toArray();
    station.until(until, () -> Wait.on(ANY, everyone, () -> "any of its requests"));
  }

  @Override
  public void giveUp(String reason) {
    station.until(() -> false, () -> Wait.inVain(reason));
  }

  private final class Request implements Pending {
    private final Messages.Posting posting;
    private final Supplier<Wait> wait;

    Request(Messages.Posting posting, Supplier<Wait> wait) {
      this.posting = posting;
      this.wait = wait;
    }

    @Override
    public boolean test() {
      station.progress();
      return posting.isComplete();
    }

    @Override
    public boolean isMatched() {
      return posting.isComplete();
    }

    @Override
    public void await() {
      station.until(posting::isComplete, wait);
    }

    @Override
    public Arrival arrival() {
      return arrivalOf(posting.message());
    }
  }
}
