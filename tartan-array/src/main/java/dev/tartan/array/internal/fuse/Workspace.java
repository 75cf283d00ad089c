package dev.tartan.array.internal.fuse;

import dev.tartan.array.internal.Buffer;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * What one thread needs while it runs a loop. Each thread keeps a chain of them, so that a steady
 * run allocates nothing; only large blocks come from the pool each time.
 */
final class Workspace implements AutoCloseable {
  private static final int ALIGNMENT = 64;
  private static final long LARGEST_KEPT = 1 << 18;
  private static final ThreadLocal<Workspace> FIRST = ThreadLocal.withInitial(Workspace::new);

  /** Longs and bytes with arbitrary contents. */
  long[] words = new long[0];

  long address;

  /** The current tile: where it starts along each axis, and its size. */
  final long[] position = new long[Long.SIZE];

  int rows;
  int columns;

  private MemorySegment kept = MemorySegment.NULL;
  private @Nullable Buffer borrowed;
  private @Nullable Workspace next;
  private boolean busy;

  private Workspace() {}

  static Workspace acquire(int words, long bytes) {
    Workspace workspace = FIRST.get();
    while (workspace.busy) {
      if (workspace.next == null) {
        workspace.next = new Workspace();
      }
      workspace = workspace.next;
    }
    workspace.reserve(words, bytes);
    return workspace;
  }

  static long aligned(long bytes) {
    return (bytes + ALIGNMENT - 1) & -ALIGNMENT;
  }

  private void reserve(int wordCount, long bytes) {
    if (words.length < wordCount) {
      words = new long[2 * wordCount];
    }
    if (bytes > LARGEST_KEPT) {
      borrowed = Buffer.allocate(bytes);
      address = borrowed.address();
    } else {
      if (kept.byteSize() < bytes) {
        kept = Arena.ofAuto().allocate(Math.min(LARGEST_KEPT, 2 * bytes), ALIGNMENT);
      }
      address = kept.address();
    }
    busy = true;
  }

  @Override
  public void close() {
    busy = false;
    if (borrowed != null) {
      borrowed.release();
      borrowed = null;
    }
  }
}
