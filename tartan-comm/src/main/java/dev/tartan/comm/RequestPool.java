package dev.tartan.comm;

import static java.util.Objects.requireNonNull;

import dev.tartan.comm.internal.Operation;
import java.util.ArrayList;
import java.util.List;

/** Requests that are completed together. Closing the pool waits for all. Not collective. */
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
    requests.removeIf(Request::test);
    return requests.isEmpty();
  }

  /** Waits for any one request, and removes and returns it. */
  public Request<?> awaitAny() {
    if (requests.isEmpty()) {
      throw new IllegalStateException("the pool holds no request");
    }
    return requests.remove(Operation.awaitAny(requests));
  }

  /** Waits for all requests in turn, and removes them. */
  public void awaitAll() {
    while (!requests.isEmpty()) {
      requests.removeFirst().await();
    }
  }

  /** Calls {@link #awaitAll}. */
  @Override
  public void close() {
    awaitAll();
  }
}
