package dev.tartan.io.internal.parquet;

import dev.tartan.array.internal.MemoryScope;
import dev.tartan.io.internal.BadFile;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * Some consecutive pages of a column, which one thread decodes into the rows that a rank holds.
 * Cells are counted row by row over the column's own width, from the first row of the table.
 */
final class PageRun {
  private final Pages pages;
  private final Field field;
  private final List<Pages.Page> run;
  private final RowPattern pattern;
  private final long endCell;
  private final boolean isLast;
  private long cell;

  /**
   * Notes pages to decode.
   *
   * @param endCell the cell at which their row group ends
   */
  PageRun(Pages pages, List<Pages.Page> run, RowPattern pattern, long firstCell, long endCell) {
    this.pages = pages;
    field = pages.field();
    this.run = run;
    this.pattern = pattern;
    cell = firstCell;
    this.endCell = endCell;
    isLast = run.getLast().equals(pages.data().getLast());
  }

  Field field() {
    return field;
  }

  void decode(CellSink sink) throws IOException {
    try (PageReader reader = new PageReader(pages)) {
      for (Pages.Page page : run) {
        try (MemoryScope _ = MemoryScope.open()) {
          decode(reader, reader.read(page), sink);
        }
      }
    }
    if (cell > endCell || (isLast && cell < endCell)) {
      throw ragged(Math.min(cell, endCell - 1));
    }
  }

  private void decode(PageReader reader, PageReader.Content page, CellSink sink)
      throws IOException {
    int count = page.entries();
    Hybrid levels = Hybrid.ofLevels(page.definitions(), field.present());
    byte[] repetitions =
        field.isList()
            ? Hybrid.ofLevels(page.repetitions(), field.listLevels().size()).bytes(count)
            : new byte[0];
    if (field.present() == 0 || levels.repeats(field.present(), count)) {
      requirePattern(repetitions, 0, count);
      sink.put(
          cell,
          field.decodedType(),
          reader.values(page, count, sink.placeOf(cell, field.decodedType(), count)));
      cell += count;
      return;
    }
    byte[] definitions = levels.bytes(count);
    int present = 0;
    for (byte definition : definitions) {
      Pages.require(definition <= field.present());
      present += definition == field.present() ? 1 : 0;
    }
    withNulls(repetitions, definitions, reader.values(page, present, Optional.empty()), sink);
  }

  /**
   * Takes the entries in stretches of cells, between which lie the lists that are null or empty.
   */
  private void withNulls(
      byte[] repetitions, byte[] definitions, MemorySegment values, CellSink sink) {
    int cellLevel = field.isList() ? field.listLevels().getLast() : 0;
    MemorySegment rest = values;
    for (int from = 0, to; from < definitions.length; from = to + 1) {
      to = from;
      while (to < definitions.length && definitions[to] >= cellLevel) {
        to++;
      }
      requirePattern(repetitions, from, to);
      rest = sink.putWithNulls(cell, field, Arrays.copyOfRange(definitions, from, to), rest);
      cell += to - from;
      if (to < definitions.length && pattern.width() > 0) {
        if (repetitions[to] != 0
            || cell % pattern.width() != 0
            || definitions[to] >= field.listLevels().getFirst() - 1) {
          throw ragged(cell - (cell % pattern.width() == 0 && repetitions[to] != 0 ? 1 : 0));
        }
        sink.putNulls(cell, pattern.width());
        cell += pattern.width();
      }
    }
  }

  private void requirePattern(byte[] repetitions, int from, int to) {
    if (field.isList() && from < to) {
      int width = Math.max(1, pattern.width());
      long matched = pattern.matching(repetitions, from, to, (int) (cell % width));
      if (matched < to - from) {
        throw ragged(Math.max(0, cell + matched - 1));
      }
    }
  }

  private BadFile ragged(long at) {
    String where =
        pattern.width() == 0 ? "a later row" : "row " + at / pattern.width() + ", counted from 0,";
    return new BadFile(
        "its lists differ in length: the first has %d numbers, and %s does not"
            .formatted(pattern.width(), where));
  }
}
