package dev.tartan.array.internal;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * A block that a few tiny buffers of one size share, since tracking each would cost more than
 * computing with it. It is short, so that one that is kept holds little else.
 */
record Slab(Block block, AtomicInteger taken) {
  static final int LARGEST_SLOT = 256;

  private static final int SMALLEST_SLOT = 16;
  private static final int SLOTS = 8;

  /** By the logarithm of the slot's size. */
  private static final AtomicReferenceArray<@Nullable Slab> CURRENT =
      new AtomicReferenceArray<>(Integer.numberOfTrailingZeros(LARGEST_SLOT) + 1);

  static Buffer allocate(int bytes) {
    int shift = Integer.SIZE - Integer.numberOfLeadingZeros(Math.max(bytes, SMALLEST_SLOT) - 1);
    Slab slab = CURRENT.get(shift);
    int slot = slab == null ? SLOTS : slab.taken.getAndIncrement();
    if (slab == null || slot >= SLOTS) {
      slab =
          new Slab(
              new Block((long) SLOTS << shift, MemoryScope.promisesRelease()),
              new AtomicInteger(1));
      slab.block.lease.hold(SLOTS - 1);
      CURRENT.set(shift, slab);
      slot = 0;
    }
    return new Buffer(slab.block, (long) slot << shift, bytes);
  }
}
