package dev.tartan.array.internal;

import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** The memory behind an array and all its views. It is not zeroed. */
public final class Buffer {
  /** Keeps a buffer's memory from reuse until closed, even if the buffer is released. */
  public interface Pin extends AutoCloseable {
    @Override
    void close();
  }

  final Claim claim;
  private final Block block;
  private final long start;
  private final long byteSize;

  Buffer(Block block, long start, long byteSize) {
    this.claim = new Claim(block.lease);
    this.block = block;
    this.start = start;
    this.byteSize = byteSize;
  }

  /** Allocates a buffer that belongs to this thread's open scope, if there is one. */
  public static Buffer allocate(long bytes) {
    Buffer buffer =
        bytes <= Slab.LARGEST_SLOT
            ? Slab.allocate((int) bytes)
            : new Buffer(new Block(bytes, MemoryScope.promisesRelease()), 0, bytes);
    MemoryScope scope = MemoryScope.current();
    if (scope != null) {
      scope.adopt(buffer.claim);
    }
    return buffer;
  }

  /** Returns a buffer on another library's memory. It joins no scope, and is not counted. */
  static Buffer foreign(MemorySegment memory) {
    return new Buffer(new Block(new Foreign(memory)), 0, memory.byteSize());
  }

  /**
   * Returns a buffer on the same memory that is released on its own, by this thread's open scope if
   * there is one. The memory lasts until both are.
   */
  Buffer share() {
    if (!block.lease.hold(1)) {
      throw useAfterRelease();
    }
    Buffer shared = new Buffer(block, start, byteSize);
    if (isReleased()) {
      shared.release();
      throw useAfterRelease();
    }
    MemoryScope scope = MemoryScope.current();
    if (scope == null) {
      Pool.SHARED.escape(block.lease);
    } else {
      scope.adopt(shared.claim);
    }
    return shared;
  }

  /** Returns whether another buffer or a running operation may be using this one's memory. */
  public boolean isShared() {
    return !block.lease.hasOneHold();
  }

  /** Returns whether another library owns the memory, so that Tartan must not reuse it. */
  public boolean isForeign() {
    return block.foreign != null;
  }

  /** Returns whether a {@link #hold} must keep an arena open, which takes microseconds. */
  boolean isCostlyToHold() {
    return block.foreign != null && block.foreign.closeable;
  }

  /** Returns {@link #address} whether or not the buffer is released, to compare it. */
  long position() {
    return block.lease.address + start;
  }

  public long byteSize() {
    return byteSize;
  }

  /** Returns the first byte's address, which does not keep the buffer alive. */
  public long address() {
    requireLive();
    return position();
  }

  /** Returns the bytes as a segment, which keeps them from the collector. */
  public MemorySegment segment() {
    requireLive();
    return block.segment().asSlice(start, byteSize);
  }

  /** Returns the bytes as a read-only segment that throws once the memory is released. */
  MemorySegment export() {
    MemorySegment bytes =
        block.foreign == null
            ? claim.export(block, start, byteSize).segment
            : block.foreign.segment.asReadOnly();
    requireLive();
    return bytes;
  }

  public boolean isReleased() {
    return claim.isReleased() || (block.foreign != null && block.foreign.isClosed());
  }

  /** Frees the memory, as soon as nothing holds it. Releasing twice does nothing. */
  public void release() {
    claim.release();
  }

  /**
   * Keeps the memory from reuse and from the collector until {@link #letGo}, whatever other threads
   * release meanwhile, and a foreign arena from closing. It throws if the buffer is released
   * already.
   */
  public void hold() {
    if (!block.lease.hold(1)) {
      throw useAfterRelease();
    }
    if (isReleased() || (block.foreign != null && !block.foreign.hold())) {
      block.lease.letGo();
      throw useAfterRelease();
    }
  }

  /** Undoes one {@link #hold}. */
  public void letGo() {
    if (block.foreign != null) {
      block.foreign.letGo();
    }
    try {
      block.lease.letGo();
    } finally {
      Reference.reachabilityFence(block);
    }
  }

  /** As {@link #hold}, with a handle that any thread may close, once or more. */
  public Pin pin() {
    hold();
    AtomicBoolean open = new AtomicBoolean(true);
    return () -> {
      if (open.getAndSet(false)) {
        letGo();
      }
    };
  }

  /** Returns the scope that will release this buffer, or the one that it is derived from. */
  @Nullable MemoryScope scope() {
    Claim root = claim;
    for (Claim above = root.owner; above != null; above = root.owner) {
      root = above;
    }
    return root.scope;
  }

  /** Throws if the memory was released. */
  public void requireLive() {
    if (isReleased()) {
      throw useAfterRelease();
    }
  }

  private IllegalStateException useAfterRelease() {
    if (block.foreign != null && block.foreign.isClosed()) {
      return Foreign.closed();
    }
    return new IllegalStateException(
        "this array's memory was released when its scope closed, or by hand; call scope.keep on what must"
            + " outlive the scope");
  }
}
