package dev.tartan.comm.internal.transport;

import java.time.Duration;
import java.util.concurrent.CancellationException;

/**
 * What an interrupt does to a rank that waits for others. A short wait completes and leaves the
 * flag set. A long one ends the job, since the others cannot be called back from the same call.
 */
public final class Interrupts {
  /** A wait is long from here on. */
  public static final long SHORT_WAIT_NANOS = Duration.ofMillis(800).toNanos();

  private Interrupts() {}

  /** Whether the current thread must give up a wait that began at this {@code nanoTime}. */
  public static boolean endWaitSince(long start) {
    return Thread.currentThread().isInterrupted() && System.nanoTime() - start > SHORT_WAIT_NANOS;
  }

  /** The cause with which the job ends. */
  public static CancellationException cause() {
    return new CancellationException(
        "interrupted while waiting for other ranks in " + CallSite.here());
  }
}
