package dev.tartan.io.internal.parquet;

import dev.tartan.array.internal.MemoryScope;
import dev.tartan.array.internal.Progress;
import dev.tartan.array.internal.Strided;
import dev.tartan.io.internal.BadFile;
import dev.tartan.io.internal.Option;
import dev.tartan.io.internal.binary.ElementType;
import java.lang.foreign.MemorySegment;
import java.util.Optional;

/**
 * The cells of one column that a rank holds. What lies outside them is dropped.
 *
 * @param rows the rank's rows, as wide as the column
 * @param firstCell the number of their first cell in the whole column
 */
record CellSink(Strided rows, long firstCell, Progress progress) {
  /** Returns the bytes of some cells, if all are held here, in one piece and of that very type. */
  Optional<MemorySegment> placeOf(long first, ElementType type, long count) {
    boolean isHeld = first >= firstCell && first + count <= firstCell + rows.size();
    return isHeld && rows.isContiguous() && type.isVerbatim(rows.dtype())
        ? Optional.of(
            rows.segment().asSlice((first - firstCell) * type.size(), count * type.size()))
        : Optional.empty();
  }

  void put(long first, ElementType type, MemorySegment values) {
    long from = Math.max(0, firstCell - first);
    long to = Math.min(values.byteSize() / type.size(), firstCell + rows.size() - first);
    if (from >= to) {
      return;
    }
    MemorySegment own = values.asSlice(from * type.size(), (to - from) * type.size());
    Optional<MemorySegment> place = placeOf(first + from, type, to - from);
    if (place.isPresent()) {
      if (!own.isNative() || own.address() != place.get().address()) {
        place.get().copyFrom(own);
      }
      progress.advance(to - from);
    } else {
      store(first + from, type.decoded(own, rows.dtype()));
    }
  }

  /** Puts a value for each level that is the field's highest, and returns the values left over. */
  MemorySegment putWithNulls(long first, Field field, byte[] definitions, MemorySegment values) {
    ElementType type = field.decodedType();
    int count = 0;
    for (byte definition : definitions) {
      count += definition == field.present() ? 1 : 0;
    }
    MemorySegment own = values.asSlice(0, (long) count * type.size());
    try (MemoryScope _ = MemoryScope.open()) {
      if (count == definitions.length) {
        put(first, type, own);
      } else {
        Strided cells = nulls(first, definitions, field.present());
        spread(
            type.decoded(own, rows.dtype()).segment(),
            definitions,
            field.present(),
            cells.segment());
        store(first, cells);
      }
    }
    return values.asSlice(own.byteSize());
  }

  void putNulls(long first, long count) {
    if (first + count > firstCell && first < firstCell + rows.size()) {
      requireNaN(first);
      try (MemoryScope _ = MemoryScope.open()) {
        store(first, Strided.scalar(rows.dtype(), Double.NaN).broadcastTo(count));
      }
    }
  }

  private Strided nulls(long first, byte[] definitions, int present) {
    for (int i = 0; i < definitions.length && !rows.dtype().realType().isFloating(); i++) {
      if (definitions[i] != present) {
        requireNaN(first + i);
      }
    }
    Strided cells = Strided.empty(rows.dtype(), definitions.length);
    cells.fill(Double.NaN);
    return cells;
  }

  private void spread(MemorySegment values, byte[] definitions, int present, MemorySegment cells) {
    long size = rows.dtype().byteSize();
    for (int from = 0, to, done = 0; from < definitions.length; done += to - from, from = to + 1) {
      to = from;
      while (to < definitions.length && definitions[to] == present) {
        to++;
      }
      MemorySegment.copy(values, done * size, cells, from * size, (to - from) * size);
    }
  }

  private void requireNaN(long cell) {
    if (!rows.dtype().realType().isFloating()) {
      throw new BadFile(
          "row %d has a null, and %s has no NaN; choose a floating type with %s"
              .formatted(cell / rows.extent(1), rows.dtype().numpyName(), Option.DTYPE));
    }
  }

  /** Copies the end of one row, then whole rows, then the start of another. */
  private void store(long first, Strided cells) {
    long width = rows.extent(1);
    long end = Math.min(rows.size(), first + cells.size() - firstCell);
    for (long at = Math.max(0, first - firstCell), length; at < end; at += length) {
      long whole = at % width == 0 ? (end - at) / width : 0;
      length = whole > 0 ? whole * width : Math.min(end - at, width - at % width);
      Strided target =
          whole > 0
              ? rows.slice(0, at / width, at / width + whole)
              : rows.select(0, at / width).slice(0, at % width, at % width + length);
      long from = at + firstCell - first;
      target.copyFrom(cells.slice(0, from, from + length).reshape(target.shape()));
      progress.advance(length);
    }
  }
}
