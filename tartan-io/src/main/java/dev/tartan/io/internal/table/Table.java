package dev.tartan.io.internal.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Warnings;
import dev.tartan.io.internal.BadFile;
import dev.tartan.io.internal.FileJob;
import dev.tartan.io.internal.Format;
import dev.tartan.io.internal.Option;
import dev.tartan.io.internal.text.Batch;
import dev.tartan.io.internal.text.Body;
import dev.tartan.io.internal.text.Numbers;
import dev.tartan.io.internal.text.TextFile;
import dev.tartan.io.internal.text.ValueType;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A table whose first lines have been understood, ready to have its rows parsed. */
final class Table {
  private static final Pattern TOTAL = Pattern.compile("(?i)((grand |sub)?totals?|sum):?");

  private final Body body;
  private final char delimiter;
  private final boolean isFortranLike;
  private final int width;
  private final ColumnChoice choice;
  private final int[] columns;
  private final Cells spelling;

  /** Columns that the first rows left blank, and all rows have to. */
  private final int[] margins;

  /** Parses one chosen cell, which is spelled as programs spell numbers, or empty if missing. */
  interface CellParser {
    void parse(int place, String number, Batch into);
  }

  Table(FileJob job, TextFile file, Sample sample) {
    Outline outline = new Outline(sample, job);
    delimiter = sample.delimiter();
    isFortranLike = delimiter == Rows.SPACES && job.format() == Format.SPACED;
    width = outline.width();
    choice = new ColumnChoice(outline);
    Optional<List<String>> named = job.settings().get(Option.COLUMNS);
    columns = named.map(choice::named).orElseGet(choice::all);
    margins =
        IntStream.range(0, named.isPresent() ? 0 : width)
            .filter(column -> column < columns[0] || column > columns[columns.length - 1])
            .toArray();
    spelling =
        job.settings()
            .get(Option.DECIMAL_MARK)
            .map(mark -> mark == ',' ? Cells.COMMA : Cells.POINT)
            .orElseGet(() -> Cells.infer(outline.data(), columns, delimiter == ';'));
    sample.topComments().forEach(comment -> doubtComment(job, comment));
    long start =
        outline.data().isEmpty() ? sample.end() : sample.positionOf(outline.data().getFirst());
    // Only a cell that is not read can have a line break in it.
    body = new Body(file, start, named.isPresent() ? delimiter : '\0');
  }

  int columnCount() {
    return columns.length;
  }

  /** Parses the first {@code count} chosen cells of every row. Collective. */
  Body.Parsed parse(
      FileJob job, List<DType> types, int count, CellParser parser, Consumer<Batch> afterRow) {
    return body.parse(
        job,
        types,
        (block, into) ->
            Rows.forEach(
                new String(block.bytes(), 0, block.length(), UTF_8),
                delimiter,
                row -> {
                  if (row.isComment()) {
                    doubtComment(job, row);
                    return;
                  }
                  if (row.isBlank() && (width > 1 || row.width() > 1)) {
                    doubtBlank(job, row);
                    return;
                  }
                  requireWidth(row);
                  if (columns[0] > 0 && TOTAL.matcher(row.cell(0)).matches()) {
                    Warnings.once(
                        job.location()
                            + ": the row "
                            + BadFile.quote(row.cell(0))
                            + " is read as data");
                  }
                  for (int place = 0; place < count; place++) {
                    doubtExponent(job, row.cell(columns[place]));
                    parseCell(row, place, parser, into);
                  }
                  afterRow.accept(into);
                  into.endRecord();
                }));
  }

  /** A label such as #7 or #ff0000 makes a row of data look like a comment. */
  private void doubtComment(FileJob job, Row comment) {
    if (comment.width() == width
        && looksLikeData(IntStream.of(columns).mapToObj(comment::cell).toList())) {
      Warnings.once(
          job.location() + ": rows that start with # or % are skipped, though some look like data");
    }
  }

  private static boolean looksLikeData(List<String> cells) {
    return cells.stream().anyMatch(Cells::isNumber)
        && cells.stream().allMatch(cell -> !Cells.isText(cell) || Cells.resemblesValue(cell));
  }

  /** Spreadsheets pad with such rows, but pandas writes a row of NaNs so. */
  private void doubtBlank(FileJob job, Row blank) {
    if (blank.width() == width) {
      Warnings.once(
          job.location() + ": rows of only empty cells are skipped; write NA to keep them");
    }
  }

  /** Outside Fortran's columns, 1.5-200 may well be a range. */
  private void doubtExponent(FileJob job, String cell) {
    if (!isFortranLike && Numbers.lacksExponentLetter(cell)) {
      Warnings.once(
          job.location() + ": cells such as 1.5-200 are read as Fortran means them, 1.5e-200");
    }
  }

  private void parseCell(Row row, int place, CellParser parser, Batch into) {
    String cell = row.cell(columns[place]);
    String number = Cells.isMissing(cell) ? "" : spelling.plain(cell);
    try {
      if (delimiter == ';' && spelling == Cells.PLAIN) {
        Cells.refuseGroupingPoint(cell);
      }
      parser.parse(place, number == null ? "?" : number, into);
    } catch (BadFile bad) {
      throw new BadFile(
          row.line(), choice.describe(columns[place]) + ": " + explain(cell, number, bad));
    }
  }

  private static String explain(String cell, @Nullable String number, BadFile bad) {
    if (number != null && (number.isEmpty() || Numbers.isReal(number))) {
      return bad.reason();
    }
    if (ValueType.isComplex(cell)) {
      return BadFile.quote(cell) + " is complex; choose a complex type with " + Option.DTYPE;
    }
    return Cells.isNumber(cell)
        ? BadFile.quote(cell)
            + " has another decimal mark than the table seems to use; see "
            + Option.DECIMAL_MARK
        : BadFile.quote(cell) + " is not a number";
  }

  private void requireWidth(Row row) {
    int filled = row.width();
    while (filled > width && row.cell(filled - 1).isEmpty()) {
      filled--;
    }
    int needed = margins.length > 0 ? columns[columns.length - 1] + 1 : width;
    if (filled > width || filled < needed) {
      throw new BadFile(
          row.line(),
          "the row %s has %d cells where others have %d"
              .formatted(
                  BadFile.quote(String.join(String.valueOf(delimiter), row.cells())),
                  filled,
                  width));
    }
    for (int margin : margins) {
      if (margin < filled && !row.cell(margin).isEmpty()) {
        throw new BadFile(
            row.line(),
            "column %d is empty in the first rows, but not here; choose the columns with %s"
                .formatted(margin, Option.COLUMNS));
      }
    }
  }
}
