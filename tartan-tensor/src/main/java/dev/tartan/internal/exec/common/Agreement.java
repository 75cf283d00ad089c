package dev.tartan.internal.exec.common;

import dev.tartan.comm.Communicator;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Turns a failure on one rank into the same exception on all.
 *
 * <p>Rules alternate between local work and exchanges, and never catch. Work that may fail is
 * announced, from facts that all ranks share. The next exchange, or the operation's end, then
 * begins with a round of agreement, which a rank that has failed joins with its exception.
 */
final class Agreement {
  private final Communicator comm;

  /** Whether announced work has not been agreed on yet. */
  private boolean pending;

  /** Whether all work of the running operation counts as announced. */
  private boolean watching;

  /** What all ranks have thrown, and so need not agree on again as operations unwind. */
  private @Nullable Throwable shared;

  Agreement(Communicator comm) {
    this.comm = comm;
  }

  /** Runs an operation. It starts unwatched, even within one that is watched. */
  <T> T operation(Supplier<T> work) {
    boolean outerWatches = watching;
    watching = false;
    try {
      T result = work.get();
      meet();
      return result;
    } catch (RuntimeException | OutOfMemoryError failure) {
      share(failure);
      throw failure;
    } finally {
      watching = outerWatches;
      pending = outerWatches;
    }
  }

  void announce() {
    pending = true;
  }

  void watch() {
    watching = true;
    pending = true;
  }

  void meet() {
    if (pending) {
      agree(() -> {});
      pending = watching;
    }
  }

  @SuppressWarnings("ReferenceEquality")
  private void share(Throwable failure) {
    if (pending && failure != shared) {
      agree(
          () -> {
            if (failure instanceof Error error) {
              throw error;
            }
            throw (RuntimeException) failure;
          });
    }
  }

  private void agree(Runnable step) {
    try {
      comm.agree(step);
    } catch (RuntimeException | Error failure) {
      shared = failure;
      throw failure;
    }
  }
}
