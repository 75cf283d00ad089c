package dev.tartan.array.internal;

import java.lang.ref.PhantomReference;
import java.lang.ref.ReferenceQueue;
import org.jspecify.annotations.Nullable;

/** The pool's record of a block in use. It outlives the arrays on the block, to reclaim it. */
final class Lease extends PhantomReference<Object> {
  final long address;
  final long capacity;

  /** The scope that will end this lease. Only that scope's thread reads it. */
  @Nullable MemoryScope scope;

  // Guarded by the pool.
  int slot;
  int pins;
  volatile boolean ended;

  Lease(Object owner, ReferenceQueue<Object> dropped, long address, long capacity) {
    super(owner, dropped);
    this.address = address;
    this.capacity = capacity;
  }
}
