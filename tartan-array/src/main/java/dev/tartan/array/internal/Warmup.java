package dev.tartan.array.internal;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Decides when a SIMD kernel takes over from a twin that gives the same bits. Until the optimising
 * compiler has compiled it, such a kernel allocates every vector, and crawls. So the twin runs
 * first; once it has done enough work, a background thread exercises the kernel on scratch data,
 * until it no longer allocates. If that never happens, the twin stays.
 *
 * <p>With {@code -Dtartan.warmup=false}, every kernel runs from its first call.
 */
public final class Warmup {
  private static final boolean SKIPPED = "false".equals(System.getProperty("tartan.warmup"));

  private final Supplier<@Nullable Runnable> preparation;
  private long remaining;
  private volatile boolean started;
  private volatile boolean ready;

  /**
   * Makes the gate of one kernel.
   *
   * @param threshold the work, in the units given to {@link #ready}, that is worth a compilation
   * @param preparation loads the kernel, on the background thread. It returns a short run that
   *     allocates nothing itself and takes every branch of the kernel, since the compiler leaves
   *     out those that it has not seen taken; or null if there is no kernel.
   */
  public Warmup(long threshold, Supplier<@Nullable Runnable> preparation) {
    this.remaining = threshold;
    this.preparation = preparation;
  }

  /** Returns whether the kernel should do some work; if not, counts it as the twin's. */
  public boolean ready(long work) {
    if (ready) {
      return true;
    }
    if (started) {
      return false;
    }
    // Threads that race lose a little of the count.
    remaining -= work;
    if (remaining <= 0 || SKIPPED) {
      start();
    }
    return ready;
  }

  /** Chooses the kernel, compiled or not, or else the twin, until this is called again. */
  public synchronized void force(boolean kernel) {
    ready = kernel && preparation.get() != null;
    started = true;
  }

  @Nullable Runnable prepare() {
    return preparation.get();
  }

  void finish() {
    ready = true;
  }

  private synchronized void start() {
    if (started) {
      return;
    }
    if (SKIPPED) {
      force(true);
    } else {
      started = true;
      Warmer.add(this);
    }
  }
}
