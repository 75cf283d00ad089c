package dev.tartan.array.internal.sparse;

import dev.tartan.array.internal.Parallel;

/** Sorts by keys of which there are no more kinds than entries: one pass counts, one places. */
public final class CountingSort {
  private static final long GRAIN = 1 << 15;

  private CountingSort() {}

  /** The positions of keys below {@code bound}, in ascending order of key and then of position. */
  public static Indices order(Indices keys, long bound) {
    long count = keys.size();
    int parts = Parallel.parts(count, Math.max(GRAIN, bound));
    Indices next = Indices.zeros(parts * bound, count);
    Parallel.tasks(
        parts,
        part -> {
          long end = Parallel.boundary(count, parts, part + 1);
          for (long i = Parallel.boundary(count, parts, part); i < end; i++) {
            long slot = part * bound + keys.get(i);
            next.set(slot, next.get(slot) + 1);
          }
        });
    long placed = 0;
    for (long key = 0; key < bound; key++) {
      for (long slot = key; slot < next.size(); slot += bound) {
        long entries = next.get(slot);
        next.set(slot, placed);
        placed += entries;
      }
    }
    Indices order = Indices.empty(count, count);
    Parallel.tasks(
        parts,
        part -> {
          long end = Parallel.boundary(count, parts, part + 1);
          for (long i = Parallel.boundary(count, parts, part); i < end; i++) {
            long slot = part * bound + keys.get(i);
            long position = next.get(slot);
            next.set(slot, position + 1);
            order.set(position, i);
          }
        });
    next.array().release();
    return order;
  }
}
