package dev.tartan.internal.move;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;

/** Keeps the values used last. Ranks that make the same calls also evict the same values. */
final class Recent<K, V> {
  private final Map<K, V> values = new LinkedHashMap<>(16, 0.75f, true);
  private final int capacity;

  Recent(int capacity) {
    this.capacity = capacity;
  }

  synchronized V get(K key, Function<K, V> make) {
    V value = values.computeIfAbsent(key, make);
    if (values.size() > capacity) {
      values.remove(values.keySet().iterator().next());
    }
    return value;
  }
}
