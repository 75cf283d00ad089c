package dev.tartan.io.internal.text;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.Strides;
import java.lang.foreign.MemorySegment;

/** An array that grows as batches arrive. A complex element takes two words. Not thread-safe. */
final class Column {
  private static final double MARGIN = 1.03;
  private static final double MOST_WASTE = 1.25;

  private final DType dtype;
  private final DType part;
  private Strided parts;
  private long count;
  private boolean regrown;

  Column(DType dtype) {
    this.dtype = dtype;
    part = dtype.realType();
    parts = Strided.empty(part, 0);
  }

  /** Appends words; {@code outlook} is by what factor the column is expected to grow after them. */
  void append(long[] words, int added, double outlook) {
    if (count + added > parts.size()) {
      double wanted = Math.max((double) (count + added) * outlook * MARGIN, (double) count * 1.1);
      regrown = count > 0;
      resize(Math.max(count + added, (long) wanted));
    }
    long size = part.byteSize();
    MemorySegment room = parts.segment().asSlice(count * size, added * size);
    switch (part.byteSize()) {
      case Long.BYTES -> MemorySegment.copy(words, 0, room, JAVA_LONG, 0, added);
      case Integer.BYTES -> storeInts(words, added, room);
      default -> storeNarrow(words, added, room);
    }
    count += added;
  }

  /** Returns the elements, in memory that belongs to the calling thread's scope. */
  Strided finish() {
    if (regrown || (double) parts.size() > (double) count * MOST_WASTE) {
      resize(count);
    }
    return parts.view(dtype, Strides.rowMajor(dtype.isComplex() ? count / 2 : count));
  }

  private static void storeInts(long[] words, int added, MemorySegment room) {
    for (int i = 0; i < added; i++) {
      room.setAtIndex(JAVA_INT, i, (int) words[i]);
    }
  }

  private void storeNarrow(long[] words, int added, MemorySegment room) {
    for (int i = 0; i < added; i++) {
      if (part == DType.INT16) {
        room.setAtIndex(JAVA_SHORT, i, (short) words[i]);
      } else {
        room.set(JAVA_BYTE, i, (byte) words[i]);
      }
    }
  }

  private void resize(long capacity) {
    Strided resized = Strided.empty(part, capacity);
    resized.slice(0, 0, count).copyFrom(parts.slice(0, 0, count));
    parts.release();
    parts = resized;
  }
}
