package dev.tartan.comm.internal.remote;

import static java.util.Objects.requireNonNull;

import dev.tartan.comm.internal.transport.Traffic;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns one rank's sends and receives into frames, and pairs them as MPI does. A large message is
 * pulled a few chunks at a time once its receive is posted, so little is ever held on the way. Only
 * the rank's own thread comes here, so nothing touches a buffer after that thread has failed.
 */
final class Messages {
  private static final int SMALL_BYTES = 16 << 10;
  private static final int CHUNK_BYTES = 128 << 10;
  private static final int CHUNKS_ON_THE_WAY = 16;

  /** Where frames go. */
  interface Outlet {
    void send(int rank, Frame frame);
  }

  /** A send or a receive. Once a receive is paired, it knows its message. */
  static final class Posting {
    private final Traffic traffic;
    private final MemorySegment buffer;
    private @Nullable Waiting message;
    private long wanted;
    private long asked;
    private long moved;
    private boolean complete;

    private Posting(Traffic traffic, MemorySegment buffer) {
      this.traffic = traffic;
      this.buffer = buffer;
    }

    boolean isComplete() {
      return complete;
    }

    Waiting message() {
      return requireNonNull(message);
    }
  }

  /** A message or an offer that has come. */
  record Waiting(Traffic traffic, Frame frame) {}

  private record Offer(int sender, long transfer) {}

  private final int rank;
  private final Outlet outlet;
  private final Deque<Waiting> unclaimed = new ArrayDeque<>();
  private final Deque<Posting> unpaired = new ArrayDeque<>();
  private final Map<Long, Posting> offered = new HashMap<>();
  private final Map<Offer, Posting> pulling = new HashMap<>();
  private long transfers;

  Messages(int rank, Outlet outlet) {
    this.rank = rank;
    this.outlet = outlet;
  }

  Posting send(long channel, MemorySegment data, int destination, int tag) {
    Posting send = new Posting(new Traffic(channel, rank, destination, tag, true), data);
    long size = data.byteSize();
    if (size <= SMALL_BYTES) {
      outlet.send(destination, new Frame(Frame.Kind.MESSAGE, channel, tag, 0, size, data));
      send.complete = true;
    } else {
      offered.put(++transfers, send);
      outlet.send(
          destination,
          new Frame(Frame.Kind.OFFER, channel, tag, transfers, size, MemorySegment.NULL));
    }
    return send;
  }

  Posting receive(long channel, MemorySegment into, int source, int tag) {
    Posting receive = new Posting(new Traffic(channel, source, rank, tag, false), into);
    Waiting message = takeFirst(unclaimed, each -> receive.traffic.takes(each.traffic));
    if (message == null) {
      unpaired.add(receive);
    } else {
      pair(receive, message);
    }
    return receive;
  }

  @Nullable Waiting probe(long channel, int source, int tag) {
    Traffic wish = new Traffic(channel, source, rank, tag, false);
    return unclaimed.stream().filter(each -> wish.takes(each.traffic)).findFirst().orElse(null);
  }

  List<Traffic> traffic() {
    return Stream.of(unpaired, offered.values(), pulling.values())
        .flatMap(postings -> postings.stream().map(posting -> posting.traffic))
        .distinct()
        .toList();
  }

  void accept(int from, Frame frame) {
    switch (frame.kind()) {
      case MESSAGE, OFFER -> {
        Traffic sent = new Traffic(frame.channel(), from, rank, frame.tag(), true);
        Posting receive = takeFirst(unpaired, each -> each.traffic.takes(sent));
        if (receive == null) {
          unclaimed.add(new Waiting(sent, frame));
        } else {
          pair(receive, new Waiting(sent, frame));
        }
      }
      case PULL -> serve(from, frame);
      case CHUNK -> store(new Offer(from, frame.transfer()), frame.payload());
      default -> throw new IllegalArgumentException(frame.kind() + " is no part of a message");
    }
  }

  private static <T> @Nullable T takeFirst(Deque<T> queue, Predicate<T> suits) {
    for (Iterator<T> all = queue.iterator(); all.hasNext(); ) {
      T next = all.next();
      if (suits.test(next)) {
        all.remove();
        return next;
      }
    }
    return null;
  }

  private void pair(Posting receive, Waiting message) {
    Frame frame = message.frame;
    receive.message = message;
    receive.wanted = Math.min(frame.bytes(), receive.buffer.byteSize());
    if (frame.kind() == Frame.Kind.MESSAGE) {
      MemorySegment.copy(frame.payload(), 0, receive.buffer, 0, receive.wanted);
      receive.complete = true;
      return;
    }
    Offer offer = new Offer(message.traffic.source(), frame.transfer());
    pulling.put(offer, receive);
    do {
      pull(offer, receive);
    } while (receive.asked < Math.min(receive.wanted, (long) CHUNKS_ON_THE_WAY * CHUNK_BYTES));
  }

  private void pull(Offer offer, Posting receive) {
    receive.asked += CHUNK_BYTES;
    outlet.send(
        offer.sender,
        new Frame(Frame.Kind.PULL, 0, 0, offer.transfer, receive.wanted, MemorySegment.NULL));
  }

  private void serve(int to, Frame pull) {
    Posting send = requireNonNull(offered.get(pull.transfer()));
    MemorySegment chunk =
        send.buffer.asSlice(send.moved, Math.min(CHUNK_BYTES, pull.bytes() - send.moved));
    outlet.send(to, new Frame(Frame.Kind.CHUNK, 0, 0, pull.transfer(), 0, chunk));
    send.moved += chunk.byteSize();
    if (send.moved == pull.bytes()) {
      send.complete = true;
      offered.remove(pull.transfer());
    }
  }

  private void store(Offer offer, MemorySegment chunk) {
    Posting receive = requireNonNull(pulling.get(offer));
    MemorySegment.copy(chunk, 0, receive.buffer, receive.moved, chunk.byteSize());
    receive.moved += chunk.byteSize();
    if (receive.moved == receive.wanted) {
      receive.complete = true;
      pulling.remove(offer);
    } else if (receive.asked < receive.wanted) {
      pull(offer, receive);
    }
  }
}
