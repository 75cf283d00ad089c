package dev.tartan.comm.internal.embedded;

import dev.tartan.comm.internal.transport.Transport;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** What the threads of one communicator share: a mailbox each, and a place to meet. */
final class Group {
  private final Waiting waiting;
  private final int[] jobRanks;
  private final Mailbox[] mailboxes;
  private final AtomicLong arrivals = new AtomicLong();

  /** Meetings use the two in turns: a rank can be one meeting ahead of another, never two. */
  private final Object[][] offers;

  Group(Waiting waiting, int[] jobRanks) {
    this.waiting = waiting;
    this.jobRanks = jobRanks;
    this.mailboxes = new Mailbox[jobRanks.length];
    Arrays.setAll(mailboxes, _ -> new Mailbox());
    this.offers = new Object[2][jobRanks.length];
  }

  Transport transport(int rank) {
    return new EmbeddedTransport(this, rank);
  }

  Group subgroup(int[] members) {
    return new Group(waiting, Arrays.stream(members).map(rank -> jobRanks[rank]).toArray());
  }

  int size() {
    return jobRanks.length;
  }

  Mailbox mailbox(int rank) {
    return mailboxes[rank];
  }

  boolean hasFailed() {
    return waiting.hasFailed();
  }

  boolean copy(MemorySegment from, MemorySegment to, long bytes) {
    return waiting.copy(from, to, bytes);
  }

  void await(int rank, BooleanSupplier condition, Supplier<String> waitsFor) {
    waiting.until(jobRanks[rank], condition, waitsFor);
  }

  void wake(int rank) {
    waiting.wake(jobRanks[rank]);
  }

  /** Waits for all ranks and returns their offers, which are valid until the next meeting. */
  Object[] meet(int rank, Object offer) {
    if (size() == 1) {
      return new Object[] {offer};
    }
    long meeting = arrivals.get() / size();
    long complete = (meeting + 1) * size();
    Object[] offered = offers[(int) (meeting & 1)];
    offered[rank] = offer;
    if (arrivals.incrementAndGet() == complete) {
      for (int other = 0; other < size(); other++) {
        if (other != rank) {
          wake(other);
        }
      }
    } else {
      await(rank, () -> arrivals.get() >= complete, () -> "the other ranks");
    }
    return offered;
  }
}
