package dev.tartan.io.internal.table;

import dev.tartan.io.internal.text.Cursor;
import java.util.List;
import java.util.regex.Pattern;

/**
 * The cells of one row, without quotes or the spaces around them.
 *
 * @param line where it starts in the text that was split, counted from 1
 */
record Row(long line, List<String> cells) {
  /** Spreadsheets translate these, as in #WERT! or #N/D. */
  private static final Pattern SPREADSHEET_ERROR =
      Pattern.compile("#(N/[ABD]\\b|NV\\b|[\u00a1\u00bf]?\\p{Lu}[\\p{Lu}/0]++[!?](?! \\p{L}))");

  int width() {
    return cells.size();
  }

  String cell(int column) {
    return cells.get(column);
  }

  boolean isBlank() {
    for (String cell : cells) {
      if (!cell.isEmpty()) {
        return false;
      }
    }
    return true;
  }

  boolean isComment() {
    return !cells.isEmpty() && startsComment(cells.getFirst());
  }

  static boolean startsComment(String text) {
    return !text.isEmpty()
        && Cursor.startsComment(text.charAt(0))
        && !SPREADSHEET_ERROR.matcher(text).lookingAt();
  }

  long numbers() {
    return cells.stream().filter(Cells::isNumber).count();
  }
}
