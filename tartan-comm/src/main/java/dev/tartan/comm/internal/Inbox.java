package dev.tartan.comm.internal;

import dev.tartan.comm.internal.format.Descriptor;
import dev.tartan.comm.internal.transport.Arrival;
import dev.tartan.comm.internal.transport.Pending;
import dev.tartan.comm.internal.transport.Tags;
import dev.tartan.comm.internal.transport.Transport;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Pairs messages with their headers. The data travels alone on the user's channel, so that a posted
 * receive takes it without a copy and without this rank's help. Its header travels on the library's
 * channel, in the order of sending, and is read once the data is known to have come.
 */
final class Inbox {
  /** A posted receive, and its message's header once that is known. */
  static final class Posted {
    private final int source;
    private final int tag;
    private final Pending pending;
    private @Nullable Descriptor header;

    private Posted(int source, int tag, Pending pending) {
      this.source = source;
      this.tag = tag;
      this.pending = pending;
    }

    Pending pending() {
      return pending;
    }

    private boolean takes(Arrival arrival) {
      return (source == Transport.ANY || source == arrival.source())
          && (tag == Transport.ANY || tag == arrival.tag());
    }
  }

  private record Sender(int source, int tag) {}

  private final Transport transport;
  private final Map<Sender, Deque<Descriptor>> headers = new HashMap<>();
  private final Set<Posted> unsettled = new LinkedHashSet<>();
  private @Nullable MemorySegment scratch;

  Inbox(Transport transport) {
    this.transport = transport;
  }

  synchronized Posted post(MemorySegment into, int source, int tag) {
    Posted posted =
        new Posted(source, tag, transport.receive(Transport.Channel.USER, into, source, tag));
    unsettled.add(posted);
    return posted;
  }

  /** Waits for a receive, and returns the header of what it got. */
  synchronized Descriptor settle(Posted posted) {
    if (posted.header == null) {
      posted.pending.await();
      Arrival arrival = posted.pending.arrival();
      settleEarlier(arrival, posted);
      Deque<Descriptor> queue = headersOf(arrival);
      posted.header = queue.remove();
      if (queue.isEmpty()) {
        headers.remove(new Sender(arrival.source(), arrival.tag()));
      }
      unsettled.remove(posted);
    }
    return posted.header;
  }

  /** The header of a message that was probed. */
  synchronized Descriptor peek(Arrival arrival) {
    settleEarlier(arrival, null);
    return headersOf(arrival).element();
  }

  /** A receive that could have taken this message took an earlier one, whose header comes first. */
  private void settleEarlier(Arrival arrival, @Nullable Posted limit) {
    unsettled.stream()
        .takeWhile(earlier -> !earlier.equals(limit))
        .filter(earlier -> earlier.takes(arrival))
        .toList()
        .forEach(this::settle);
  }

  private Deque<Descriptor> headersOf(Arrival arrival) {
    Sender wanted = new Sender(arrival.source(), arrival.tag());
    if (scratch == null) {
      scratch = Arena.ofAuto().allocate(Descriptor.MAX_BYTES);
    }
    while (!headers.containsKey(wanted)) {
      transport
          .receive(Transport.Channel.LIBRARY, scratch, arrival.source(), Tags.MESSAGE_HEADER)
          .await();
      headers
          .computeIfAbsent(
              new Sender(arrival.source(), Descriptor.labelOf(scratch)), _ -> new ArrayDeque<>())
          .add(Descriptor.decode(scratch));
    }
    return headers.get(wanted);
  }
}
