package dev.tartan.array.internal.fuse;

import dev.tartan.array.internal.fuse.Instruction.Kind;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Elementwise instructions on a tile, run by their emitted loop where and when that is possible.
 */
final class Stage implements TileStep {
  /** The elements that go to the leaf loops when a lane is outside a formula's range. */
  private static final int DETOUR = 64;

  final @Nullable SharedLoop shared;

  private final int sides;
  private final LeafChain chain;

  /** For each slot, its place among the words, and its bytes from one column to the next. */
  private final int[] words;

  private final int[] columnSteps;

  Stage(
      int sides,
      List<Instruction> code,
      List<Slot> slots,
      LeafChain chain,
      @Nullable SharedLoop shared) {
    this.sides = sides;
    this.chain = chain;
    this.shared = shared;
    words = new int[slots.size()];
    columnSteps = new int[slots.size()];
    int slot = 0;
    for (Instruction instruction : code) {
      if (instruction.usesSlot()) {
        words[slot] = slots.get(slot).word();
        columnSteps[slot++] = instruction.kind() == Kind.REPEAT ? 0 : instruction.type().byteSize();
      }
    }
  }

  @Override
  public void run(Workspace at) {
    int rows = (sides & Grid.ROWS) == 0 ? 1 : at.rows;
    int columns = (sides & Grid.COLUMNS) == 0 ? 1 : at.columns;
    if (rows > 1 && (sides == Grid.ROWS || liesEndToEnd(at.words, columns))) {
      columns *= rows;
      rows = 1;
    }
    if (shared != null) {
      EmittedLoop loop = shared.loopFor(rows, columns);
      if (loop != null) {
        runEmitted(loop, shared.lanes, at, rows, columns);
        return;
      }
    }
    for (int row = 0; row < rows; row++) {
      chain.run(at, row, 0, columns);
    }
  }

  private void runEmitted(EmittedLoop loop, int lanes, Workspace at, int rows, int columns) {
    long stop = loop.run(at.words, words, 0, rows, 0, columns, lanes, lanes);
    while (stop != EmittedLoop.DONE) {
      int row = (int) (stop >>> Integer.SIZE);
      int column = (int) stop;
      int count = Math.min(DETOUR, columns - column);
      chain.run(at, row, column, count);
      stop = loop.run(at.words, words, row, rows, column + count, columns, lanes, lanes);
    }
  }

  private boolean liesEndToEnd(long[] frame, int columns) {
    for (int slot = 0; slot < words.length; slot++) {
      if (frame[words[slot] + 1] != (long) columns * columnSteps[slot]) {
        return false;
      }
    }
    return true;
  }
}
