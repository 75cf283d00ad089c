package dev.tartan.array.internal;

import static java.util.Objects.requireNonNull;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Memory that another library owns, and the holds that keep its arena from closing. */
final class Foreign {
  private static final Thread STRANGER = new Thread(null, null, "never started", 0, false);

  /** A scope does not say whether it can be closed; those that can are all of this class. */
  private static final Class<?> SHARED_SCOPE = sharedScope();

  final MemorySegment segment;

  /** Otherwise the memory lasts as long as the segment is reachable. */
  final boolean closeable;

  private int holds;
  private @Nullable ArenaHold hold;

  Foreign(MemorySegment segment) {
    requireWrappable(segment);
    this.segment = segment;
    this.closeable = SHARED_SCOPE.equals(segment.scope().getClass());
  }

  private static void requireWrappable(MemorySegment segment) {
    if (!segment.isNative()) {
      throw new IllegalArgumentException(
          "memory on the Java heap moves, so it cannot be wrapped; copy it with NdArray.of");
    }
    if (!segment.scope().isAlive()) {
      throw closed();
    }
    if (!segment.isAccessibleBy(STRANGER)) {
      throw new IllegalArgumentException(
          "a confined arena cannot be kept open for the threads that compute and communicate;"
              + " use Arena.ofShared() or Arena.ofAuto()");
    }
  }

  boolean isClosed() {
    return closeable && !segment.scope().isAlive();
  }

  /** Returns false if the arena is closed. */
  boolean hold() {
    if (!closeable) {
      return true;
    }
    synchronized (this) {
      if (holds == 0) {
        hold = ArenaHold.take(segment);
        if (hold == null) {
          return false;
        }
      }
      holds++;
      return true;
    }
  }

  void letGo() {
    if (closeable) {
      synchronized (this) {
        if (--holds == 0) {
          requireNonNull(hold).end();
        }
      }
    }
  }

  static IllegalStateException closed() {
    return new IllegalStateException(
        "the arena of this array's memory is closed; copy() what must outlive it");
  }

  @SuppressWarnings("MustBeClosedChecker") // Closing pauses every thread, and it holds nothing.
  private static Class<?> sharedScope() {
    return Arena.ofShared().scope().getClass();
  }
}
