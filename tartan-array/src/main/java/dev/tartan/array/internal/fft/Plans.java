package dev.tartan.array.internal.fft;

import java.lang.ref.SoftReference;
import java.util.LinkedHashMap;
import java.util.function.IntFunction;

/** Keeps the plans used last, for as long as the heap has room. */
final class Plans {
  private static final int MOST = 48;

  /** By type and length, the latest used last. Guarded by itself. */
  private static final LinkedHashMap<Key, SoftReference<Object>> KEPT =
      new LinkedHashMap<>(2 * MOST, 0.75f, true);

  /** A record's own methods would be linked at their first call, which takes a while. */
  private record Key(Class<?> type, int length) {
    @Override
    public boolean equals(Object other) {
      return other instanceof Key key && type == key.type && length == key.length;
    }

    @Override
    public int hashCode() {
      return 31 * type.hashCode() + length;
    }
  }

  private Plans() {}

  /** Threads that miss together each make the plan. */
  static <T> T kept(Class<T> type, int length, IntFunction<T> create) {
    Key key = new Key(type, length);
    synchronized (KEPT) {
      SoftReference<Object> entry = KEPT.get(key);
      Object found = entry == null ? null : entry.get();
      if (found != null) {
        return type.cast(found);
      }
    }
    T plan = create.apply(length);
    synchronized (KEPT) {
      KEPT.put(key, new SoftReference<>(plan));
      if (KEPT.size() > MOST) {
        KEPT.pollFirstEntry();
      }
    }
    return plan;
  }
}
