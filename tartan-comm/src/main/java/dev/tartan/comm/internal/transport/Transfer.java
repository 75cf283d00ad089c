package dev.tartan.comm.internal.transport;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/**
 * One rank's sends and receives in a collective, all posted at once. Parts between the same two
 * ranks pair up in the order in which they were added.
 */
public final class Transfer {
  private record Part(int peer, MemorySegment bytes) {}

  private final List<Part> sends = new ArrayList<>();
  private final List<Part> receives = new ArrayList<>();
  private boolean keepsEmptyParts;

  /** Cuts a segment into {@code count} slices of one size. */
  public static MemorySegment[] equalParts(MemorySegment whole, int count) {
    long bytes = whole.byteSize() / Math.max(1, count);
    MemorySegment[] parts = new MemorySegment[count];
    Arrays.setAll(parts, part -> whole.asSlice(part * bytes, bytes));
    return parts;
  }

  /** Sends {@code send[r]} to rank r, and receives {@code receive[r]} from it. */
  public static Transfer allToAll(MemorySegment[] send, MemorySegment[] receive) {
    Transfer transfer = new Transfer();
    for (int peer = 0; peer < send.length; peer++) {
      transfer.send(peer, send[peer]).receive(peer, receive[peer]);
    }
    return transfer;
  }

  /** Sends {@code mine} to every rank, and receives {@code parts[r]} from rank r. */
  public static Transfer allGather(MemorySegment mine, MemorySegment[] parts) {
    MemorySegment[] send = new MemorySegment[parts.length];
    Arrays.fill(send, mine);
    return allToAll(send, parts);
  }

  static Transfer broadcast(Transport transport, MemorySegment data, int root) {
    Transfer transfer = new Transfer();
    if (transport.rank() != root) {
      return transfer.receive(root, data);
    }
    for (int peer = 0; peer < transport.size(); peer++) {
      if (peer != root) {
        transfer.send(peer, data);
      }
    }
    return transfer;
  }

  public Transfer send(int destination, MemorySegment bytes) {
    sends.add(new Part(destination, bytes));
    return this;
  }

  public Transfer receive(int source, MemorySegment bytes) {
    receives.add(new Part(source, bytes));
    return this;
  }

  /** Makes an empty part a message too, for when its arrival is the news. */
  public Transfer keepingEmptyParts() {
    keepsEmptyParts = true;
    return this;
  }

  /** The bytes that go to ranks other than {@code self}. */
  public long bytesSent(int self) {
    return bytesWithOthers(sends, self);
  }

  /** The bytes that come from ranks other than {@code self}. */
  public long bytesReceived(int self) {
    return bytesWithOthers(receives, self);
  }

  private static long bytesWithOthers(List<Part> parts, int self) {
    long bytes = 0;
    for (Part part : parts) {
      bytes += part.peer == self ? 0 : part.bytes.byteSize();
    }
    return bytes;
  }

  public void run(Transport transport) {
    start(transport, Tags.COLLECTIVE).await();
  }

  public Pending start(Transport transport, int tag) {
    int self = transport.rank();
    List<Pending> posted = new ArrayList<>();
    List<Part> expected = new ArrayList<>();
    List<MemorySegment> own = pairOwnParts(self);
    for (Part part : receives) {
      if (travels(part, self)) {
        posted.add(transport.receive(Transport.Channel.LIBRARY, part.bytes, part.peer, tag));
        expected.add(part);
      }
    }
    // Higher ranks first, so that the ranks do not all start on rank 0.
    for (Part part : sends) {
      if (part.peer > self && travels(part, self)) {
        posted.add(transport.send(Transport.Channel.LIBRARY, part.bytes, part.peer, tag));
      }
    }
    for (Part part : sends) {
      if (part.peer < self && travels(part, self)) {
        posted.add(transport.send(Transport.Channel.LIBRARY, part.bytes, part.peer, tag));
      }
    }
    // Last, so that the other ranks need not wait for it.
    for (int i = 0; i < own.size(); i += 2) {
      own.get(i + 1).copyFrom(own.get(i));
    }
    return new Posted(posted, expected);
  }

  private boolean travels(Part part, int self) {
    return part.peer != self && (keepsEmptyParts || part.bytes.byteSize() > 0);
  }

  /** The source and then the target of each copy that this rank owes itself. */
  private List<MemorySegment> pairOwnParts(int self) {
    List<MemorySegment> pairs = new ArrayList<>();
    int next = 0;
    for (Part sent : sends) {
      if (sent.peer == self) {
        while (receives.get(next).peer != self) {
          next++;
        }
        Part received = receives.get(next++);
        requireSize(received, sent.bytes.byteSize());
        if (received.bytes.address() != sent.bytes.address()) {
          Collections.addAll(pairs, sent.bytes, received.bytes);
        }
      }
    }
    return pairs;
  }

  private static void requireSize(Part expected, long bytes) {
    if (bytes != expected.bytes.byteSize()) {
      throw new IllegalStateException(
          "rank %d sent %s than the %d bytes expected of it; -Dtartan.checks=collective finds why"
              .formatted(
                  expected.peer,
                  bytes > expected.bytes.byteSize() ? "more" : "less",
                  expected.bytes.byteSize()));
    }
  }

  /** The receives come first, one for each expected part. */
  private record Posted(List<Pending> posted, List<Part> expected) implements Pending {
    @Override
    public boolean test() {
      boolean complete = true;
      for (Pending pending : posted) {
        complete &= pending.test();
      }
      if (complete) {
        await();
      }
      return complete;
    }

    @Override
    public boolean isMatched() {
      return posted.stream().allMatch(Pending::isMatched);
    }

    @Override
    public void await() {
      posted.forEach(Pending::await);
      for (int i = 0; i < expected.size(); i++) {
        requireSize(expected.get(i), posted.get(i).arrival().bytes());
      }
    }
  }
}
