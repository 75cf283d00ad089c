package dev.tartan.array.internal;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The memory behind an array and all its views. It is not zeroed. */
public final class Buffer {
  /** Up to this size, buffers share a slab: tracking one costs more than computing with it. */
  private static final int TINY_BYTES = 256;

  private static final int SLAB_BYTES = 4096;
  private static final int TINY_ALIGNMENT = 16;

  private static volatile @Nullable Slab currentSlab;

  /** A leased block. Its arena is never closed; every segment cut from it keeps the lease alive. */
  private record Block(Lease lease, MemorySegment segment) {
    @SuppressWarnings("MustBeClosedChecker")
    static Block of(long bytes) {
      Arena owner = Arena.ofShared();
      Lease lease = Pool.SHARED.lend(owner.scope(), bytes);
      return new Block(
          lease, MemorySegment.ofAddress(lease.address).reinterpret(bytes, owner, null));
    }
  }

  private record Slab(Block block, AtomicInteger used) {}

  /** Keeps a buffer's memory from reuse until closed, even if the buffer is released. */
  public interface Pin extends AutoCloseable {
    @Override
    void close();
  }

  private final Block block;
  private final long start;
  private final long byteSize;
  private @Nullable MemoryScope scope;
  private boolean released;

  private Buffer(Block block, long start, long byteSize) {
    this.block = block;
    this.start = start;
    this.byteSize = byteSize;
  }

  /** Allocates a buffer that belongs to this thread's open scope, if there is one. */
  public static Buffer allocate(long bytes) {
    Buffer buffer = bytes <= TINY_BYTES ? tiny((int) bytes) : new Buffer(Block.of(bytes), 0, bytes);
    buffer.moveTo(MemoryScope.current());
    return buffer;
  }

  private static Buffer tiny(int bytes) {
    int padded = Math.ceilDiv(bytes, TINY_ALIGNMENT) * TINY_ALIGNMENT;
    Slab slab = currentSlab;
    if (slab != null) {
      int start = slab.used.getAndAdd(padded);
      if (start + padded <= SLAB_BYTES) {
        return new Buffer(slab.block, start, bytes);
      }
    }
    Slab fresh = new Slab(Block.of(SLAB_BYTES), new AtomicInteger(padded));
    currentSlab = fresh;
    return new Buffer(fresh.block, 0, bytes);
  }

  public long byteSize() {
    return byteSize;
  }

  /** Returns the first byte's address, which does not keep the buffer alive. */
  public long address() {
    requireLive();
    return block.lease.address + start;
  }

  /** Returns the bytes as a segment, which keeps them from the collector. */
  public MemorySegment segment() {
    requireLive();
    return block.segment.asSlice(start, byteSize);
  }

  public boolean isReleased() {
    MemoryScope owner = scope;
    return released || (owner != null && owner.isClosed());
  }

  /** Frees the memory now. Releasing twice does nothing. */
  public void release() {
    released = true;
    if (byteSize > TINY_BYTES) {
      Pool.SHARED.end(block.lease);
    }
  }

  /** Protects the memory while another thread or a native library may still use it. */
  public Pin pin() {
    if (isReleased() || !Pool.SHARED.pin(block.lease)) {
      throw useAfterRelease();
    }
    return new Pin() {
      private boolean open = true;

      @Override
      public synchronized void close() {
        if (open) {
          open = false;
          Pool.SHARED.unpin(block.lease);
        }
      }
    };
  }

  @Nullable MemoryScope scope() {
    return scope;
  }

  void moveTo(@Nullable MemoryScope owner) {
    requireLive();
    scope = owner;
    if (byteSize > TINY_BYTES) {
      block.lease.scope = owner;
      if (owner != null) {
        owner.adopt(block.lease);
      }
    }
  }

  /** Throws if the memory was released. */
  public void requireLive() {
    if (isReleased()) {
      throw useAfterRelease();
    }
  }

  private static IllegalStateException useAfterRelease() {
    return new IllegalStateException(
        "this array's memory was released when its scope closed; call scope.keep on what must"
            + " outlive the scope");
  }
}
