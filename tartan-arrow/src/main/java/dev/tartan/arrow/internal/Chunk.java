package dev.tartan.arrow.internal;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.tartan.array.DType;
import dev.tartan.array.NdArray;
import dev.tartan.array.internal.MemoryScope;
import dev.tartan.array.internal.Strided;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Consecutive rows of a column, in Arrow's buffers. The caller keeps those alive.
 *
 * @param levels one for each nested list, and last one for the numbers
 */
record Chunk(ColumnType type, long rows, List<Level> levels, MemorySegment values) {
  private static final long CONVERTED_AT_ONCE = 1 << 16;

  /**
   * The slots at one depth of nesting.
   *
   * @param validity a bit for each slot, or empty if none is null
   * @param first the index of the first slot that belongs to the chunk
   */
  record Level(MemorySegment validity, long first) {
    long nextNull(long from, long count) {
      return validity.byteSize() == 0
          ? count
          : Bits.nextClear(validity, first + from, first + count) - first;
    }
  }

  /**
   * Returns a read-only view that lasts as long as the arena, or else a copy.
   *
   * @param release frees the buffers; it runs once, as soon as they are not needed
   */
  NdArray toArray(@Nullable DType wanted, Arena arena, Runnable release) {
    DType dtype = wanted == null ? type.element().dtype : wanted;
    boolean lent = false;
    try {
      // Refuses a confined or closed arena whatever the data is.
      NdArray _ = NdArray.wrap(MemorySegment.NULL.reinterpret(arena, null), DType.UINT8);
      if (dtype == type.element().dtype && isViewable() && !hasNulls()) {
        MemorySegment shared = sharedBytes().reinterpret(arena, _ -> release.run());
        lent = true;
        return type.shaped(Strided.of(NdArray.wrap(shared.asReadOnly(), dtype)), rows);
      }
      Strided copy = Strided.empty(dtype, rows, type.rowSize());
      copyTo(copy, 0);
      return type.shaped(copy, rows).asReadOnly();
    } finally {
      if (!lent) {
        release.run();
      }
    }
  }

  /** Fills a matrix that has a row for each row. Messages count rows from {@code firstRow}. */
  void copyTo(Strided target, long firstRow) {
    long size = type.rowSize();
    if (target.size() == 0) {
      return;
    }
    if (isViewable()) {
      target.copyFrom(NdArray.wrap(sharedBytes(), type.element().dtype, rows, size));
    } else {
      long step = Math.ceilDiv(CONVERTED_AT_ONCE, size);
      for (long row = 0; row < rows; row += step) {
        convertTo(target.slice(0, row, row + step), row * size);
      }
    }
    for (int depth = 0; depth < levels.size(); depth++) {
      markNulls(target, depth, firstRow);
    }
  }

  private void convertTo(Strided target, long start) {
    try (MemoryScope _ = MemoryScope.open()) {
      Strided piece = Strided.emptyLike(target, type.element().dtype);
      type.element().convert(values, levels.getLast().first + start, piece.segment());
      if (type.element() == Element.UINT64) {
        requireSigned(piece.segment(), start);
      }
      target.copyFrom(piece);
    }
  }

  private void requireSigned(MemorySegment numbers, long start) {
    for (long i = 0; i < numbers.byteSize() / Long.BYTES; i++) {
      long number = numbers.getAtIndex(JAVA_LONG, i);
      if (number < 0 && !isNull(start + i)) {
        throw new Unconvertible(
            type + " holds " + Long.toUnsignedString(number) + ", which is too large for INT64");
      }
    }
  }

  private boolean isNull(long index) {
    for (int depth = 0; depth < levels.size(); depth++) {
      long slot = index / (type.rowSize() / type.slotsPerRow(depth));
      if (levels.get(depth).nextNull(slot, slot + 1) == slot) {
        return true;
      }
    }
    return false;
  }

  private void markNulls(Strided target, int depth, long firstRow) {
    Level level = levels.get(depth);
    long perRow = type.slotsPerRow(depth);
    long span = type.rowSize() / perRow;
    long count = rows * perRow;
    for (long slot = level.nextNull(0, count);
        slot < count;
        slot = level.nextNull(slot + 1, count)) {
      if (!target.dtype().realType().isFloating()) {
        throw new Unconvertible(
            "%s has a null in row %d, which %s cannot hold; ask for FLOAT64 to get NaN"
                .formatted(type, firstRow + slot / perRow, target.dtype()));
      }
      for (long i = 0; i < span; i++) {
        target.setDouble(Double.NaN, slot / perRow, slot % perRow * span + i);
      }
    }
  }

  private boolean hasNulls() {
    for (int depth = 0; depth < levels.size(); depth++) {
      long count = rows * type.slotsPerRow(depth);
      if (levels.get(depth).nextNull(0, count) < count) {
        return true;
      }
    }
    return false;
  }

  private boolean isViewable() {
    return type.element().isShared()
        && rows * type.rowSize() > 0
        && values.address() % type.element().dtype.byteSize() == 0;
  }

  private MemorySegment sharedBytes() {
    Element element = type.element();
    return values.asSlice(
        element.bytesFor(levels.getLast().first), element.bytesFor(rows * type.rowSize()));
  }
}
