package dev.tartan.comm.internal;

import dev.tartan.comm.internal.transport.Transport;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** What all communicators of one rank's body share. */
final class RankState {
  private final Thread thread = Thread.currentThread();
  private final boolean strict;
  private final Set<Transport> transports = new LinkedHashSet<>();
  private final Set<Operation<?>> outstanding = new LinkedHashSet<>();
  private int pruneAt = 64;
  private boolean ended;
  private long bytesSent;
  private long bytesReceived;

  RankState(boolean strict) {
    this.strict = strict;
  }

  /** Whether neighbour exchanges and non-blocking calls are compared as fully as the others. */
  boolean isStrict() {
    return strict;
  }

  @SuppressWarnings("ReferenceEquality") // Threads are identities.
  void requireOwnThread() {
    if (Thread.currentThread() != thread) {
      throw new IllegalStateException(
          "a communicator of several ranks belongs to the thread that runs its body, "
              + thread.getName());
    }
    if (ended) {
      throw new IllegalStateException("this communicator's body has returned");
    }
  }

  void count(long sent, long received) {
    bytesSent += sent;
    bytesReceived += received;
  }

  long bytesSent() {
    return bytesSent;
  }

  long bytesReceived() {
    return bytesReceived;
  }

  void opened(Transport transport) {
    transports.add(transport);
  }

  /** Frees a transport now, unless a request may still need it. */
  void close(Transport transport) {
    if (outstanding.stream().noneMatch(request -> request.uses(transport))
        && transports.remove(transport)) {
      transport.free();
    }
  }

  void started(Operation<?> request) {
    if (outstanding.size() >= pruneAt) {
      // Sends that nobody waits for would keep their memory until the end.
      outstanding.stream().filter(Operation::isSend).toList().stream()
          .filter(Operation::test)
          .forEach(Operation::await);
      pruneAt = Math.max(pruneAt, 2 * outstanding.size());
    }
    outstanding.add(request);
  }

  void completed(Operation<?> request) {
    outstanding.remove(request);
  }

  /** Finishes a body that returned normally. */
  void end() {
    for (Operation<?> request : outstanding) {
      if (!request.isSend()) {
        throw new IllegalStateException("the body returned without awaiting its " + request);
      }
    }
    List.copyOf(outstanding).forEach(Operation::await);
    transports.forEach(Transport::free);
    ended = true;
  }
}
