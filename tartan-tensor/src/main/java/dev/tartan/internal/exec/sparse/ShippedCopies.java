package dev.tartan.internal.exec.sparse;

import dev.tartan.array.internal.MemoryScope;
import dev.tartan.array.internal.Strided;
import dev.tartan.layout.Distribution;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/**
 * The last copies of a sparse tensor that contractions needed in other distributions. They live as
 * long as it does. All ranks make the same calls, so all find a copy or none does.
 */
public final class ShippedCopies {
  /** Enough for a loop that uses a tensor along each of three axes. */
  private static final int CAPACITY = 3;

  private final Deque<SparseShard> copies = new ArrayDeque<>(CAPACITY);

  /** The owner's entries in another distribution. Collective. */
  public synchronized SparseShard get(SparseShard owner, Distribution target) {
    Strided anchor = owner.block().values();
    copies.removeIf(copy -> copy.block().isReleased());
    SparseShard copy =
        copies.stream()
            .filter(each -> each.distribution().equals(target))
            .findFirst()
            .orElseGet(() -> ship(owner, target, anchor));
    copies.remove(copy);
    if (copies.size() == CAPACITY) {
      copies.removeLast();
    }
    copies.addFirst(copy);
    return copy;
  }

  private static SparseShard ship(SparseShard owner, Distribution target, Strided anchor) {
    SparseShard copy = owner.movedTo(target);
    List<Strided> own = owner.block().buffers();
    for (Strided array : copy.block().buffers()) {
      if (own.stream().noneMatch(shared -> shared.buffer().equals(array.buffer()))) {
        MemoryScope.keepWith(array, anchor);
      }
    }
    return copy;
  }
}
