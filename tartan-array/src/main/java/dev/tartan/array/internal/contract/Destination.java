package dev.tartan.array.internal.contract;

import dev.tartan.array.internal.copy.Axis;
import dev.tartan.array.internal.copy.Axis.Role;
import dev.tartan.array.internal.copy.Nests;
import java.util.List;

/** The current block of the output, as a matrix whose rows and columns lie at tabled offsets. */
final class Destination {
  private final int elementBytes;
  private final Blocks rowBlocks;
  private final Blocks columnBlocks;
  private final long[][] rowTables;
  private final long[][] columnTables;
  private final int[][] runEndTables;
  private long address;
  private long[] rows = {};
  private long[] columns = {};
  private int[] runEnds = {};

  Destination(int elementBytes, Blocks rowBlocks, Blocks columnBlocks) {
    this.elementBytes = elementBytes;
    this.rowBlocks = rowBlocks;
    this.columnBlocks = columnBlocks;
    rowTables = new long[rowBlocks.shapes()][0];
    columnTables = new long[columnBlocks.shapes()][0];
    runEndTables = new int[columnBlocks.shapes()][0];
  }

  /** Moves to the current block of the output at {@code origin}. */
  void locate(long origin) {
    address = origin + rowBlocks.offset(Role.C) + columnBlocks.offset(Role.C);
    rows = offsets(rowBlocks, rowTables);
    columns = offsets(columnBlocks, columnTables);
    if (runEndTables[columnBlocks.shape()].length == 0) {
      runEndTables[columnBlocks.shape()] = findRunEnds();
    }
    runEnds = runEndTables[columnBlocks.shape()];
  }

  private static long[] offsets(Blocks blocks, long[][] tables) {
    if (tables[blocks.shape()].length == 0) {
      tables[blocks.shape()] = Nests.offsets(blocks.axes(), Role.C);
    }
    return tables[blocks.shape()];
  }

  private int[] findRunEnds() {
    int[] ends = new int[columns.length];
    int end = columns.length;
    for (int j = end - 1; j >= 0; j--) {
      ends[j] = end;
      end = j > 0 && columns[j - 1] + elementBytes == columns[j] ? end : j;
    }
    return ends;
  }

  /** How many of the first points of a nest lie side by side in the output. */
  static long contiguous(List<Axis> axes, int elementBytes) {
    long run = 1;
    for (Axis axis : axes) {
      if (axis.extent() > 1 && axis.c() != run * elementBytes) {
        break;
      }
      run *= axis.extent();
    }
    return run;
  }

  long address() {
    return address;
  }

  long[] rows() {
    return rows;
  }

  long[] columns() {
    return columns;
  }

  /** For each column, the first one after it that does not continue its stretch of the output. */
  int[] runEnds() {
    return runEnds;
  }
}
