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
  private static final Pattern SPREADSHEET_ERROR =
      Pattern.compile("#(N/A|DIV/0!|VALUE!|REF!|NAME\\?|NUM!|NULL!)");

  int width() {
    return cells.size();
  }

  String cell(int column) {
    return cells.get(column);
  }

  boolean isBlankOrComment() {
    return startsComment(cells.isEmpty() ? "" : cells.getFirst())
        || cells.stream().allMatch(String::isEmpty);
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
