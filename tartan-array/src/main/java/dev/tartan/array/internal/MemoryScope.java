package dev.tartan.array.internal;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Releases, when closed, every buffer that its thread allocated while it was the innermost open
 * scope. It holds them weakly, so a long loop inside a scope still runs in flat memory.
 */
@SuppressWarnings("ReferenceEquality") // Scopes and threads are identities.
public final class MemoryScope implements AutoCloseable {
  private static final ThreadLocal<@Nullable MemoryScope> CURRENT = new ThreadLocal<>();

  private final @Nullable MemoryScope parent = CURRENT.get();
  private final Thread thread = Thread.currentThread();
  private final List<Lease> leases = new ArrayList<>();
  private int pruneAt = 256;
  private boolean closed;

  private MemoryScope() {}

  public static MemoryScope open() {
    MemoryScope scope = new MemoryScope();
    CURRENT.set(scope);
    return scope;
  }

  /** Takes an array out of every scope, for a cache: only the collector frees it. */
  public static Strided detach(Strided array) {
    array.buffer().moveTo(null);
    return array;
  }

  /**
   * Lets a new array live as long as {@code owner}, from which it was derived. The scope of another
   * thread cannot be joined; the array is then left to the collector.
   */
  public static void keepWith(Strided array, Strided owner) {
    MemoryScope scope = owner.buffer().scope();
    boolean joinable = scope != null && scope.thread == Thread.currentThread() && !scope.closed;
    array.buffer().moveTo(joinable ? scope : null);
  }

  /** Hands an array of this scope to the enclosing one. Other arrays stay as they are. */
  public Strided keep(Strided array) {
    keep(array.buffer());
    return array;
  }

  /** As {@link #keep(Strided)}, for a bare buffer. */
  public void keep(Buffer buffer) {
    requireOwnThread();
    if (closed) {
      throw new IllegalStateException("this scope is closed");
    }
    for (MemoryScope inner = buffer.scope(); inner != null; inner = inner.parent) {
      if (inner == this) {
        buffer.moveTo(parent);
        return;
      }
    }
  }

  /** Releases an array now if it belongs to this scope. Other arrays stay as they are. */
  public void free(Strided array) {
    if (array.buffer().scope() == this) {
      array.release();
    }
  }

  /** Releases the buffers, and closes any scope left open inside this one. */
  @Override
  public void close() {
    requireOwnThread();
    for (MemoryScope inner = CURRENT.get(); !closed && inner != null; inner = inner.parent) {
      inner.releaseAll();
      CURRENT.set(inner.parent);
    }
  }

  static @Nullable MemoryScope current() {
    return CURRENT.get();
  }

  boolean isClosed() {
    return closed;
  }

  void adopt(Lease lease) {
    if (leases.size() >= pruneAt) {
      leases.removeIf(old -> old.ended || old.scope != this);
      pruneAt = Math.max(pruneAt, 2 * leases.size());
    }
    leases.add(lease);
  }

  private void releaseAll() {
    closed = true;
    for (Lease lease : leases) {
      if (lease.scope == this) {
        Pool.SHARED.end(lease);
      }
    }
    leases.clear();
  }

  private void requireOwnThread() {
    if (Thread.currentThread() != thread) {
      throw new IllegalStateException("a scope belongs to the thread that opened it, " + thread);
    }
  }
}
