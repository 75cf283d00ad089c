package dev.tartan.internal.exec.tiled;

import dev.tartan.array.internal.Interruption;
import dev.tartan.array.internal.MemoryScope;
import dev.tartan.array.internal.Parallel;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.Strides;
import dev.tartan.array.internal.copy.IndexedCopy;
import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.array.internal.elementwise.Ufunc;
import dev.tartan.layout.internal.tiles.Mirror;
import dev.tartan.layout.internal.tiles.Positions;
import java.util.Arrays;
import java.util.function.IntConsumer;
import java.util.stream.LongStream;

/** Copies tiles and parts of them on one rank. */
public final class TileCopy {
  /** Fewer entries do not repay waking another thread. */
  private static final long ENTRIES_PER_THREAD = 1 << 15;

  private static final int CHUNKS_PER_THREAD = 8;

  private TileCopy() {}

  /** Returns a row-major view that starts some elements into a contiguous array. */
  public static Strided window(Strided flat, long offset, long... shape) {
    return flat.view(
        Strides.of(shape, Strides.rowMajor(shape).strides(), flat.layout().offset() + offset));
  }

  /**
   * Runs many small tasks, which touch so many entries in all, on as many threads as that repays.
   */
  static void inParallel(int count, long entries, IntConsumer task) {
    int threads = Parallel.parts(entries, ENTRIES_PER_THREAD);
    int chunks = threads == 1 ? 1 : Math.min(count, threads * CHUNKS_PER_THREAD);
    Parallel.tasks(
        chunks,
        chunk -> {
          long end = Parallel.boundary(count, chunks, chunk + 1);
          for (int i = (int) Parallel.boundary(count, chunks, chunk); i < end; i++) {
            Interruption.check();
            task.accept(i);
          }
        });
  }

  /** Copies between arrays of one shape, and changes the values as a mirror does. */
  static void copy(Strided source, Mirror mirror, Strided target) {
    boolean conjugates = mirror.conjugates() && source.dtype().isComplex();
    if (!mirror.negates() && !conjugates) {
      target.copyFrom(source);
      return;
    }
    if (conjugates) {
      Ufunc.applyInto(target, Op.CONJ, source);
    }
    if (mirror.negates()) {
      Ufunc.applyInto(target, Op.NEGATIVE, conjugates ? target : source);
    }
  }

  /** Copies from some places of each axis to as many others. The arrays have one type. */
  public static void copy(Strided source, Positions[] from, Strided target, Positions[] to) {
    copy(source, from, Mirror.identity(from.length), target, to);
  }

  static void copy(
      Strided source, Positions[] from, Mirror mirror, Strided target, Positions[] to) {
    if (areRanges(from) && areRanges(to)) {
      copy(box(source, from), mirror, box(target, to));
    } else if (mirror.isPlain()) {
      IndexedCopy.copy(source, listed(from), target, listed(to));
    } else {
      try (MemoryScope _ = MemoryScope.open()) {
        Strided part = Strided.empty(source.dtype(), counts(from));
        copy(source, from, part, all(part));
        copy(part, mirror, part);
        copy(part, all(part), target, to);
      }
    }
  }

  /** Returns the elements at some places of a vector. */
  static Strided take(Strided values, long[] places) {
    Strided taken = Strided.empty(values.dtype(), places.length);
    IndexedCopy.copy(values, new long[][] {places}, taken, ascending(places.length));
    return taken;
  }

  static long[][] ascending(int count) {
    return new long[][] {LongStream.range(0, count).toArray()};
  }

  public static Positions[] all(Strided array) {
    return Arrays.stream(array.shape())
        .mapToObj(n -> Positions.range(0, n))
        .toArray(Positions[]::new);
  }

  static long[] counts(Positions[] places) {
    long[] counts = new long[places.length];
    Arrays.setAll(counts, axis -> places[axis].count());
    return counts;
  }

  private static boolean areRanges(Positions[] places) {
    for (Positions each : places) {
      if (!each.isRange()) {
        return false;
      }
    }
    return true;
  }

  private static Strided box(Strided array, Positions[] ranges) {
    long offset = array.layout().offset();
    for (int axis = 0; axis < ranges.length; axis++) {
      offset += ranges[axis].first() * array.stride(axis);
    }
    return array.view(Strides.of(counts(ranges), array.layout().strides(), offset));
  }

  private static long[][] listed(Positions[] places) {
    return Arrays.stream(places).map(Positions::toArray).toArray(long[][]::new);
  }
}
