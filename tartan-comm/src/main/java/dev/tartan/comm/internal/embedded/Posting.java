package dev.tartan.comm.internal.embedded;

import static java.util.Objects.requireNonNull;

import dev.tartan.comm.internal.transport.Arrival;
import dev.tartan.comm.internal.transport.Pending;
import dev.tartan.comm.internal.transport.Transport;
import dev.tartan.comm.internal.transport.Wait;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * A posted send or receive. Once two are paired, whichever rank first asks after its side copies
 * the bytes, straight from one buffer to the other.
 */
final class Posting implements Pending {
  /** Who writes to whom; a receive's source and tag may be wildcards. */
  record Address(Transport.Channel channel, int source, int destination, int tag) {}

  private final Group group;
  private final Address address;
  private final MemorySegment bytes;
  private final boolean isSend;
  private volatile @Nullable Delivery delivery;

  private Posting(Group group, Address address, MemorySegment bytes, boolean isSend) {
    this.group = group;
    this.address = address;
    this.bytes = bytes;
    this.isSend = isSend;
  }

  static Posting send(Group group, Address address, MemorySegment bytes) {
    return new Posting(group, address, bytes, true);
  }

  static Posting receive(Group group, Address address, MemorySegment bytes) {
    return new Posting(group, address, bytes, false);
  }

  static void pair(Posting send, Posting receive) {
    Delivery delivery = new Delivery(send, receive);
    send.delivery = delivery;
    receive.delivery = delivery;
  }

  Transport.Channel channel() {
    return address.channel;
  }

  int source() {
    return address.source;
  }

  int tag() {
    return address.tag;
  }

  boolean isTakenBy(Transport.Channel channel, int source, int tag) {
    return channel == address.channel
        && (source == Transport.ANY || source == address.source)
        && (tag == Transport.ANY || tag == address.tag);
  }

  @Override
  public boolean test() {
    Delivery paired = delivery;
    if (paired != null) {
      paired.copyUnlessClaimed();
    }
    if (paired != null && paired.done) {
      return true;
    }
    if (group.hasFailed()) {
      await();
      return true;
    }
    return false;
  }

  @Override
  public boolean isMatched() {
    return delivery != null;
  }

  @Override
  public void await() {
    int rank = isSend ? address.source : address.destination;
    group.await(rank, () -> delivery != null, this::waitsFor);
    Delivery paired = requireNonNull(delivery);
    paired.copyUnlessClaimed();
    group.await(rank, () -> paired.done, this::waitsFor);
  }

  /** Tells the sender, who may be waiting for it, that this receive has taken its send. */
  void wakeSender() {
    Delivery paired = delivery;
    if (paired != null) {
      group.wake(paired.send.source());
    }
  }

  @Override
  public Arrival arrival() {
    Posting send = isSend ? this : requireNonNull(delivery).send;
    return new Arrival(send.source(), send.tag(), send.bytes.byteSize());
  }

  private String waitsFor() {
    return isSend
        ? Wait.receipt(address.destination, bytes.byteSize())
        : Wait.message(channel(), source(), tag());
  }

  private static final class Delivery {
    private final Posting send;
    private final Posting receive;
    private final AtomicBoolean claimed = new AtomicBoolean();
    private volatile boolean done;

    Delivery(Posting send, Posting receive) {
      this.send = send;
      this.receive = receive;
    }

    void copyUnlessClaimed() {
      if (claimed.compareAndSet(false, true)) {
        long size = Math.min(send.bytes.byteSize(), receive.bytes.byteSize());
        if (send.group.copy(send.bytes, receive.bytes, size)) {
          done = true;
          send.group.wake(send.address.source);
          send.group.wake(send.address.destination);
        }
      }
    }
  }
}
