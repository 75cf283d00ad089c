package dev.tartan.array.internal.sparse;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.index.Keyed;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Sorts tuples into row-major order, stably. Coordinates are packed into as few 63-bit keys as hold
 * them, and the keys are sorted from the least significant to the most.
 */
final class TupleSort {
  /** Tuples in order, and where each came from; null if none moved. */
  record Sorted(Tuples tuples, @Nullable Indices order) {}

  /** Tuples with one value each. */
  record Valued(Tuples tuples, Strided values) {}

  /** From here on, fetching each value from where its tuple was misses the cache. */
  private static final long FEWEST_CARRIED = 1 << 18;

  private final Tuples tuples;
  private final int[] bits;

  private TupleSort(Tuples tuples) {
    this.tuples = tuples;
    this.bits = new int[tuples.ndim()];
    for (int axis = 0; axis < bits.length; axis++) {
      bits[axis] = Long.SIZE - Long.numberOfLeadingZeros(tuples.extent(axis) - 1);
    }
  }

  static Sorted sort(Tuples tuples) {
    // The sort is stable, so trailing axes that are in order need no part in it.
    int leading = 0;
    while (!isSorted(tuples.select(AxisLists.range(leading, tuples.ndim())))) {
      leading++;
    }
    if (leading == 0) {
      return new Sorted(tuples, null);
    }
    Tuples keys = tuples.select(AxisLists.range(0, leading));
    if (keys.capacity() > tuples.count()) {
      return new TupleSort(tuples).sort(leading);
    }
    Indices order = CountingSort.order(keys.linear(), keys.capacity());
    return new Sorted(tuples.take(order), order);
  }

  /** Sorts long lists with their values in tow, where one key holds a tuple; others stay. */
  static Valued presorted(Tuples tuples, Strided values) {
    int bytes = values.dtype().byteSize();
    TupleSort sort = new TupleSort(tuples);
    if (tuples.count() < FEWEST_CARRIED
        || (bytes != Long.BYTES && bytes != Integer.BYTES)
        || sort.keyStart(tuples.ndim()) > 0
        || isSorted(tuples)) {
      return new Valued(tuples, values);
    }
    DType word = bytes == Long.BYTES ? DType.INT64 : DType.INT32;
    Strided tags = values.view(word, values.layout()).astype(DType.INT64);
    Indices keys = Indices.empty(tuples.count(), Long.MAX_VALUE);
    sort.pack(0, tuples.ndim(), null, keys);
    new Keyed(keys.array(), tags).sort();
    Indices[] axes = new Indices[tuples.ndim()];
    for (int axis = axes.length - 1, shift = 0; axis >= 0; shift += sort.bits[axis--]) {
      axes[axis] = sort.unpack(keys, shift, axis);
    }
    keys.array().release();
    Strided words = tags.as(word);
    return new Valued(
        new Tuples(tuples.shape(), List.of(axes), tuples.count()),
        words.view(values.dtype(), words.layout()));
  }

  /** Whether the tuples are in order, and none repeats. */
  static boolean isStrictlySorted(Tuples tuples) {
    return neverAbove(tuples, -1);
  }

  private static boolean isSorted(Tuples tuples) {
    return tuples.ndim() == 0 || neverAbove(tuples, 0);
  }

  /** Whether no tuple compares with the next as more than {@code limit}. */
  private static boolean neverAbove(Tuples tuples, int limit) {
    long disorderedChunks =
        Chunks.even(tuples.count())
            .sum(
                (from, to) -> {
                  for (long i = Math.max(from, 1); i < to; i++) {
                    if (tuples.compare(i - 1, tuples, i) > limit) {
                      return 1;
                    }
                  }
                  return 0;
                });
    return disorderedChunks == 0;
  }

  private Sorted sort(int leading) {
    long count = tuples.count();
    Indices keys = Indices.empty(count, Long.MAX_VALUE);
    Indices order = Indices.compute(count, Long.MAX_VALUE, i -> i);
    int end = leading;
    for (int start = keyStart(end); ; end = start, start = keyStart(end)) {
      pack(start, end, end == leading ? null : order, keys);
      new Keyed(keys.array(), order.array()).sort();
      if (start == 0) {
        break;
      }
    }
    Indices[] axes = new Indices[bits.length];
    int shift = 0;
    for (int axis = bits.length - 1; axis >= 0; axis--) {
      axes[axis] = axis < end ? unpack(keys, shift, axis) : tuples.axis(axis).take(order);
      shift += axis < end ? bits[axis] : 0;
    }
    keys.array().release();
    Indices narrowOrder = Indices.of(order.array().as(Indices.typeFor(count)));
    return new Sorted(new Tuples(tuples.shape(), List.of(axes), count), narrowOrder);
  }

  /** The first of as many axes before {@code end} as fit one key. */
  private int keyStart(int end) {
    int start = end;
    for (int used = 0; start > 0 && used + bits[start - 1] < Long.SIZE; ) {
      used += bits[--start];
    }
    return start;
  }

  /** Packs some axes in the order found so far, if any. */
  private void pack(int start, int end, @Nullable Indices order, Indices keys) {
    Indices[] axes = tuples.axes().toArray(Indices[]::new);
    Chunks.each(
        tuples.count(),
        (from, to) -> {
          for (long i = from; i < to; i++) {
            long position = order == null ? i : order.get(i);
            long key = 0;
            for (int axis = start; axis < end; axis++) {
              key = (key << bits[axis]) | axes[axis].get(position);
            }
            keys.set(i, key);
          }
        });
  }

  private Indices unpack(Indices keys, int shift, int axis) {
    long mask = (1L << bits[axis]) - 1;
    Indices coordinates = Indices.empty(keys.size(), tuples.extent(axis));
    Chunks.each(
        keys.size(),
        (from, to) -> {
          for (long i = from; i < to; i++) {
            coordinates.set(i, (keys.get(i) >>> shift) & mask);
          }
        });
    return coordinates;
  }
}
