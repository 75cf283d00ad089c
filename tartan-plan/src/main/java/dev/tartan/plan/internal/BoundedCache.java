package dev.tartan.plan.internal;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Remembers a bounded number of values, for all threads. A hit takes no lock. When it is full it
 * starts afresh, so ranks that make the same calls also forget the same values.
 */
public final class BoundedCache<K, V> {
  private final Map<K, V> values = new ConcurrentHashMap<>();
  private final int capacity;

  /** A cache of at most {@code capacity} values. */
  public BoundedCache(int capacity) {
    this.capacity = capacity;
  }

  /** The key's value, if there is one yet. */
  public @Nullable V find(K key) {
    return values.get(key);
  }

  /** The key's value, made now if need be. Threads that ask together make it once. */
  public V get(K key, Function<K, V> make) {
    V known = values.get(key);
    if (known != null) {
      return known;
    }
    if (values.size() >= capacity) {
      values.clear();
    }
    return values.computeIfAbsent(key, make);
  }
}
