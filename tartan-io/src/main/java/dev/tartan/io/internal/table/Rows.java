package dev.tartan.io.internal.table;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.CsvRecordHandler;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import dev.tartan.io.internal.BadFile;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Splits text into rows. The delimiter {@link #SPACES} stands for any run of spaces and tabs. */
final class Rows {
  static final char SPACES = ' ';

  private static final int MOST_CELLS = 1 << 25;

  /** How pandas and Python's csv module tell one column's empty cell from an empty line. */
  private static final List<String> EMPTY_CELL = List.of("");

  private Rows() {}

  /**
   * Passes on every row and comment. Of blank rows, only a lone "" and those with delimiters are.
   */
  static void forEach(String text, char delimiter, Consumer<Row> action) {
    split(text, delimiter, false, action);
  }

  /** Splits the start of a table, which may end inside a quoted cell. Drops rows of empty cells. */
  static List<Row> ofSample(String text, char delimiter) {
    List<Row> rows = new ArrayList<>();
    split(text, delimiter, true, rows::add);
    return rows;
  }

  // Without the deprecated leniency, a space after a closing quote would be an error.
  @SuppressWarnings("removal")
  private static void split(String text, char delimiter, boolean mayBeCut, Consumer<Row> action) {
    CsvRecordHandler handler =
        CsvRecordHandler.of(
            limits ->
                limits
                    .maxFields(MOST_CELLS)
                    .maxFieldSize(Integer.MAX_VALUE)
                    .maxRecordSize(Integer.MAX_VALUE));
    long lastLine = 0;
    try {
      for (CsvRecord record :
          CsvReader.builder()
              .fieldSeparator(delimiter)
              .maxBufferSize(Integer.MAX_VALUE)
              .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
              .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
              .allowExtraCharsAfterClosingQuote(true)
              .allowUnclosedQuote(mayBeCut)
              .build(handler, delimiter == SPACES ? text.replace('\t', SPACES) : text)) {
        lastLine = record.getStartingLineNumber();
        Row row = new Row(lastLine, cleaned(record.getFields(), delimiter));
        if (!row.isBlank() || (!mayBeCut && row.width() > 1)) {
          action.accept(row);
        } else if (record.getFields().equals(EMPTY_CELL)) {
          action.accept(new Row(lastLine, EMPTY_CELL));
        }
      }
    } catch (CsvParseException _) {
      throw new BadFile(
          lastLine + 1,
          text.contains("\"")
              ? "a quote that opens here is never closed"
              : "the row has over " + MOST_CELLS + " cells");
    }
  }

  private static List<String> cleaned(List<String> fields, char delimiter) {
    List<String> cells = new ArrayList<>(fields.size());
    for (String field : fields) {
      if (delimiter != SPACES || !field.isEmpty()) {
        cells.add(needsCleaning(field) ? cleaned(field) : field);
      }
    }
    return cells;
  }

  /** Most cells start and end in a digit or a sign. */
  private static boolean needsCleaning(String field) {
    return field.isEmpty()
        || isSpecial(field.charAt(0))
        || isSpecial(field.charAt(field.length() - 1))
        || field.indexOf('\u00a0') >= 0;
  }

  private static boolean isSpecial(char character) {
    return character <= '"' || character > '~';
  }

  private static String cleaned(String field) {
    String cell = field.replace('\u00a0', ' ').strip();
    // A quote that follows a space is left to us.
    boolean quoted = cell.length() > 1 && cell.startsWith("\"") && cell.endsWith("\"");
    return quoted ? cell.substring(1, cell.length() - 1) : cell;
  }
}
