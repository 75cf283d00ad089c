package dev.tartan.comm;

import static java.util.Objects.requireNonNull;

import dev.tartan.comm.internal.Operation;
import java.util.ArrayList;
import java.util.List;

/**
 * Requests that are completed together. Closing the pool waits for all. A request that failed is
 * removed when its exception is thrown. Not collective.
 */
public final class RequestPool implements AutoCloseable {
  private final List<Request<?>> requests = new ArrayList<>();

  /** Makes an empty pool. */
  public RequestPool() {}

  /** Adds a request and returns it, so that its result can be read later. */
  public <T> Request<T> add(Request<T> request) {
    requests.add(requireNonNull(request, "request"));
    return request;
  }

  /** Returns how many requests the pool has not yet seen complete. */
  public int size() {
    return requests.size();
  }

  /** Removes the complete requests without waiting, and returns whether none is left. */
  public boolean testAll() {
    for (Request<?> request : List.copyOf(requests)) {
      if (request.test()) {
        requests.remove(request);
        request.await();
      }
    }
    return requests.isEmpty();
  }

  /** Waits for any one request, and removes and returns it. */
  public Request<?> awaitAny() {
    if (requests.isEmpty()) {
      throw new IllegalStateException("the pool holds no request");
    }
    Request<?> first = requests.remove(Operation.awaitAny(requests));
    first.await();
    return first;
  }

  /** Waits for all requests and removes them, and then throws the first failure. */
  public void awaitAll() {
    RuntimeException first = null;
    while (!requests.isEmpty()) {
      try {
        requests.removeFirst().await();
      } catch (RuntimeException e) {
        if (first == null) {
          first = e;
        } else if (!first.equals(e)) {
          first.addSuppressed(e);
        }
      }
    }
    if (first != null) {
      throw first;
    }
  }

  /** Calls {@link #awaitAll}. */
  @Override
  public void close() {
    awaitAll();
  }
}
