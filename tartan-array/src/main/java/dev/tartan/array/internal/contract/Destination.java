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
  private long address;
  private int run;

  Destination(int elementBytes, Blocks rowBlocks, Blocks columnBlocks) {
    this.elementBytes = elementBytes;
    this.rowBlocks = rowBlocks;
    this.columnBlocks = columnBlocks;
    rowTables = new long[rowBlocks.shapes()][0];
    columnTables = new long[columnBlocks.shapes()][0];
  }

  /** Moves to the current block of the output at {@code origin}. */
  void locate(long origin) {
    address = origin + rowBlocks.offset(Role.C) + columnBlocks.offset(Role.C);
    tabulate(rowBlocks, rowTables);
    tabulate(columnBlocks, columnTables);
    run = (int) contiguous(columnBlocks.axes(), elementBytes);
  }

  private static void tabulate(Blocks blocks, long[][] tables) {
    if (tables[blocks.shape()].length == 0) {
      tables[blocks.shape()] = Nests.offsets(blocks.axes(), Role.C);
    }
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
    return rowTables[rowBlocks.shape()];
  }

  long[] columns() {
    return columnTables[columnBlocks.shape()];
  }

  /** The columns come in contiguous runs of this many. */
  int run() {
    return run;
  }
}
