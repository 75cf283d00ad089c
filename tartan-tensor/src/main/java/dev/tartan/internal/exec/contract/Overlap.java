package dev.tartan.internal.exec.contract;

import dev.tartan.array.internal.Interruption;
import dev.tartan.array.internal.MemoryScope;
import dev.tartan.array.internal.Parallel;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;

/**
 * Runs a kernel on another thread while the rank's own thread communicates. Few MPI libraries move
 * a large message unless some thread stays inside them, so non-blocking calls would not overlap.
 */
final class Overlap implements AutoCloseable {
  private static final Executor THREADS =
      Executors.newCachedThreadPool(
          Thread.ofPlatform().daemon().name("tartan-overlap-", 0).factory());

  private final CompletableFuture<?> running;

  /** Starts the kernel, with this thread's budget of threads. */
  Overlap(Runnable kernel) {
    int threads = Parallel.threads();
    Interruption operation = Interruption.current();
    this.running =
        CompletableFuture.runAsync(
            () -> {
              try (MemoryScope _ = MemoryScope.open();
                  Interruption _ = Interruption.join(operation);
                  Parallel.Budget _ = Parallel.limit(threads)) {
                kernel.run();
              }
            },
            THREADS);
  }

  /** Waits for the kernel, and throws what it threw. */
  void await() {
    try {
      running.join();
    } catch (CompletionException wrapped) {
      throw wrapped.getCause() instanceof RuntimeException cause ? cause : wrapped;
    }
  }

  /** Waits for the kernel, so that no failure frees arrays that it still uses. */
  @Override
  public void close() {
    running.exceptionally(_ -> null).join();
  }
}
