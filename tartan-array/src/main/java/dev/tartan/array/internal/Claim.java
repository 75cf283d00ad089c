package dev.tartan.array.internal;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.ref.WeakReference;
import org.jspecify.annotations.Nullable;

/** A buffer's hold on its lease. Scopes keep claims, which leaves the buffers to be collected. */
final class Claim {
  private static final VarHandle RELEASED = findReleased();

  final Lease lease;

  /** The scope that will release this claim, if any. */
  volatile @Nullable MemoryScope scope;

  /** The claim that this one is released with, in place of a scope. */
  volatile @Nullable Claim owner;

  /** Weak, since an export keeps its block from the collector. */
  private volatile @Nullable WeakReference<Export> export;

  private volatile boolean released;

  Claim(Lease lease) {
    this.lease = lease;
  }

  boolean isReleased() {
    Claim above = owner;
    return released || (above != null && above.isReleased());
  }

  /** Returns whether the claim was released or its buffer collected. */
  boolean isOver() {
    return released || lease.ended;
  }

  void release() {
    if (!released && RELEASED.compareAndSet(this, false, true)) {
      Export exported = export();
      if (exported == null || exported.revoke()) {
        lease.letGo();
      } else {
        // The segment stays readable, so only the collector may free the block.
        Pool.SHARED.escape(lease);
      }
    }
  }

  /** Returns the export, made now if need be. It is safe only if the claim is unreleased after. */
  synchronized Export export(Block block, long start, long bytes) {
    Export exported = export();
    if (exported == null) {
      exported = new Export(block, start, bytes);
      export = new WeakReference<>(exported);
    }
    return exported;
  }

  private @Nullable Export export() {
    WeakReference<Export> link = export;
    return link == null ? null : link.get();
  }

  private static VarHandle findReleased() {
    try {
      return MethodHandles.lookup().findVarHandle(Claim.class, "released", boolean.class);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(e.getMessage(), e);
    }
  }
}
