package dev.tartan.array.internal;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Releases, when closed, every buffer that its thread allocated while it was the innermost open
 * scope. It holds them weakly, so a long loop inside a scope still runs in flat memory.
 */
@SuppressWarnings("ReferenceEquality") // Scopes and threads are identities.
public final class MemoryScope implements AutoCloseable {
  private static final ThreadLocal<@Nullable MemoryScope> CURRENT = new ThreadLocal<>();

  // A scope that holds more than this is taken for one around a loop that drops its tensors.
  private static final int MANY_BLOCKS = 64;
  private static final int SEVERAL_BLOCKS = 8;
  private static final long MANY_BYTES = 1L << 30;

  /** Smaller blocks count only by their number, which must be far larger to matter. */
  private static final long COUNTED_BYTES = 1 << 16;

  private static final int MANY_SMALL_BLOCKS = 1 << 12;

  private final @Nullable MemoryScope parent = CURRENT.get();
  private final Thread thread = Thread.currentThread();
  private final List<Claim> claims = new ArrayList<>();

  /** The innermost scope that a user opened, from this one outwards. */
  private final @Nullable MemoryScope users;

  private int pruneAt = 256;
  private int blocks;
  private long bytes;
  private boolean crowded;
  private boolean closed;

  private MemoryScope(boolean byUser) {
    users = byUser ? this : parent == null ? null : parent.users;
  }

  /** Opens a scope for the temporaries of one call. */
  public static MemoryScope open() {
    MemoryScope scope = new MemoryScope(false);
    CURRENT.set(scope);
    return scope;
  }

  /** Opens a scope that is a user's promise to free memory, so that the pool need not collect. */
  public static MemoryScope openForUser() {
    MemoryScope scope = new MemoryScope(true);
    CURRENT.set(scope);
    return scope;
  }

  /** Runs a computation whose arrays join no scope that is open now, as a cache needs. */
  public static <T> T outside(Supplier<T> computation) {
    return within(null, computation);
  }

  /** Runs a user's code inside a call, whose own scopes must not free what that code makes. */
  public static <T extends @Nullable Object> T asUser(Supplier<T> code) {
    MemoryScope open = CURRENT.get();
    return within(open == null ? null : open.users, code);
  }

  private static <T extends @Nullable Object> T within(
      @Nullable MemoryScope scope, Supplier<T> code) {
    MemoryScope open = CURRENT.get();
    CURRENT.set(scope);
    try {
      return code.get();
    } finally {
      CURRENT.set(open);
    }
  }

  /** Takes an array out of every scope: only its release or the collector frees it. */
  public static Strided detach(Strided array) {
    move(array.buffer(), null);
    return array;
  }

  /** Lets a new array live as long as {@code owner}, from which it was derived. */
  public static void keepWith(Strided array, Strided owner) {
    Claim claim = array.buffer().claim;
    claim.scope = null;
    Pool.SHARED.attach(claim, owner.buffer().claim);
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
        move(buffer, parent);
        return;
      }
    }
  }

  private static void move(Buffer buffer, @Nullable MemoryScope heir) {
    buffer.requireLive();
    MemoryScope old = buffer.scope();
    Claim claim = buffer.claim;
    claim.owner = null;
    if (heir == null) {
      claim.scope = null;
    } else {
      heir.adopt(claim);
    }
    if (old != null && old.users != null && (heir == null || heir.users == null)) {
      Pool.SHARED.escape(claim.lease);
    }
  }

  /** Releases an array now if it belongs to this scope. Other arrays stay as they are. */
  public void free(Strided array) {
    if (owns(array)) {
      array.release();
    }
  }

  /**
   * As {@link #free(Strided)}, unless it is among the arrays still needed. Those of them that were
   * to live as long as it does join this scope instead.
   */
  public void free(Strided array, List<Buffer> needed) {
    Buffer buffer = array.buffer();
    if (!owns(array) || needed.contains(buffer)) {
      return;
    }
    for (Buffer other : needed) {
      for (Claim above = other.claim.owner; above != null; above = above.owner) {
        if (above == buffer.claim) {
          move(other, this);
        }
      }
    }
    array.release();
  }

  /** Returns whether closing this scope would release an array. */
  public boolean owns(Strided array) {
    return array.buffer().claim.scope == this;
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

  /** Returns whether a user's scope will soon free what this thread allocates. */
  static boolean promisesRelease() {
    MemoryScope scope = CURRENT.get();
    for (MemoryScope each = scope; each != null; each = each.parent) {
      if (each.crowded) {
        return false;
      }
    }
    return scope != null && scope.users != null;
  }

  void adopt(Claim claim) {
    claim.scope = this;
    if (claims.size() >= pruneAt) {
      prune();
      crowded |= claims.size() >= MANY_SMALL_BLOCKS;
    }
    claims.add(claim);
    if (users != null && !crowded && count(claim) && holdsMuch()) {
      prune();
      crowded = holdsMuch();
    }
  }

  private boolean count(Claim claim) {
    if (claim.lease.capacity < COUNTED_BYTES) {
      return false;
    }
    blocks++;
    bytes += claim.lease.capacity;
    return true;
  }

  private boolean holdsMuch() {
    return blocks > MANY_BLOCKS || (blocks > SEVERAL_BLOCKS && bytes > MANY_BYTES);
  }

  private void prune() {
    claims.removeIf(old -> old.isOver() || old.scope != this);
    pruneAt = Math.max(pruneAt, 2 * claims.size());
    blocks = 0;
    bytes = 0;
    claims.forEach(this::count);
  }

  private void releaseAll() {
    closed = true;
    for (Claim claim : claims) {
      if (claim.scope == this) {
        claim.release();
      }
    }
    claims.clear();
  }

  private void requireOwnThread() {
    if (Thread.currentThread() != thread) {
      throw new IllegalStateException("a scope belongs to the thread that opened it, " + thread);
    }
  }
}
