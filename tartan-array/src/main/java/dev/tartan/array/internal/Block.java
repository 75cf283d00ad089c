package dev.tartan.array.internal;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Leased memory, which the pool takes back when this object is collected, or foreign memory. */
final class Block {
  final Lease lease;
  final @Nullable Foreign foreign;
  private final long bytes;
  private volatile @Nullable MemorySegment segment;

  Block(long bytes, boolean scoped) {
    this.bytes = bytes;
    this.lease = Pool.SHARED.lend(this, bytes, scoped);
    this.foreign = null;
  }

  Block(Foreign foreign) {
    this.bytes = foreign.segment.byteSize();
    this.lease = Lease.outsideThePool(foreign.segment.address());
    this.foreign = foreign;
    this.segment = foreign.segment;
  }

  /** Returns the bytes as a segment, every slice of which keeps this block from the collector. */
  @SuppressWarnings(
      "MustBeClosedChecker") // The arena is never closed: its action is the link to this.
  MemorySegment segment() {
    MemorySegment whole = segment;
    if (whole == null) {
      whole =
          MemorySegment.ofAddress(lease.address)
              .reinterpret(bytes, Arena.ofShared(), _ -> segment = null);
      segment = whole;
    }
    return whole;
  }
}
