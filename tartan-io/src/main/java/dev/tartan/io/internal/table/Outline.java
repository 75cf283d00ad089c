package dev.tartan.io.internal.table;

import dev.tartan.io.internal.BadFile;
import dev.tartan.io.internal.FileJob;
import dev.tartan.io.internal.Format;
import dev.tartan.io.internal.Option;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Which rows of a sample are titles and headers, and which of its columns hold numbers. */
final class Outline {
  private static final Pattern ONE_OR_TWO_NUMBERS = Pattern.compile("-?\\d+,\\d+");
  private static final Pattern FIRST_LABEL = Pattern.compile("0|(19|20)\\d\\d");

  private final List<Row> rows;
  private final int width;
  private final boolean[] isText;
  private final int firstData;

  Outline(Sample sample, FileJob job) {
    rows = sample.rows();
    Optional<Boolean> header =
        job.settings()
            .get(Option.HEADER)
            .or(
                () ->
                    sample.stamp().isPresent() && rows.getFirst().numbers() > 0
                        ? Optional.of(false)
                        : Optional.empty());
    List<Row> numeric =
        rows.stream()
            .skip(header.orElse(false) ? 1 : 0)
            .filter(row -> row.cells().stream().anyMatch(Cells::isNumber))
            .toList();
    if (numeric.isEmpty() && header.isEmpty()) {
      throw new BadFile(
          rows.getFirst().line(),
          "there are no numbers here or in the rows below; see %s and %s"
              .formatted(Option.DELIMITER, Option.SKIP_LINES));
    }
    width = numeric.isEmpty() ? rows.getFirst().width() : commonestWidth(numeric);
    isText = new boolean[width];
    for (int column = 0; column < width; column++) {
      isText[column] = mostlyText(numeric, column);
    }
    firstData = header.map(present -> present ? 1 : 0).orElseGet(this::findFirstData);
    if (header.isEmpty()) {
      requireNoDataAbove();
      refuseNumberedHeader();
      reportSkippedData(job);
    } else if (header.get()) {
      refuseCommentedHeader(sample.topComments());
    }
    if (sample.delimiter() == ',' && !job.settings().has(Option.DELIMITER)) {
      refuseLoneDecimalCommas(job.format() == Format.CSV);
    }
  }

  int width() {
    return width;
  }

  boolean isText(int column) {
    return isText[column];
  }

  List<Row> data() {
    return rows.subList(firstData, rows.size());
  }

  /** Returns the rows that may name the columns, the nearest to the data first. */
  List<Row> headers() {
    return rows.subList(0, firstData).reversed().stream()
        .filter(row -> row.width() == width)
        .toList();
  }

  /** Whether all columns but the first have names, as R writes a table with row names. */
  boolean hasShortHeader() {
    return firstData > 0 && width > 2 && rows.get(firstData - 1).width() == width - 1;
  }

  private static int commonestWidth(List<Row> rows) {
    Map<Integer, Long> counts =
        rows.stream().collect(Collectors.groupingBy(Row::width, Collectors.counting()));
    Comparator<Map.Entry<Integer, Long>> byCount = Map.Entry.comparingByValue();
    return Collections.max(counts.entrySet(), byCount.thenComparing(Map.Entry::getKey)).getKey();
  }

  private boolean mostlyText(List<Row> numeric, int column) {
    List<String> cells =
        numeric.stream()
            .filter(row -> row.width() == width)
            .map(row -> row.cell(column))
            .filter(cell -> !Cells.isMissing(cell))
            .toList();
    return 2 * cells.stream().filter(Cells::isText).count() > cells.size();
  }

  /** The data starts below the last row that cannot be data, among those above the first number. */
  private int findFirstData() {
    int first = 0;
    for (int i = 0; i < rows.size(); i++) {
      Row row = rows.get(i);
      if (row.width() != width || misplacedText(row).isPresent()) {
        first = i + 1;
      } else if (row.numbers() > 0) {
        break;
      }
    }
    return first;
  }

  private Optional<String> misplacedText(Row row) {
    return IntStream.range(0, width)
        .filter(column -> !isText[column])
        .mapToObj(row::cell)
        .filter(Cells::isText)
        .findFirst();
  }

  /** A damaged first row must not pass for a title. Above a proper header, anything may stand. */
  private void requireNoDataAbove() {
    for (Row row : rows.subList(0, firstData).reversed()) {
      boolean startsLikeNumber = row.cell(0).matches("[-+.]?\\d.*");
      if (row.numbers() == 0 && row.width() == width && (width > 1 || !startsLikeNumber)) {
        return;
      }
      boolean isTitle =
          row.width() != width && Cells.isText(row.cell(0)) && !startsLikeNumber && !isText[0];
      if (!isTitle && (row.numbers() > 0 || startsLikeNumber)) {
        String fault =
            row.width() == width
                ? BadFile.quote(misplacedText(row).orElse(row.cell(0))) + " is not a number"
                : "the row has " + row.width() + " cells where others have " + width;
        throw new BadFile(
            row.line(),
            "%s; if this row is a header, say so with %s, or pass over it with %s"
                .formatted(fault, Option.HEADER, Option.SKIP_LINES));
      }
    }
  }

  /** A header may well read 500nm or 2024Q1, but so may data, and then a row would be lost. */
  private void reportSkippedData(FileJob job) {
    List<Row> doubtful = rows.subList(0, firstData).stream().filter(this::looksLikeData).toList();
    if (!doubtful.isEmpty()) {
      job.warn(
          "line %d%s is skipped as a header or title, but looks like data; settle it with %s or %s"
              .formatted(
                  doubtful.getFirst().line(),
                  doubtful.size() > 1 ? ", with " + (doubtful.size() - 1) + " more," : "",
                  Option.HEADER,
                  Option.SKIP_LINES));
    }
  }

  private boolean looksLikeData(Row row) {
    boolean fits = row.width() == width;
    List<String> cells =
        IntStream.range(0, row.width())
            .filter(column -> !fits || !isText[column])
            .mapToObj(row::cell)
            .filter(cell -> !cell.isEmpty())
            .toList();
    long values =
        cells.stream().filter(cell -> !Cells.isText(cell) || Cells.resemblesValue(cell)).count();
    return fits
        ? values > 0 && 2 * values >= cells.size()
        : 2 * values > cells.size() || Cells.resemblesValue(String.join(" ", cells));
  }

  /** Columns are often labelled 0, 1, 2 or by year. Above fractions, that is hardly data. */
  private void refuseNumberedHeader() {
    List<Row> top = data().stream().filter(row -> row.numbers() > 0).limit(2).toList();
    if (top.size() < 2 || top.stream().anyMatch(row -> row.width() != width)) {
      return;
    }
    Row suspect = top.getFirst();
    List<String> labels =
        suspect.cells().stream()
            .dropWhile(cell -> !Cells.isNumber(cell))
            .takeWhile(Cells::isNumber)
            .toList();
    if (labels.size() < 2 || !FIRST_LABEL.matcher(labels.getFirst()).matches()) {
      return;
    }
    int start = suspect.cells().indexOf(labels.getFirst());
    int end = start + labels.size();
    if (headers().stream().anyMatch(names -> !names.cells().subList(start, end).contains(""))) {
      return;
    }
    long first = Long.parseLong(labels.getFirst());
    boolean counts =
        IntStream.range(0, labels.size())
            .allMatch(i -> labels.get(i).equals(Long.toString(first + i)));
    boolean fractions =
        top.getLast().cells().subList(start, end).stream()
            .allMatch(cell -> cell.matches(".*[.,].*"));
    if (counts && (first > 0 || fractions)) {
      throw new BadFile(
          suspect.line(),
          "these consecutive numbers may be data or the columns' labels; say which with "
              + Option.HEADER
              + (suspect.equals(rows.getFirst())
                  ? ""
                  : ", and give " + (suspect.line() - 1) + " to " + Option.SKIP_LINES));
    }
  }

  /** Where the names are in a comment, as numpy.savetxt puts them, the first row is data. */
  private void refuseCommentedHeader(List<Row> comments) {
    if (comments.isEmpty()
        || rows.getFirst().width() != width
        || rows.getFirst().numbers() == 0
        || misplacedText(rows.getFirst()).isPresent()) {
      return;
    }
    Row comment = comments.getLast();
    boolean markStandsApart = comment.cell(0).length() == 1 && comment.width() == width + 1;
    if (comment.width() == width || markStandsApart) {
      throw new BadFile(
          comment.line(),
          "this comment or the numbers below it may be the header; to keep those as data, give --no-header (ReadOptions.header), or else give %d to %s"
              .formatted(comment.line(), Option.SKIP_LINES));
    }
  }

  /** "1,5" is two cells in a file that is named CSV, unless it stands under a single name. */
  private void refuseLoneDecimalCommas(boolean isNamedCsv) {
    boolean underOneName = firstData > 0 && rows.get(firstData - 1).width() == 1;
    if (!data().isEmpty()
        && width == 2
        && (underOneName || (!isNamedCsv && firstData == 0))
        && data().stream()
            .allMatch(row -> ONE_OR_TWO_NUMBERS.matcher(String.join(",", row.cells())).matches())) {
      throw new BadFile(
          data().getFirst().line(),
          "each row may be two whole numbers, or one with a decimal comma; give ',' to %s or to %s"
              .formatted(Option.DELIMITER, Option.DECIMAL_MARK));
    }
  }
}
