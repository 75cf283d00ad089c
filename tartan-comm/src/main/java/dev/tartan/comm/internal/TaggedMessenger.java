package dev.tartan.comm.internal;

import static java.util.Objects.requireNonNull;

import dev.tartan.array.internal.Buffer;
import dev.tartan.array.internal.MemoryScope;
import dev.tartan.array.internal.Strided;
import dev.tartan.comm.Envelope;
import dev.tartan.comm.Message;
import dev.tartan.comm.Messenger;
import dev.tartan.comm.Request;
import dev.tartan.comm.Resize;
import dev.tartan.comm.internal.format.Descriptor;
import dev.tartan.comm.internal.format.Destination;
import dev.tartan.comm.internal.format.Fit;
import dev.tartan.comm.internal.format.Format;
import dev.tartan.comm.internal.format.Formats;
import dev.tartan.comm.internal.transport.Arrival;
import dev.tartan.comm.internal.transport.Pending;
import dev.tartan.comm.internal.transport.Tags;
import dev.tartan.comm.internal.transport.Transport;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Point-to-point messages under one tag. */
public sealed class TaggedMessenger implements Messenger permits RankCommunicator {
  private final Member member;
  private final Inbox inbox;
  private final int tag;

  TaggedMessenger(Member member, Inbox inbox, int tag) {
    this.member = member;
    this.inbox = inbox;
    this.tag = tag;
  }

  final Member member() {
    return member;
  }

  public final Messenger tagged(int other) {
    if (other < ANY_TAG || other > Tags.MAX) {
      throw new IllegalArgumentException("tag " + other + " is not from 0 to " + Tags.MAX);
    }
    return new TaggedMessenger(member, inbox, other);
  }

  @Override
  public final <A> void send(A data, int destination) {
    try (MemoryScope _ = MemoryScope.open()) {
      // Nobody could receive while a rank waits for itself, so it sends a copy and goes on.
      boolean toSelf = destination == member.rank() && member.size() > 1;
      Request<A> request = start(data, destination, toSelf);
      if (!toSelf) {
        request.await();
      }
    }
  }

  @Override
  public final <A> Request<A> startSend(A data, int destination) {
    Request<A> request = start(data, destination, false);
    request.test();
    return request;
  }

  private <A> Request<A> start(A data, int destination, boolean copies) {
    member.requireUsable();
    member.requireRank("destination", destination);
    if (tag == ANY_TAG) {
      throw new IllegalArgumentException("ANY_TAG is for receiving; a message needs a tag");
    }
    Format<A> format = Formats.of(data);
    Strided packed = copies ? format.pack(data).copy() : format.pack(data).contiguous();
    Strided header = format.describePacked(packed).encode(tag);
    Transport transport = member.transport();
    Supplier<Pending> both =
        () -> {
          synchronized (inbox) {
            return Pending.inTurn(
                transport.send(
                    Transport.Channel.LIBRARY, header.segment(), destination, Tags.MESSAGE_HEADER),
                () -> {},
                transport.send(Transport.Channel.USER, packed.segment(), destination, tag));
          }
        };
    member.count(destination == member.rank() ? 0 : packed.byteSize(), 0);
    return Operation.of(member, Operation.SEND, both, List.of(header, packed), () -> data);
  }

  @Override
  public final <A> A receive(Class<A> type, int source) {
    return receive(Formats.ofClass(type), null, Fit.EXACT, source).data();
  }

  @Override
  public final <A> Message<A> receiveInto(A buffer, int source, Resize resize) {
    return receive(Formats.of(buffer), buffer, Fit.of(resize), source);
  }

  @Override
  public final <A> Message<A> receiveIntoStart(A buffer, int source) {
    return receive(Formats.of(buffer), buffer, Fit.START, source);
  }

  @Override
  public final <A> Message<A> receiveReshaped(A buffer, int source) {
    return receive(Formats.of(buffer), buffer, Fit.RESHAPED, source);
  }

  private <A> Message<A> receive(Format<A> format, @Nullable A buffer, Fit fit, int source) {
    synchronized (inbox) {
      Arrival arrival = requireNonNull(arrival(source, true));
      Descriptor header = inbox.peek(arrival);
      Destination<A> destination;
      try {
        if (fit != Fit.RESHAPED) {
          format.requireHolds(header);
        }
        destination = Destination.of(format, header, buffer, fit);
      } catch (IllegalArgumentException e) {
        throw new IllegalArgumentException(
            "the message from rank " + arrival.source() + ": " + e.getMessage(), e);
      }
      try (Buffer.Pin _ = destination.memory().buffer().pin()) {
        inbox.settle(inbox.post(destination.memory().segment(), arrival.source(), arrival.tag()));
      }
      return deliver(destination, arrival, header);
    }
  }

  @Override
  public final <A> Request<Message<A>> startReceive(A buffer, int source) {
    return startReceive(buffer, Fit.EXACT, source);
  }

  @Override
  public final <A> Request<Message<A>> startReceiveIntoStart(A buffer, int source) {
    return startReceive(buffer, Fit.START, source);
  }

  @Override
  public final <A> Request<Message<A>> startReceiveReshaped(A buffer, int source) {
    return startReceive(buffer, Fit.RESHAPED, source);
  }

  private <A> Request<Message<A>> startReceive(A buffer, Fit fit, int source) {
    requireSource(source);
    Format<A> format = Formats.of(buffer);
    Descriptor expected = format.describe(buffer);
    Destination<A> destination = Destination.of(format, expected, buffer, Fit.EXACT);
    Inbox.Posted[] post = new Inbox.Posted[1];
    return Operation.of(
        member,
        "receive",
        () -> {
          post[0] = inbox.post(destination.memory().segment(), source, tag);
          return post[0].pending();
        },
        List.of(destination.memory()),
        () -> {
          Descriptor header = inbox.settle(post[0]);
          Arrival arrival = post[0].pending().arrival();
          if (!fit.allows(expected, header)) {
            throw new IllegalArgumentException(
                "rank %d sent %s, but the buffer is %s"
                    .formatted(arrival.source(), header, expected));
          }
          long rows = fit == Fit.START ? header.rows() : expected.rows();
          return deliver(destination.firstRows(rows), arrival, header);
        });
  }

  private <A> Message<A> deliver(Destination<A> destination, Arrival arrival, Descriptor header) {
    member.count(0, arrival.source() == member.rank() ? 0 : arrival.bytes());
    return new Message<>(destination.finish(), envelope(arrival, header));
  }

  @Override
  public final <A> A sendReceive(A data, int destination, int source) {
    requireSource(source);
    Request<A> sending = start(data, destination, false);
    A received = receive(Formats.of(data), null, Fit.EXACT, source).data();
    sending.await();
    return received;
  }

  @Override
  public final Envelope probe(int source) {
    return probe(source, true).orElseThrow();
  }

  @Override
  public final Optional<Envelope> tryProbe(int source) {
    return probe(source, false);
  }

  private Optional<Envelope> probe(int source, boolean wait) {
    synchronized (inbox) {
      return Optional.ofNullable(arrival(source, wait))
          .map(arrival -> envelope(arrival, inbox.peek(arrival)));
    }
  }

  private @Nullable Arrival arrival(int source, boolean wait) {
    requireSource(source);
    return member.transport().probe(source, tag, wait);
  }

  private void requireSource(int source) {
    member.requireUsable();
    if (source != ANY_SOURCE) {
      member.requireRank("source", source);
    }
  }

  private static Envelope envelope(Arrival arrival, Descriptor header) {
    long count = header.visibleShape().length == 0 ? 1 : header.rows();
    return new Envelope(arrival.source(), arrival.tag(), header.element(), count);
  }
}
