package dev.tartan.io.internal.table;

import dev.tartan.io.internal.BadFile;
import dev.tartan.io.internal.Option;
import dev.tartan.io.internal.text.Numbers;
import dev.tartan.io.internal.text.ValueType;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** How the cells of a table spell numbers: its decimal mark, and whether thousands are grouped. */
enum Cells {
  /** Nothing showed the mark, so a comma is an error. */
  PLAIN,
  POINT,
  COMMA;

  private static final Set<String> MISSING = Set.of("", "na", "n/a", "#n/a", "null", "none");
  private static final Map<String, String> TRUTH = Map.of("true", "1", "false", "0");
  private static final Pattern WITH_POINT = grouped(",", "\\.");
  private static final Pattern WITH_COMMA = grouped("\\.", ",");
  private static final Pattern VALUE_LIKE =
      Pattern.compile(
          "(?i)[^\\p{L}\\d]{0,4}+\\d|\\p{Nd}|(?:usd|eur|gbp|chf|ca?\\.|about|approx\\.?|over|under|above|below) ?\\d|[-*?.\u2013\u2014#]++$|#\\p{L}++[!?/]|[-+]?nan\\(|(?:n\\.?[ad]\\.?|missing|err(?:or)?)$");
  private static final char MINUS_SIGN = '\u2212';

  private static Pattern grouped(String separator, String mark) {
    String groups = "[1-9]\\d{0,2}(?:[" + separator + " '\u2019\u202f]\\d{3})++";
    return Pattern.compile(
        "[+-]?(?:" + groups + "|\\d*+)(?:" + mark + "\\d*+)?(?:[eE][+-]?\\d++)?");
  }

  static boolean isMissing(String cell) {
    return cell.length() <= 4 && MISSING.contains(cell.toLowerCase(Locale.ROOT));
  }

  /** Whether the cell is a number under either decimal mark. */
  static boolean isNumber(String cell) {
    // A header may have millions of names, so the plainest cells are told without any pattern.
    if (!cell.isEmpty()
        && Character.isLetter(cell.charAt(0))
        && "nNiItTfF".indexOf(cell.charAt(0)) < 0) {
      return false;
    }
    return isDigits(cell) || POINT.reads(cell) || COMMA.reads(cell) || ValueType.isComplex(cell);
  }

  private static boolean isDigits(String cell) {
    for (int i = 0; i < cell.length(); i++) {
      if (cell.charAt(i) < '0' || cell.charAt(i) > '9') {
        return false;
      }
    }
    return !cell.isEmpty();
  }

  /** Whether text may be a value all the same: a number with a unit or a bound, or a gap's mark. */
  static boolean resemblesValue(String cell) {
    return VALUE_LIKE.matcher(cell).lookingAt();
  }

  static boolean isText(String cell) {
    return !isMissing(cell) && !isNumber(cell);
  }

  /**
   * Finds the decimal mark from the first cell that only one mark can explain.
   *
   * @param pointsMayGroup whether the table looks like one from where 1.234 is over a thousand
   */
  static Cells infer(List<Row> rows, int[] columns, boolean pointsMayGroup) {
    BadFile doubt = null;
    for (Row row : rows) {
      for (int column : columns) {
        String cell = column < row.width() ? row.cell(column) : "";
        if (isDigits(cell)) {
          continue;
        }
        if (POINT.reads(cell) != COMMA.reads(cell)) {
          return POINT.reads(cell) ? POINT : COMMA;
        }
        boolean hasMark = cell.contains(",") || (pointsMayGroup && cell.contains("."));
        if (doubt == null && hasMark && POINT.reads(cell)) {
          doubt = new BadFile(row.line(), ambiguity(cell));
        }
      }
    }
    if (doubt != null) {
      throw doubt;
    }
    return PLAIN;
  }

  /** Refuses 1.234 below first rows that did not show the mark. */
  static void refuseGroupingPoint(String cell) {
    if (cell.contains(".") && POINT.reads(cell) && COMMA.reads(cell)) {
      throw new BadFile(ambiguity(cell));
    }
  }

  private static String ambiguity(String cell) {
    return "%s may have a decimal mark or a thousands separator; say which mark the table uses with %s"
        .formatted(BadFile.quote(cell), Option.DECIMAL_MARK);
  }

  /** Returns the cell as programs spell numbers, or null if this convention does not allow it. */
  @Nullable String plain(String cell) {
    if (isAlreadyPlain(cell)) {
      return cell;
    }
    String signed = cell.replace(MINUS_SIGN, '-');
    if (this == COMMA && WITH_COMMA.matcher(signed).matches()) {
      return signed.replaceAll("[^-+,\\deE]", "").replace(',', '.');
    }
    if (WITH_POINT.matcher(signed).matches() && (this == POINT || !signed.contains(","))) {
      return this == COMMA ? null : signed.replaceAll("[^-+.\\deE]", "");
    }
    return TRUTH.getOrDefault(signed.toLowerCase(Locale.ROOT), signed);
  }

  private boolean isAlreadyPlain(String cell) {
    for (int i = 0; i < cell.length(); i++) {
      char character = cell.charAt(i);
      boolean isDigit = character >= '0' && character <= '9';
      if (!isDigit && character != '-' && (character != '.' || this == COMMA)) {
        return false;
      }
    }
    return true;
  }

  private boolean reads(String cell) {
    String plain = plain(cell);
    return plain != null && Numbers.isReal(plain);
  }
}
