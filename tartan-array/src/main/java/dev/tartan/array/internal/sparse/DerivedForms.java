package dev.tartan.array.internal.sparse;

import dev.tartan.array.internal.MemoryScope;
import dev.tartan.array.internal.Strided;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * What has been computed from an immutable owner. A form joins its owner's scope, so that it
 * outlives the scope of the loop step that first asked for it and is freed with the owner.
 */
final class DerivedForms {
  private record Key(Object form, String axes) {}

  private record Entry(Object value, List<Strided> buffers) {
    /** An owner that was kept out of its scope leaves its forms behind. */
    boolean isReleased() {
      for (Strided array : buffers) {
        if (array.buffer().isReleased()) {
          return true;
        }
      }
      return false;
    }
  }

  private final List<Strided> ownerArrays;
  private final Map<Key, Entry> entries = new HashMap<>();

  /** Forms that live as long as the first of the owner's arrays, or until collected. */
  DerivedForms(List<Strided> ownerArrays) {
    this.ownerArrays = ownerArrays;
  }

  /**
   * The form for these axes, computed now if it is not there.
   *
   * @param buffers the form's arrays: new ones, or the owner's
   */
  @SuppressWarnings("unchecked") // Each form has one type.
  synchronized <T> T get(
      Object form, int[] axes, Supplier<T> compute, Function<T, List<Strided>> buffers) {
    Key key = new Key(form, Arrays.toString(axes));
    Entry entry = entries.get(key);
    if (entry == null || entry.isReleased()) {
      try (MemoryScope _ = MemoryScope.open()) {
        T value = compute.get();
        entry = new Entry(value, buffers.apply(value));
        for (Strided array : entry.buffers()) {
          if (ownerArrays.isEmpty()) {
            MemoryScope.detach(array);
          } else if (ownerArrays.stream().noneMatch(own -> own.buffer().equals(array.buffer()))) {
            MemoryScope.keepWith(array, ownerArrays.getFirst());
          }
        }
      }
      entries.put(key, entry);
    }
    return (T) entry.value();
  }
}
