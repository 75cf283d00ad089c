package dev.tartan.array.internal.fuse;

import dev.tartan.array.DType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Plans the words and bytes of the workspace in which a pass computes its tiles. */
final class TileMemory {
  final Offsets arena = new Offsets();
  final List<Tile.Buffered> buffered = new ArrayList<>();
  int words;

  private final Grid grid;
  private final Map<Integer, Long> live = new HashMap<>();

  TileMemory(Grid grid) {
    this.grid = grid;
  }

  Port port(View view, int sides) {
    Slot slot = slot(view.type, sides, Port.WORDS);
    return new Port(
        view, grid, slot, Port.needsBuffer(view, grid, sides) ? arena.fresh(bytes(slot)) : 0);
  }

  /** Returns a slot for a value that passes from one step of a tile to later ones. */
  Slot buffer(DType type, int sides) {
    Slot slot = slot(type, sides, 2);
    long offset = arena.take(bytes(slot));
    buffered.add(new Tile.Buffered(slot, offset));
    live.put(slot.word(), offset);
    return slot;
  }

  /** Lets later steps use a slot's buffer, unless it is a port's. */
  void release(Slot slot) {
    Long offset = live.remove(slot.word());
    if (offset != null) {
      arena.release(offset, bytes(slot));
    }
  }

  /** Returns a place that one step may use while it runs. */
  long work(long bytes) {
    long offset = arena.take(bytes);
    arena.release(offset, bytes);
    return offset;
  }

  long bytes(Slot slot) {
    return Workspace.aligned(grid.size(slot.sides()) * slot.type().byteSize());
  }

  private Slot slot(DType type, int sides, int wordCount) {
    words += wordCount;
    return new Slot(words - wordCount, type, sides);
  }
}
