package dev.tartan.array.internal;

import java.lang.ref.PhantomReference;
import java.lang.ref.ReferenceQueue;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The pool's record of a block in use. It outlives the arrays on the block, to reclaim it. */
final class Lease extends PhantomReference<Object> {
  static final int NO_SLOT = -1;

  final long address;
  final long capacity;

  /** The claims that are not released, and the pins. The block is free when the last one goes. */
  private final AtomicInteger holds = new AtomicInteger(1);

  // Guarded by the pool.
  int slot;
  boolean escaped;
  @Nullable List<Claim> dependents;
  volatile boolean ended;

  Lease(
      @Nullable Object owner,
      @Nullable ReferenceQueue<Object> dropped,
      long address,
      long capacity) {
    super(owner, dropped);
    this.address = address;
    this.capacity = capacity;
  }

  /** Returns a lease that only counts holds, for memory that is not the pool's to reuse. */
  static Lease outsideThePool(long address) {
    Lease lease = new Lease(null, null, address, 0);
    lease.slot = NO_SLOT;
    return lease;
  }

  /** Adds holds, unless the last one has gone. */
  boolean hold(int count) {
    for (int seen = holds.get(); seen > 0; seen = holds.get()) {
      if (holds.compareAndSet(seen, seen + count)) {
        return true;
      }
    }
    return false;
  }

  boolean hasOneHold() {
    return holds.get() == 1;
  }

  void letGo() {
    if (holds.decrementAndGet() == 0) {
      Pool.SHARED.end(this);
    }
  }
}
