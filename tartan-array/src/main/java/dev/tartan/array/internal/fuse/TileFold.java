package dev.tartan.array.internal.fuse;

import static dev.tartan.array.internal.elementwise.Fold.WAYS;
import static java.util.Objects.requireNonNull;

import dev.tartan.array.internal.elementwise.Fold;
import dev.tartan.array.internal.elementwise.Kernels;
import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.array.internal.elementwise.RowFold;

/** Folds one slot's tile into another's, along the sides that the second lacks. */
final class TileFold implements TileStep {
  private final Slot source;
  private final Slot target;
  private final Fold down;
  private final RowFold across;
  private final int bytes;

  /** The place in a workspace of {@link #workBytes} bytes. */
  private final long work;

  TileFold(Op op, Slot source, Slot target, long work) {
    this.source = source;
    this.target = target;
    this.work = work;
    down = requireNonNull(Kernels.of(op, source.type()).fold());
    across = Kernels.rowFold(op, source.type());
    bytes = source.type().byteSize();
  }

  static long workBytes(Grid grid, Slot source) {
    long elements = Math.max(grid.rows, (long) Math.ceilDiv(grid.rows, WAYS) * grid.columns);
    return elements * source.type().byteSize();
  }

  @Override
  public void run(Workspace at) {
    long out = target.address(at);
    long tile = source.address(at);
    long step = source.rowStep(at);
    int rows = source.rows(at);
    int columns = source.columns(at);
    int folded = source.sides() & ~target.sides();
    if (folded == 0) {
      for (long row = 0; row < rows; row++) {
        down.run(out + row * columns * bytes, tile + row * step, 0, 1, columns);
      }
    } else if (folded == Grid.COLUMNS) {
      across.run(out, tile, step, rows, columns);
    } else if (target.sides() == Grid.COLUMNS) {
      foldRows(out, tile, step, rows, columns, at.address + work);
    } else if (rows == 1 || step == (long) columns * bytes) {
      across.run(out, tile, 0, 1, rows * columns);
    } else {
      across.run(at.address + work, tile, step, rows, columns);
      across.run(out, at.address + work, 0, 1, rows);
    }
  }

  private void foldRows(long out, long tile, long step, int rows, int columns, long spare) {
    if (rows <= WAYS) {
      down.run(out, tile, step, rows, columns);
      return;
    }
    long packed = (long) columns * bytes;
    for (int row = 0; row < rows; row += WAYS) {
      down.run(
          spare + row / WAYS * packed,
          tile + row * step,
          step,
          Math.min(WAYS, rows - row),
          columns);
    }
    foldRows(out, spare, packed, Math.ceilDiv(rows, WAYS), columns, spare);
  }
}
