package dev.tartan.io.internal;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Finds the columns that a user names, in a table of any format. */
public final class ColumnNames {
  private static final Pattern RANGE = Pattern.compile("(\\d{1,9})(?:-(\\d{1,9}))?");
  private static final int MOST_NAMED = 20;

  private ColumnNames() {}

  /**
   * Returns the positions that a name, a number or a range stands for.
   *
   * @param headers the rows that may name the columns, the likeliest first
   */
  public static IntStream positions(String choice, List<List<String>> headers, int width) {
    for (List<String> header : headers) {
      UnaryOperator<String> spelling =
          header.contains(choice) ? name -> name : ColumnNames::loosely;
      List<String> names = header.stream().map(spelling).toList();
      int column = names.indexOf(spelling.apply(choice));
      if (column >= 0 && column != names.lastIndexOf(spelling.apply(choice))) {
        throw new BadFile("several columns are named '" + choice + "'; choose by position");
      }
      if (column >= 0) {
        return IntStream.of(column);
      }
    }
    Matcher range = RANGE.matcher(choice.strip());
    if (range.matches()) {
      int first = Integer.parseInt(range.group(1));
      int last = range.group(2) == null ? first : Integer.parseInt(range.group(2));
      if (first <= last && last < width) {
        return IntStream.rangeClosed(first, last);
      }
    }
    String names =
        headers.isEmpty()
            ? ""
            : headers.getFirst().stream()
                .limit(MOST_NAMED)
                .map(BadFile::quote)
                .collect(joining(", ", ", named ", width > MOST_NAMED ? ", ..." : ""));
    throw new BadFile(
        "it has no column '%s'; its columns are 0 to %d%s".formatted(choice, width - 1, names));
  }

  /** Makes "Bill Length" and "bill_length" alike. */
  private static String loosely(String name) {
    return name.toLowerCase(Locale.ROOT).replaceAll("[\\s_]", "");
  }
}
