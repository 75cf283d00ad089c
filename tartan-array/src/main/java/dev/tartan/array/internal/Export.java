package dev.tartan.array.internal;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;

/**
 * A buffer's bytes as a segment for users. The segment's slices keep this object and the block from
 * the collector, and releasing the buffer closes their arena.
 */
final class Export {
  final MemorySegment segment;
  private final Arena arena;

  @SuppressWarnings({"UnusedVariable", "FieldCanBeLocal"}) // It only keeps the block reachable.
  private final Block block;

  @SuppressWarnings({"MustBeClosedChecker", "ReachabilityFenceUsage"}) // revoke closes the arena.
  Export(Block block, long start, long bytes) {
    this.block = block;
    arena = Arena.ofShared();
    segment =
        MemorySegment.ofAddress(block.lease.address + start)
            .reinterpret(bytes, arena, _ -> Reference.reachabilityFence(this))
            .asReadOnly();
  }

  /** Makes the segment unusable, and returns true, unless a native call or a channel uses it. */
  boolean revoke() {
    try {
      arena.close();
      return true;
    } catch (IllegalStateException inUse) {
      return false;
    }
  }
}
