package dev.tartan.io.internal.table;

import static java.util.stream.Collectors.joining;

import dev.tartan.io.internal.BadFile;
import dev.tartan.io.internal.ColumnNames;
import dev.tartan.io.internal.Option;
import java.util.List;
import java.util.stream.IntStream;

/** Decides which of a table's columns are read. */
final class ColumnChoice {
  private static final int MOST_NAMED = 20;

  private final Outline outline;

  ColumnChoice(Outline outline) {
    this.outline = outline;
  }

  /** Returns the positions that names, numbers and ranges stand for. */
  int[] named(List<String> choices) {
    List<List<String>> headers = outline.headers().stream().map(Row::cells).toList();
    return choices.stream()
        .flatMapToInt(choice -> ColumnNames.positions(choice, headers, outline.width()))
        .toArray();
  }

  /** Returns all columns but the blank margins that spreadsheets and closing delimiters leave. */
  int[] all() {
    int from = 0;
    int to = outline.width();
    while (to > 1 && isBlank(to - 1)) {
      to--;
    }
    while (from < to - 1 && isBlank(from)) {
      from++;
    }
    int[] columns = IntStream.range(from, to).toArray();
    for (int column : columns) {
      if (outline.isText(column)) {
        throw choose(column, "holds text");
      }
    }
    if (columns.length > 1 && isRowCounter(from)) {
      throw choose(from, "has no name and counts the rows");
    }
    return columns;
  }

  /** Names a column in a message. */
  String describe(int column) {
    String name = name(column);
    return "column " + column + (name.isEmpty() ? "" : " (" + BadFile.quote(name) + ")");
  }

  private String name(int column) {
    return outline.headers().isEmpty() ? "" : outline.headers().getFirst().cell(column);
  }

  private boolean isBlank(int column) {
    return name(column).isEmpty()
        && outline.data().stream()
            .allMatch(row -> column >= row.width() || row.cell(column).isEmpty());
  }

  /** pandas and R put their index there. */
  private boolean isRowCounter(int column) {
    List<Row> data = outline.data();
    boolean aloneUnnamed =
        name(column).isEmpty() && (!name(column + 1).isEmpty() || outline.hasShortHeader());
    if (data.isEmpty() || !aloneUnnamed) {
      return false;
    }
    int first = data.getFirst().cells().indexOf("0") == column ? 0 : 1;
    return IntStream.range(0, data.size())
        .allMatch(i -> data.get(i).cells().indexOf(Integer.toString(first + i)) == column);
  }

  private BadFile choose(int column, String fault) {
    String numeric =
        IntStream.range(0, outline.width())
            .filter(other -> other != column && !outline.isText(other) && !isBlank(other))
            .limit(MOST_NAMED)
            .mapToObj(Integer::toString)
            .collect(joining(","));
    return new BadFile(
        outline.data().isEmpty() ? 0 : outline.data().getFirst().line(),
        "%s %s; choose the columns to read with %s, by name or from 0, such as %s"
            .formatted(describe(column), fault, Option.COLUMNS, numeric));
  }
}
