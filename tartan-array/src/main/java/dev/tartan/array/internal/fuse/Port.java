package dev.tartan.array.internal.fuse;

import dev.tartan.array.internal.elementwise.TileCopy;

/**
 * Connects an array to a slot. The slot shows the array's tile where it lies if lanes can run along
 * it there, and else a buffer.
 */
final class Port {
  /** The words of a workspace that a port uses: its slot's, and what its buffer holds. */
  static final int WORDS = 4;

  final Slot slot;

  /** The buffer's place in a workspace. */
  private final long buffer;

  private final View view;
  private final Grid grid;
  private final long rowStep;
  private final long columnStep;
  private final boolean direct;

  Port(View view, Grid grid, Slot slot, long buffer) {
    this.view = view;
    this.grid = grid;
    this.slot = slot;
    this.buffer = buffer;
    rowStep = view.steps[grid.rowAxis];
    columnStep = view.steps[grid.columnAxis];
    direct = isDirect(view, grid, slot.sides());
  }

  static boolean needsBuffer(View view, Grid grid, int sides) {
    return !isDirect(view, grid, sides)
        || view.firsts[grid.rowAxis] != 0
        || view.firsts[grid.columnAxis] != 0;
  }

  private static boolean isDirect(View view, Grid grid, int sides) {
    long rowStep = view.steps[grid.rowAxis];
    if ((sides & Grid.COLUMNS) == 0) {
      return view.suitsLanesAlong(grid.rowAxis);
    }
    return view.steps[grid.columnAxis] == view.bytes()
        && (!grid.isPacked || rowStep == (long) grid.columns * view.bytes());
  }

  /** Forgets what the buffer holds. */
  void reset(Workspace at) {
    at.words[slot.word() + 3] = 0;
  }

  /** Points the slot at the current tile, or at where it is to be computed. */
  void open(long[] addresses, Workspace at) {
    if (direct) {
      at.words[slot.word()] = start(addresses, at);
      at.words[slot.word() + 1] = rowStep;
    } else {
      slot.packAt(at.address + buffer, at);
    }
  }

  void load(long[] addresses, Workspace at) {
    int rows = slot.rows(at);
    int columns = slot.columns(at);
    int rowsBefore = beforeWrap(grid.rowAxis, rows, at);
    int columnsBefore = beforeWrap(grid.columnAxis, columns, at);
    if (direct && rowsBefore == rows && columnsBefore == columns) {
      open(addresses, at);
      return;
    }
    slot.packAt(at.address + buffer, at);
    // A broadcast array shows the same tile again and again.
    long source = start(addresses, at);
    long size = ((long) rows << Integer.SIZE) | columns;
    if (at.words[slot.word() + 2] == source && at.words[slot.word() + 3] == size) {
      return;
    }
    at.words[slot.word() + 2] = source;
    at.words[slot.word() + 3] = size;
    gatherRows(source, 0, rowsBefore, columnsBefore, at);
    if (rowsBefore < rows) {
      long wrapped = source + (rowsBefore - grid.extents[grid.rowAxis]) * rowStep;
      gatherRows(wrapped, rowsBefore, rows - rowsBefore, columnsBefore, at);
    }
  }

  /** Completes what {@link #open} began. */
  void close(long[] addresses, Workspace at) {
    if (!direct) {
      store(slot.address(at), addresses, at);
    }
  }

  /** Writes a packed tile to the array. */
  void store(long packed, long[] addresses, Workspace at) {
    TileCopy.tile(
        packed,
        slot.packedStep(at),
        view.bytes(),
        start(addresses, at),
        rowStep,
        columnStep,
        slot.rows(at),
        slot.columns(at),
        view.bytes());
  }

  private void gatherRows(long source, int first, int rows, int columnsBefore, Workspace at) {
    int bytes = view.bytes();
    long step = slot.rowStep(at);
    long target = slot.address(at) + first * step;
    TileCopy.tile(source, rowStep, columnStep, target, step, bytes, rows, columnsBefore, bytes);
    int after = slot.columns(at) - columnsBefore;
    if (after > 0) {
      long wrapped = source + (columnsBefore - grid.extents[grid.columnAxis]) * columnStep;
      target += (long) columnsBefore * bytes;
      TileCopy.tile(wrapped, rowStep, columnStep, target, step, bytes, rows, after, bytes);
    }
  }

  private long start(long[] addresses, Workspace at) {
    long address = addresses[view.array] + view.offset;
    for (long rest = view.axes; rest != 0; rest &= rest - 1) {
      int axis = Long.numberOfTrailingZeros(rest);
      address += element(axis, at) * view.steps[axis];
    }
    return address;
  }

  private int beforeWrap(int axis, int count, Workspace at) {
    return view.firsts[axis] == 0
        ? count
        : (int) Math.min(count, grid.extents[axis] - element(axis, at));
  }

  private long element(int axis, Workspace at) {
    long element = at.position[axis] + view.firsts[axis];
    return element < grid.extents[axis] ? element : element - grid.extents[axis];
  }
}
