package dev.tartan.comm.internal;

import dev.tartan.comm.internal.transport.Transport;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.stream.IntStream;

/** One rank's membership of one group. A group of one has no owner and keeps no books. */
final class Member {
  private final Transport transport;
  private final RankState state;
  private final int rank;
  private final int size;
  private final int[] everyone;
  private MemorySegment scratch = MemorySegment.NULL;
  private long calls;
  private boolean closed;

  Member(Transport transport, RankState state) {
    this.transport = transport;
    this.state = state;
    this.rank = transport.rank();
    this.size = transport.size();
    this.everyone = IntStream.range(0, size).toArray();
    if (size > 1) {
      state.opened(transport);
    }
  }

  Transport transport() {
    return transport;
  }

  RankState state() {
    return state;
  }

  int rank() {
    return rank;
  }

  int size() {
    return size;
  }

  /** All ranks in order. The array is shared. */
  int[] everyone() {
    return everyone;
  }

  /** Begins a collective call. */
  Call call(String operation) {
    requireUsable();
    return new Call(this, operation, calls++);
  }

  /** Memory for one blocking call. */
  MemorySegment scratch(long bytes) {
    if (scratch.byteSize() < bytes) {
      scratch = Arena.ofAuto().allocate(bytes, Long.BYTES);
    }
    return scratch.asSlice(0, bytes);
  }

  void requireOwnThread() {
    if (size > 1) {
      state.requireOwnThread();
    }
  }

  void requireUsable() {
    requireOwnThread();
    if (closed) {
      throw new IllegalStateException("this communicator is closed");
    }
  }

  int requireRank(String role, int candidate) {
    if (candidate < 0 || candidate >= size) {
      throw new IllegalArgumentException(
          "%s %d is not one of the ranks 0 to %d".formatted(role, candidate, size - 1));
    }
    return candidate;
  }

  void count(long sent, long received) {
    if (size > 1) {
      state.count(sent, received);
    }
  }

  void close() {
    if (!closed) {
      requireOwnThread();
      closed = true;
      if (size > 1) {
        state.close(transport);
      }
    }
  }
}
