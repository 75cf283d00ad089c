package dev.tartan.array.internal;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The process's kernel threads. Unlike a ForkJoinPool's, they spin briefly before they park: a
 * wake-up takes longer than many kernels of an iterative solver.
 */
final class Workers {
  private static final long SPIN_NANOS = 60_000;

  /** One entry for each helper that a job could still use. */
  private static final Queue<Job> INVITATIONS = new ConcurrentLinkedQueue<>();

  private static final ConcurrentLinkedDeque<Thread> PARKED = new ConcurrentLinkedDeque<>();

  static {
    for (int i = 1; i < Parallel.processThreads(); i++) {
      Thread.ofPlatform()
          .name("tartan-kernel-" + i)
          .daemon()
          .inheritInheritableThreadLocals(false)
          .start(Workers::serve);
    }
  }

  private Workers() {}

  static void run(int count, int helpers, IntConsumer task) {
    Job job = new Job(count, task);
    for (int i = 0; i < helpers; i++) {
      INVITATIONS.add(job);
      LockSupport.unpark(PARKED.pollFirst());
    }
    job.work();
    job.await();
  }

  private static void serve() {
    while (true) {
      nextJob().work();
    }
  }

  private static Job nextJob() {
    long start = System.nanoTime();
    while (true) {
      Job job = INVITATIONS.poll();
      if (job != null) {
        return job;
      }
      if (System.nanoTime() - start < SPIN_NANOS) {
        Thread.onSpinWait();
        continue;
      }
      PARKED.addFirst(Thread.currentThread());
      if (INVITATIONS.isEmpty()) {
        Thread.interrupted();
        LockSupport.park();
      }
      PARKED.remove(Thread.currentThread());
      start = System.nanoTime();
    }
  }

  private static final class Job {
    private final int count;
    private final Thread caller = Thread.currentThread();
    private final @Nullable Interruption operation = Interruption.current();
    private final AtomicInteger next = new AtomicInteger();
    private final AtomicInteger unfinished;
    private @Nullable Throwable failure;
    private volatile int failedTask = Integer.MAX_VALUE;
    private volatile boolean callerParked;

    /** Cleared at the end, so that an unanswered invitation keeps no array alive. */
    private volatile IntConsumer task;

    Job(int count, IntConsumer task) {
      this.count = count;
      this.task = task;
      this.unfinished = new AtomicInteger(count);
    }

    void work() {
      try (Parallel.Budget _ = Parallel.limit(1);
          Interruption _ = Interruption.join(operation)) {
        for (int i = next.getAndIncrement(); i < count; i = next.getAndIncrement()) {
          try {
            if (i < failedTask) {
              Interruption.check();
              InliningBarrier.call(task, i);
            }
          } catch (RuntimeException | Error e) {
            fail(i, e);
          } finally {
            if (unfinished.decrementAndGet() == 0 && callerParked) {
              LockSupport.unpark(caller);
            }
          }
        }
      }
    }

    /** The earliest task's failure counts, so an error names the first bad row in every run. */
    private synchronized void fail(int number, Throwable thrown) {
      if (number < failedTask) {
        failure = thrown;
        failedTask = number;
      }
    }

    /** Waits through interrupts, since tasks still write to the caller's arrays. */
    void await() {
      long start = System.nanoTime();
      while (unfinished.get() > 0 && System.nanoTime() - start < SPIN_NANOS) {
        Thread.onSpinWait();
      }
      boolean interrupted = false;
      callerParked = true;
      while (unfinished.get() > 0) {
        LockSupport.park(this);
        if (Thread.interrupted()) {
          interrupted = true;
          Interruption.notice();
        }
      }
      if (interrupted) {
        caller.interrupt();
      }
      task = _ -> {};
      Throwable thrown = failure;
      if (thrown instanceof Error error) {
        throw error;
      }
      if (thrown != null) {
        throw (RuntimeException) thrown;
      }
    }
  }
}
