package dev.tartan.cli.draw;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A tensor as a table of cells, under a title and over some notes. The last axis runs across and
 * the others down. The first row and the first column hold the indices.
 */
record Panel(String title, List<List<Cell>> rows, List<String> notes) {
  private static final int MOST_COLUMNS = 32;
  private static final int MOST_ROWS = 64;

  /** A label, in the colour of a holder; a negative one has no colour. */
  record Cell(String label, long holder) {
    private static final int[] PALETTE = {
      0x9ecae9, 0xffbf79, 0x88d27a, 0xff9d98, 0xd6a5c9, 0xf2cf5b,
      0x83bcb6, 0xd8b5a5, 0xfcbfd2, 0xbcbddc, 0xdbdb8d, 0xbab0ac
    };

    static Cell plain(String label) {
      return new Cell(label, -1);
    }

    boolean isColoured() {
      return holder >= 0;
    }

    int rgb() {
      return PALETTE[Math.floorMod(holder, PALETTE.length)];
    }
  }

  /** Draws every element of a small tensor, and evenly spaced ones of a large one. */
  static Panel of(String title, long[] shape, Function<long[], Cell> cellAt, List<String> notes) {
    if (shape.length == 0 || Arrays.stream(shape).anyMatch(extent -> extent == 0)) {
      Cell only = shape.length == 0 ? cellAt.apply(shape) : Cell.plain("no elements");
      return new Panel(title, List.of(List.of(only)), notes);
    }
    int last = shape.length - 1;
    int[] shown = shownCounts(shape);
    List<Cell> header = new ArrayList<>(List.of(Cell.plain("")));
    for (int column = 0; column < shown[last]; column++) {
      header.add(Cell.plain(Long.toString(sample(shape[last], shown[last], column))));
    }
    List<List<Cell>> rows = new ArrayList<>(List.of(header));
    int rowCount = Arrays.stream(shown, 0, last).reduce(1, Math::multiplyExact);
    for (int row = 0; row < rowCount; row++) {
      rows.add(row(shape, shown, row, cellAt));
    }
    List<String> all = new ArrayList<>(notes);
    if (IntStream.range(0, shape.length).anyMatch(axis -> shown[axis] < shape[axis])) {
      all.add("only the labelled indices are drawn");
    }
    return new Panel(title, rows, all);
  }

  private static List<Cell> row(long[] shape, int[] shown, int row, Function<long[], Cell> cellAt) {
    int last = shape.length - 1;
    long[] index = new long[shape.length];
    int rest = row;
    for (int axis = last - 1; axis >= 0; axis--) {
      index[axis] = sample(shape[axis], shown[axis], rest % shown[axis]);
      rest /= shown[axis];
    }
    String label =
        Arrays.stream(index, 0, last).mapToObj(Long::toString).collect(Collectors.joining(","));
    List<Cell> cells = new ArrayList<>(List.of(Cell.plain(label)));
    for (int column = 0; column < shown[last]; column++) {
      index[last] = sample(shape[last], shown[last], column);
      cells.add(cellAt.apply(index));
    }
    return cells;
  }

  /** Shares the rows among the leading axes, one index at a time. */
  private static int[] shownCounts(long[] shape) {
    int[] shown = new int[shape.length];
    Arrays.fill(shown, 1);
    shown[shape.length - 1] = (int) Math.min(shape[shape.length - 1], MOST_COLUMNS);
    int rows = 1;
    for (int round = 1; round < MOST_ROWS; round++) {
      for (int axis = 0; axis < shape.length - 1; axis++) {
        int more = rows + rows / shown[axis];
        if (shown[axis] < shape[axis] && more <= MOST_ROWS) {
          shown[axis]++;
          rows = more;
        }
      }
    }
    return shown;
  }

  /** From the first index to the last, so that the steps seldom fall in with a cyclic period. */
  private static long sample(long extent, int count, int i) {
    int gaps = Math.max(1, count - 1);
    return (extent - 1) / gaps * i + (extent - 1) % gaps * i / gaps;
  }

  /** The longest label of each column. */
  int[] widths() {
    int[] widths = new int[rows.getFirst().size()];
    for (List<Cell> row : rows) {
      Arrays.setAll(widths, column -> Math.max(widths[column], row.get(column).label.length()));
    }
    int widest = Arrays.stream(widths).skip(1).max().orElse(0);
    Arrays.fill(widths, 1, widths.length, widest);
    return widths;
  }
}
