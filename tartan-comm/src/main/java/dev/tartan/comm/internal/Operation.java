package dev.tartan.comm.internal;

import dev.tartan.array.internal.Buffer;
import dev.tartan.array.internal.Strided;
import dev.tartan.comm.Request;
import dev.tartan.comm.internal.transport.Pending;
import dev.tartan.comm.internal.transport.Transport;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A non-blocking call: its transfer, the memory pinned for it, and how its result is made. */
public final class Operation<T> implements Request<T> {
  static final String SEND = "send";

  private final Member member;
  private final String name;
  private final Pending pending;
  private final List<Buffer.Pin> pins;
  private final Supplier<T> finish;
  private boolean complete;
  private @Nullable T result;
  private @Nullable RuntimeException failure;

  private Operation(
      Member member, String name, Pending pending, List<Buffer.Pin> pins, Supplier<T> finish) {
    this.member = member;
    this.name = name;
    this.pending = pending;
    this.pins = pins;
    this.finish = finish;
  }

  /** Pins the arrays that a transfer uses, and then starts it. */
  static <T> Operation<T> of(
      Member member,
      String name,
      Supplier<Pending> start,
      List<Strided> arrays,
      Supplier<T> finish) {
    List<Buffer.Pin> pins = new ArrayList<>();
    try {
      arrays.forEach(array -> pins.add(array.buffer().pin()));
    } catch (IllegalStateException released) {
      pins.forEach(Buffer.Pin::close);
      throw released;
    }
    Operation<T> operation = new Operation<>(member, name, start.get(), pins, finish);
    if (member.size() > 1) {
      member.state().started(operation);
    }
    return operation;
  }

  /** Waits until one of the requests is complete, and returns its index. */
  public static int awaitAny(List<Request<?>> requests) {
    List<Operation<?>> all = requests.stream().<Operation<?>>map(r -> (Operation<?>) r).toList();
    Member widest =
        Collections.max(all, Comparator.comparingInt(request -> request.member.size())).member;
    while (true) {
      for (int i = 0; i < all.size(); i++) {
        if (all.get(i).test()) {
          return i;
        }
      }
      widest.transport().idle(() -> all.stream().anyMatch(each -> each.pending.isMatched()));
    }
  }

  boolean isSend() {
    return name.equals(SEND);
  }

  boolean uses(Transport transport) {
    return member.transport().equals(transport);
  }

  @Override
  public boolean test() {
    advance(false);
    return complete;
  }

  @Override
  @SuppressWarnings("NullAway") // Only a barrier's result, a Void, is null.
  public T await() {
    advance(true);
    if (failure != null) {
      throw failure;
    }
    return result;
  }

  /** After a failed transfer the memory stays pinned: a part of it may still be posted. */
  private void advance(boolean wait) {
    if (complete) {
      return;
    }
    member.requireOwnThread();
    try {
      if (wait) {
        pending.await();
      } else if (!pending.test()) {
        return;
      }
      pins.forEach(Buffer.Pin::close);
      result = finish.get();
    } catch (RuntimeException e) {
      failure = e;
    }
    complete = true;
    if (member.size() > 1) {
      member.state().completed(this);
    }
  }

  @Override
  public String toString() {
    return name + " request";
  }
}
