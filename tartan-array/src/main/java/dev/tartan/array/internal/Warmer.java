package dev.tartan.array.internal;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;

/** The thread that exercises the kernels of {@link Warmup}s, in bursts that grow ever rarer. */
final class Warmer {
  private static final long BURST_NANOS = 2_000_000;
  private static final int BURST_RUNS = 64;

  /** The pauses between this many bursts add up to about five minutes. */
  private static final int MOST_BURSTS = 150;

  private static final double PAUSE_GROWTH = 1.07;

  private static final Queue<Warmup> ARRIVALS = new ConcurrentLinkedQueue<>();

  private static final Thread THREAD =
      Thread.ofPlatform()
          .name("tartan-warmer")
          .daemon()
          .inheritInheritableThreadLocals(false)
          .unstarted(() -> new Warmer().serve());

  static {
    THREAD.start();
  }

  private final ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
  private final List<Trainee> trainees = new ArrayList<>();

  private Warmer() {}

  static void add(Warmup warmup) {
    ARRIVALS.add(warmup);
    LockSupport.unpark(THREAD);
  }

  private void serve() {
    while (true) {
      for (Warmup warmup = ARRIVALS.poll(); warmup != null; warmup = ARRIVALS.poll()) {
        admit(warmup);
      }
      trainees.removeIf(Trainee::trainIfDue);
      long pause = Long.MAX_VALUE;
      for (Trainee trainee : trainees) {
        pause = Math.min(pause, trainee.due - System.nanoTime());
      }
      Thread.interrupted();
      if (!ARRIVALS.isEmpty()) {
        continue;
      }
      if (trainees.isEmpty()) {
        LockSupport.park();
      } else {
        LockSupport.parkNanos(pause);
      }
    }
  }

  private void admit(Warmup warmup) {
    try {
      Runnable exercise = warmup.prepare();
      if (exercise != null) {
        exercise.run();
        trainees.add(new Trainee(warmup, exercise));
      }
    } catch (RuntimeException | LinkageError e) {
      Warnings.once("a SIMD kernel cannot be loaded, so its slower twin runs instead: " + e);
    }
  }

  private final class Trainee {
    private final Warmup warmup;
    private final Runnable exercise;
    private int bursts;
    private long due = System.nanoTime();

    Trainee(Warmup warmup, Runnable exercise) {
      this.warmup = warmup;
      this.exercise = exercise;
    }

    /** Returns whether training is over. */
    boolean trainIfDue() {
      long start = System.nanoTime();
      if (start - due < 0) {
        return false;
      }
      long allocated = threads.getCurrentThreadAllocatedBytes();
      exercise.run();
      if (threads.getCurrentThreadAllocatedBytes() == allocated) {
        warmup.finish();
        return true;
      }
      for (int run = 1; run < BURST_RUNS && System.nanoTime() - start < BURST_NANOS; run++) {
        exercise.run();
      }
      due = System.nanoTime() + (long) (BURST_NANOS / 2.0 * Math.pow(PAUSE_GROWTH, bursts));
      return ++bursts == MOST_BURSTS;
    }
  }
}
