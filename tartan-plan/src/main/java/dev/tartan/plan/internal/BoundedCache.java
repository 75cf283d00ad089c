package dev.tartan.plan.internal;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/**
 * Remembers the results of a pure function, for all threads. A hit takes no lock. When it is full
 * it starts afresh, which costs a loop one more planning of each of its einsums.
 */
public final class BoundedCache<K, V> {
  private final Map<K, V> values = new ConcurrentHashMap<>();
  private final int capacity;
  private final Function<K, V> function;

  /** A cache of at most {@code capacity} results. */
  public BoundedCache(int capacity, Function<K, V> function) {
    this.capacity = capacity;
    this.function = function;
  }

  /** The function's value. Embedded ranks that ask together compute it once. */
  public V get(K key) {
    V known = values.get(key);
    if (known != null) {
      return known;
    }
    if (values.size() >= capacity) {
      values.clear();
    }
    return values.computeIfAbsent(key, function);
  }
}
