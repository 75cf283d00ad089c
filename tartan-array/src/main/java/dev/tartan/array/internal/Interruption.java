package dev.tartan.array.internal;

import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/**
 * Lets an interrupt end the operation that a thread is running. Kernels ask between pieces of work.
 * An operation that ends soon after the interrupt completes, and the flag stays set either way.
 */
public final class Interruption implements AutoCloseable {
  private static final ThreadLocal<@Nullable Interruption> CURRENT = new ThreadLocal<>();
  private static final long GRACE_NANOS = 250_000_000;

  private final @Nullable Interruption outer = CURRENT.get();

  /** The outermost operation's watch, or null while the work must not stop. */
  private final @Nullable Watch watch;

  private static final class Watch {
    final Thread thread = Thread.currentThread();
    volatile long deadline;
  }

  private Interruption(@Nullable Watch watch) {
    this.watch = watch;
    CURRENT.set(this);
  }

  /** Starts an operation on this thread, or a part of the one that is running. */
  public static Interruption allow() {
    Interruption running = CURRENT.get();
    return new Interruption(running == null ? new Watch() : running.watch);
  }

  /** Starts work that must go on to its end, because other ranks wait for it. */
  public static Interruption defer() {
    return new Interruption(null);
  }

  /** Returns the operation that this thread is running, for its helpers to {@link #join}. */
  public static @Nullable Interruption current() {
    return CURRENT.get();
  }

  /** Makes this thread's work a part of another thread's operation. */
  public static Interruption join(@Nullable Interruption operation) {
    return new Interruption(operation == null ? null : operation.watch);
  }

  /** Throws {@link CancellationException} if the operation is to end. */
  public static void check() {
    Interruption running = CURRENT.get();
    Watch watch = running == null ? null : running.watch;
    if (watch == null || (watch.deadline == 0 && !watch.thread.isInterrupted())) {
      return;
    }
    if (watch.deadline == 0) {
      notice();
    } else if (System.nanoTime() - watch.deadline > 0) {
      throw new CancellationException("the operation was ended by an interrupt of its thread");
    }
  }

  /** Starts the grace period. A thread that clears its flag to wait calls this for its helpers. */
  static void notice() {
    Interruption running = CURRENT.get();
    Watch watch = running == null ? null : running.watch;
    if (watch != null && watch.deadline == 0) {
      watch.deadline = (System.nanoTime() + GRACE_NANOS) | 1;
    }
  }

  @Override
  public void close() {
    CURRENT.set(outer);
  }
}
