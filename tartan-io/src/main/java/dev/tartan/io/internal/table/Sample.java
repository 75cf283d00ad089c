package dev.tartan.io.internal.table;

import static java.util.stream.Collectors.joining;

import dev.tartan.io.internal.Option;
import dev.tartan.io.internal.Settings;
import dev.tartan.io.internal.text.Head;
import dev.tartan.io.internal.text.Stamp;
import dev.tartan.io.internal.text.TextFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The first lines of a table, from which its delimiter, header and columns are worked out. */
final class Sample {
  private static final int MOST_LINES = 200;
  private static final int FEWEST_LINES = 8;
  private static final int MOST_BYTES = 1 << 15;
  private static final int LONGEST_START = 1 << 16;
  private static final List<Character> DELIMITERS = List.of('\t', ';', '|', ',', Rows.SPACES);

  /** Excel's way of naming the delimiter. */
  private static final Pattern SEPARATOR_LINE = Pattern.compile("\"?sep=([^\\w\"])\"?");

  private final List<Head.Line> lines = new ArrayList<>();
  private final List<Head.Line> topComments = new ArrayList<>();
  private final Stamp stamp = new Stamp();
  private final char delimiter;
  private final List<Row> rows;

  Sample(TextFile file, Settings settings) throws IOException {
    Optional<Character> stated = settings.get(Option.DELIMITER);
    int skipped = settings.get(Option.SKIP_LINES).orElse(0);
    try (Head head = new Head(file)) {
      long bytes = 0;
      for (Head.Line line = head.next(); line != null; line = head.next()) {
        stamp.see(line);
        Matcher separator = SEPARATOR_LINE.matcher(line.text());
        if (line.number() == 1 && separator.matches()) {
          stated = stated.or(() -> Optional.of(separator.group(1).charAt(0)));
        } else if (line.text().isBlank() || Row.startsComment(line.text().strip())) {
          if (lines.isEmpty() && line.number() > skipped) {
            topComments.add(line);
          }
        } else if (line.number() > skipped) {
          lines.add(line);
          bytes += line.text().length();
        }
        if (lines.size() >= (bytes > MOST_BYTES ? FEWEST_LINES : MOST_LINES)) {
          break;
        }
      }
    }
    String text = lines.stream().map(Head.Line::text).collect(joining("\n"));
    boolean commaIsMark = settings.get(Option.DECIMAL_MARK).equals(Optional.of(','));
    delimiter =
        stated.orElseGet(() -> findDelimiter(lineStarts(), commaIsMark && !text.contains("\"")));
    rows =
        Rows.ofSample(text, delimiter).stream()
            .filter(row -> !row.isComment())
            .map(row -> new Row(lines.get((int) row.line() - 1).number(), row.cells()))
            .toList();
  }

  Stamp stamp() {
    return stamp;
  }

  char delimiter() {
    return delimiter;
  }

  /** Returns the rows, numbered by the file's lines. */
  List<Row> rows() {
    return rows;
  }

  /** Returns the comments above the first row, cut into cells. */
  List<Row> topComments() {
    return topComments.stream()
        .flatMap(
            line ->
                Rows.ofSample(line.text(), delimiter).stream()
                    .map(row -> new Row(line.number(), row.cells())))
        .toList();
  }

  /** Returns where the line after the sample starts in the file. */
  long end() {
    return lines.getLast().end();
  }

  /** Returns where a row starts in the file. */
  long positionOf(Row row) {
    return lines.stream()
        .filter(line -> line.number() == row.line())
        .findFirst()
        .orElseThrow()
        .start();
  }

  /**
   * Returns the lines, of a very wide table only their starts, which show the delimiter as well.
   */
  private String lineStarts() {
    return lines.stream().map(line -> start(line.text())).collect(joining("\n"));
  }

  private static String start(String line) {
    if (line.length() <= LONGEST_START) {
      return line;
    }
    int quote = line.lastIndexOf('"', LONGEST_START - 1);
    boolean endsInQuotes = line.chars().limit(LONGEST_START).filter(c -> c == '"').count() % 2 == 1;
    // Ending on a digit leaves no half of an exponent, which would pass for text.
    int end = LONGEST_START;
    while (end > quote + 1 && !Character.isDigit(line.charAt(end - 1))) {
      end--;
    }
    return line.substring(0, end == 0 ? LONGEST_START : end) + (endsInQuotes ? "\"" : "");
  }

  /** Takes the least everyday character that cuts numbers out of most of the rows. */
  private static char findDelimiter(String text, boolean notComma) {
    Map<Character, List<Row>> cuts = new LinkedHashMap<>();
    for (char candidate : DELIMITERS) {
      boolean occurs = text.indexOf(candidate) >= 0 || candidate == Rows.SPACES;
      if (occurs && !(notComma && candidate == ',')) {
        cuts.put(
            candidate,
            Rows.ofSample(text, candidate).stream()
                .filter(row -> !row.isComment())
                .filter(row -> row.width() > 1 && row.cells().stream().anyMatch(Cells::isNumber))
                .toList());
      }
    }
    int most = cuts.values().stream().mapToInt(List::size).max().orElse(0);
    for (Map.Entry<Character, List<Row>> cut : cuts.entrySet()) {
      if (most > 0 && 2 * cut.getValue().size() >= most) {
        // Both "1,5 2,5" and a mix of tabs and spaces leave cells that only spaces resolve.
        List<Row> spaced = cuts.getOrDefault(Rows.SPACES, List.of());
        boolean spacesResolve = withoutText(spaced) == most && withoutText(cut.getValue()) < most;
        return spacesResolve ? Rows.SPACES : cut.getKey();
      }
    }
    return cuts.keySet().iterator().next();
  }

  private static long withoutText(List<Row> rows) {
    return rows.stream().filter(row -> row.cells().stream().noneMatch(Cells::isText)).count();
  }
}
