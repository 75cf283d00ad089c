package dev.tartan.array.internal.fuse;

import java.util.List;

/** All that a pass does for one tile. */
final class Tile {
  /** A slot that lives in the workspace, at an offset. */
  record Buffered(Slot slot, long offset) {}

  final TileStep[] steps;
  final Total[] totals;

  private final Port[] reads;
  private final Port[] writes;
  private final Buffered[] buffered;
  private final int words;
  private final long bytes;

  Tile(
      List<Port> reads,
      List<TileStep> steps,
      List<Port> writes,
      List<Total> totals,
      TileMemory memory) {
    this.reads = reads.toArray(new Port[0]);
    this.steps = steps.toArray(new TileStep[0]);
    this.writes = writes.toArray(new Port[0]);
    this.totals = totals.toArray(new Total[0]);
    buffered = memory.buffered.toArray(new Buffered[0]);
    words = memory.words;
    bytes = memory.arena.size();
  }

  Workspace acquire() {
    Workspace at = Workspace.acquire(words, bytes);
    for (Port port : reads) {
      port.reset(at);
    }
    return at;
  }

  /** Computes the current tile, which comes after {@code count} others in its totals. */
  void run(long[] addresses, long count, Workspace at) {
    for (Buffered each : buffered) {
      each.slot.packAt(at.address + each.offset, at);
    }
    for (Port port : reads) {
      port.load(addresses, at);
    }
    for (Port port : writes) {
      port.open(addresses, at);
    }
    for (Total total : totals) {
      total.open(count, at);
    }
    for (TileStep step : steps) {
      step.run(at);
    }
    for (Port port : writes) {
      port.close(addresses, at);
    }
    for (Total total : totals) {
      total.close(count, at);
    }
  }
}
