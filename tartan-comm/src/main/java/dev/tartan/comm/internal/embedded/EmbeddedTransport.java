package dev.tartan.comm.internal.embedded;

import dev.tartan.comm.internal.transport.Arrival;
import dev.tartan.comm.internal.transport.Ballot;
import dev.tartan.comm.internal.transport.CallSite;
import dev.tartan.comm.internal.transport.Pending;
import dev.tartan.comm.internal.transport.Transport;
import dev.tartan.comm.internal.transport.Wait;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.LongBinaryOperator;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One thread's end of a {@link Group}. */
public final class EmbeddedTransport implements Transport {
  /**
   * Larger sends wait for their receive. MPI libraries buffer at least this much, so a program that
   * does not deadlock here does not under them.
   */
  private static final long BUFFERED_BYTES = 2048;

  private static final Waiting ALONE =
      new Waiting() {
        @Override
        public void until(int rank, BooleanSupplier condition, Supplier<String> waitsFor) {
          if (!condition.getAsBoolean()) {
            throw new IllegalStateException(
                "deadlock: the only rank waits for " + waitsFor.get() + " in " + CallSite.here());
          }
        }

        @Override
        public void wake(int rank) {}

        @Override
        public boolean hasFailed() {
          return false;
        }
      };

  private final Group group;
  private final int rank;

  EmbeddedTransport(Group group, int rank) {
    this.group = group;
    this.rank = rank;
  }

  /** A group of one rank. It never waits, and any thread may use it. */
  public static Transport solo() {
    return new Group(ALONE, new int[] {0}).transport(0);
  }

  @Override
  public int rank() {
    return rank;
  }

  @Override
  public int size() {
    return group.size();
  }

  @Override
  public int node() {
    return 0;
  }

  @Override
  public Pending send(Channel channel, MemorySegment data, int destination, int tag) {
    boolean buffered = data.byteSize() <= BUFFERED_BYTES || size() == 1;
    Posting send =
        Posting.send(
            group,
            new Posting.Address(channel, rank, destination, tag),
            buffered ? heapCopy(data) : data);
    group.mailbox(destination).offerSend(send);
    group.wake(destination);
    return buffered ? Pending.complete() : send;
  }

  private static MemorySegment heapCopy(MemorySegment data) {
    long[] words = new long[Math.toIntExact(Math.ceilDiv(data.byteSize(), Long.BYTES))];
    return MemorySegment.ofArray(words).asSlice(0, data.byteSize()).copyFrom(data);
  }

  @Override
  public Pending receive(Channel channel, MemorySegment into, int source, int tag) {
    Posting receive = Posting.receive(group, new Posting.Address(channel, source, rank, tag), into);
    group.mailbox(rank).offerReceive(receive);
    receive.wakeSender();
    return receive;
  }

  @Override
  public @Nullable Arrival probe(int source, int tag, boolean wait) {
    Mailbox mailbox = group.mailbox(rank);
    if (wait || group.hasFailed()) {
      group.await(
          rank,
          () -> mailbox.firstSend(Channel.USER, source, tag) != null,
          () -> Wait.message(Channel.USER, source, tag));
    }
    Posting send = mailbox.firstSend(Channel.USER, source, tag);
    return send == null ? null : send.arrival();
  }

  @Override
  public void idle(BooleanSupplier until) {
    group.await(rank, until, () -> "any of its requests");
  }

  @Override
  public void giveUp(String reason) {
    group.await(rank, () -> false, () -> "nothing, after " + reason);
  }

  @Override
  public Ballot vote(long verdict, long number, @Nullable LongBinaryOperator operator) {
    Object[] offers = group.meet(rank, new long[] {verdict, number});
    long[] numbers = new long[operator == null ? offers.length : 1];
    boolean unanimous = true;
    for (int from = 0; from < offers.length; from++) {
      long[] offer = (long[]) offers[from];
      unanimous &= offer[0] == verdict;
      if (operator == null || from == 0) {
        numbers[from] = offer[1];
      } else {
        numbers[0] = operator.applyAsLong(numbers[0], offer[1]);
      }
    }
    return new Ballot(unanimous, numbers);
  }

  @Override
  public Object[] share(Object offer) {
    return group.meet(rank, offer).clone();
  }

  @Override
  public SortedMap<Integer, Long> tellPartners(SortedMap<Integer, Long> numbers) {
    Object[] offers = group.meet(rank, Map.copyOf(numbers));
    SortedMap<Integer, Long> told = new TreeMap<>();
    for (int from = 0; from < offers.length; from++) {
      if (((Map<?, ?>) offers[from]).get(rank) instanceof Long number) {
        told.put(from, number);
      }
    }
    return told;
  }

  @Override
  public Transport subgroup(int[] members) {
    Object[] offers = group.meet(rank, members[0] == rank ? group.subgroup(members) : group);
    int position = Arrays.stream(members).boxed().toList().indexOf(rank);
    return members.length == 1 ? solo() : ((Group) offers[members[0]]).transport(position);
  }

  @Override
  public void free() {}
}
