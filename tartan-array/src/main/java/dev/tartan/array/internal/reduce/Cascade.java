package dev.tartan.array.internal.reduce;

import static dev.tartan.array.internal.elementwise.Fold.WAYS;
import static java.util.Objects.requireNonNull;

import dev.tartan.array.internal.elementwise.Fold;
import dev.tartan.array.internal.elementwise.Kernel;
import dev.tartan.array.internal.elementwise.Scratch;
import dev.tartan.array.internal.elementwise.TileCopy;
import dev.tartan.array.internal.elementwise.TileCursor;
import dev.tartan.array.internal.elementwise.Tiling;

/**
 * Combines rows as a balanced tree, so that a sum's rounding error grows with the logarithm of its
 * length. Each level holds up to eight rows, which then fold into one row of the next.
 *
 * <p>Only whole rows are ever combined, lane by lane: the result does not depend on the width of
 * the machine's vectors, or on whether it has any.
 */
final class Cascade implements Accumulation.Accumulator {
  /** Enough for 2^63 rows. */
  private static final int LEVELS = 22;

  private final Fold fold;
  private final int bytes;
  private final long slotBytes;
  private final long regroupedBytes;
  private final Scratch scratch;
  private final long[] levels = new long[LEVELS];
  private final int[] filled = new int[LEVELS];
  private long regrouped;
  private int highest;

  Cascade(Kernel kernel, Tiling tiling, Scratch scratch) {
    this.scratch = scratch;
    fold = requireNonNull(kernel.fold());
    bytes = kernel.input().byteSize();
    slotBytes = (long) tiling.columns().chunk() * bytes;
    regroupedBytes = (tiling.rows().chunk() / WAYS + WAYS) * slotBytes;
  }

  @Override
  public void add(TileCursor tile) {
    long address = tile.read();
    long step = tile.rowStep();
    int rows = tile.rows();
    int columns = tile.columns();
    // Packed rows are one long run: cut into eight, it gives the fold long rows whatever the
    // columns.
    while (rows >= 2 * WAYS && step == (long) columns * bytes) {
      if (regrouped == 0) {
        regrouped = scratch.take(regroupedBytes);
      }
      int group = rows / WAYS;
      int left = rows % WAYS;
      fold.run(regrouped, address, group * step, WAYS, group * columns);
      TileCopy.run(
          address + group * step * WAYS,
          bytes,
          regrouped + group * step,
          bytes,
          left * columns,
          bytes);
      address = regrouped;
      rows = group + left;
    }
    for (int row = 0; row < rows; row += WAYS) {
      push(0, address + row * step, step, Math.min(WAYS, rows - row), columns);
    }
  }

  @Override
  public long finish(int columns) {
    for (int level = 0; level < highest || filled[level] > 1; level++) {
      if (filled[level] > 0) {
        carry(level, columns);
      }
    }
    long result = levels[highest];
    filled[highest] = 0;
    highest = 0;
    return result;
  }

  /** Combines some rows into the next free row of a level. */
  private void push(int level, long rows, long step, int count, int columns) {
    if (levels[level] == 0) {
      levels[level] = scratch.take(WAYS * slotBytes);
    }
    long out = levels[level] + filled[level]++ * slotBytes;
    fold.run(out, rows, step, count, columns);
    highest = Math.max(highest, level);
    if (filled[level] == WAYS) {
      carry(level, columns);
    }
  }

  private void carry(int level, int columns) {
    int count = filled[level];
    filled[level] = 0;
    push(level + 1, levels[level], slotBytes, count, columns);
  }
}
