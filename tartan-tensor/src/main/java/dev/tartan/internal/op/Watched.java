package dev.tartan.internal.op;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Values whose every use one thread's interpreter must see, until this is closed. A tape would take
 * what another thread made of them for a constant.
 */
@SuppressWarnings("ReferenceEquality") // Threads are identities.
public final class Watched implements AutoCloseable {
  private static final Map<Value, Thread> WATCHERS = new ConcurrentHashMap<>();

  private final List<Value> own = new ArrayList<>();

  /** Refuses operands that another thread watches. */
  static void check(List<Value> operands) {
    if (WATCHERS.isEmpty()) {
      return;
    }
    for (Value operand : operands) {
      Thread watcher = WATCHERS.get(operand);
      if (watcher != null && watcher != Thread.currentThread()) {
        throw new IllegalStateException(
            "a loss must compute on the thread that called Gradients.of, but another thread used a"
                + " tensor that depends on the inputs; give that thread Gradients.stop of it");
      }
    }
  }

  /** Returns whether a running loss has a gradient through this value. */
  public static boolean includes(Value value) {
    return WATCHERS.containsKey(value);
  }

  /** Watches a computed value from this thread. */
  public void add(Value value) {
    if (WATCHERS.putIfAbsent(value, Thread.currentThread()) == null) {
      own.add(value);
    }
  }

  @Override
  public void close() {
    own.forEach(WATCHERS::remove);
    own.clear();
  }
}
