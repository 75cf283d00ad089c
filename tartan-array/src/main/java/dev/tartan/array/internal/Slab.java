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

  /** Scalars are what programs keep by the thousand, so their slabs are the shortest. */
  private static final int SCALAR_SLOTS = 8;

  private static final int SLOTS = 32;

  /** By the logarithm of the slot's size. */
  private static final AtomicReferenceArray<@Nullable Slab> CURRENT =
      new AtomicReferenceArray<>(Integer.numberOfTrailingZeros(LARGEST_SLOT) + 1);

  static Buffer allocate(int bytes) {
    int shift = Integer.SIZE - Integer.numberOfLeadingZeros(Math.max(bytes, SMALLEST_SLOT) - 1);
    Slab slab = CURRENT.get(shift);
    int slots = bytes <= SMALLEST_SLOT ? SCALAR_SLOTS : SLOTS;
    int slot = slab == null ? slots : slab.taken.getAndIncrement();
    if (slab == null || slot >= slots) {
      slab =
          new Slab(
              new Block((long) slots << shift, MemoryScope.promisesRelease()),
              new AtomicInteger(1));
      slab.block.lease.hold(slots - 1);
      CURRENT.set(shift, slab);
      slot = 0;
    }
    return new Buffer(slab.block, (long) slot << shift, bytes);
  }
}
