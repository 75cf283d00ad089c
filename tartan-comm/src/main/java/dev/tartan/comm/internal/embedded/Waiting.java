package dev.tartan.comm.internal.embedded;

import java.lang.foreign.MemorySegment;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** How a rank waits for another, and is woken by it. Ranks are numbered as in the whole job. */
interface Waiting {
  /** Returns once the condition holds, or throws because it never will. */
  void until(int rank, BooleanSupplier condition, Supplier<String> waitsFor);

  void wake(int rank);

  /** Whether the job has failed, so that no rank should go on. */
  boolean hasFailed();

  /** Copies between two ranks' buffers and returns true, unless the job has failed. */
  default boolean copy(MemorySegment from, MemorySegment to, long bytes) {
    MemorySegment.copy(from, 0, to, 0, bytes);
    return true;
  }
}
