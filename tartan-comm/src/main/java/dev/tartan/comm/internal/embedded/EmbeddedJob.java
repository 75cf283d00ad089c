package dev.tartan.comm.internal.embedded;

import dev.tartan.comm.RankFailedException;
import dev.tartan.comm.internal.transport.CallSite;
import dev.tartan.comm.internal.transport.Interrupts;
import dev.tartan.comm.internal.transport.RankReport;
import dev.tartan.comm.internal.transport.Transport;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Runs one thread for each rank, and ends them all when one fails or all wait for each other. */
@SuppressWarnings("ThreadPriorityCheck") // The awaited rank may need this core.
public final class EmbeddedJob implements Waiting {
  /** What each rank runs. */
  public interface RankBody {
    void run(Transport transport) throws Exception;
  }

  private record Wait(BooleanSupplier condition, Supplier<String> waitsFor) {}

  private static final long STACK_BYTES = 8L << 20;
  private static final long SPIN_NANOS = 50_000;
  private static final int YIELDS = 4;

  /** How long the other ranks get to stop after a failure, before and after an interrupt. */
  private static final Duration GRACE = Duration.ofSeconds(3);

  private final Thread[] threads;
  private final @Nullable Wait[] waits;
  private final boolean hasCoreForEachRank;
  private final AtomicInteger copying = new AtomicInteger();
  private int waiting;
  private int running;
  private volatile @Nullable RankFailedException failure;

  private EmbeddedJob(int ranks) {
    threads = new Thread[ranks];
    waits = new Wait[ranks];
    running = ranks;
    hasCoreForEachRank = ranks <= Runtime.getRuntime().availableProcessors();
  }

  /** Runs the body on every rank, and throws the first failure. */
  public static void run(int ranks, RankBody body) {
    EmbeddedJob job = new EmbeddedJob(ranks);
    Group group = new Group(job, IntStream.range(0, ranks).toArray());
    for (int r = 0; r < ranks; r++) {
      int rank = r;
      Transport transport = ranks == 1 ? EmbeddedTransport.solo() : group.transport(rank);
      job.threads[rank] =
          Thread.ofPlatform()
              .name("tartan-rank-" + rank)
              .daemon()
              .stackSize(STACK_BYTES)
              .unstarted(() -> job.runRank(rank, body, transport));
    }
    job.startAndJoin();
  }

  private void runRank(int rank, RankBody body, Transport transport) {
    try {
      body.run(transport);
    } catch (Throwable thrown) {
      fail(rank, thrown);
    } finally {
      leave();
    }
  }

  private synchronized void leave() {
    running--;
    failIfDeadlocked();
    notifyAll();
  }

  private synchronized void startAndJoin() {
    for (int rank = 0; rank < threads.length; rank++) {
      try {
        threads[rank].start();
      } catch (OutOfMemoryError noMoreThreads) {
        running -= threads.length - rank;
        fail(rank, noMoreThreads);
        break;
      }
    }
    try {
      while (running > 0 && failure == null) {
        wait();
      }
      if (!stopsInTime()) {
        Arrays.stream(threads).forEach(Thread::interrupt);
        stopsInTime();
      }
    } catch (InterruptedException interrupt) {
      fail(0, interrupt);
      Arrays.stream(threads).forEach(Thread::interrupt);
      Thread.currentThread().interrupt();
    }
    RankFailedException failed = failure;
    if (failed != null) {
      failed.fillInStackTrace();
      throw failed;
    }
  }

  private synchronized boolean stopsInTime() throws InterruptedException {
    long deadline = System.nanoTime() + GRACE.toNanos();
    while (running > 0 && System.nanoTime() < deadline) {
      TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
    }
    return running == 0;
  }

  private synchronized void fail(int rank, Throwable cause) {
    if (failure == null) {
      failure = new RankFailedException(rank, cause);
      Arrays.stream(threads).forEach(LockSupport::unpark);
      notifyAll();
    }
  }

  @Override
  public boolean hasFailed() {
    return failure != null;
  }

  @Override
  public boolean copy(MemorySegment from, MemorySegment to, long bytes) {
    copying.incrementAndGet();
    try {
      return !hasFailed() && Waiting.super.copy(from, to, bytes);
    } finally {
      copying.decrementAndGet();
    }
  }

  @Override
  public void wake(int rank) {
    LockSupport.unpark(threads[rank]);
  }

  @Override
  public void until(int rank, BooleanSupplier condition, Supplier<String> waitsFor) {
    if (comesTrueSoon(condition)) {
      return;
    }
    setWait(rank, new Wait(condition, waitsFor));
    long start = System.nanoTime();
    boolean interrupted = false;
    try {
      while (!condition.getAsBoolean()) {
        if (interrupted && System.nanoTime() - start > Interrupts.SHORT_WAIT_NANOS) {
          fail(rank, Interrupts.cause());
        }
        RankFailedException failed = failure;
        if (failed != null) {
          // The caller will free its buffers, which another rank may be copying.
          while (copying.get() > 0) {
            Thread.yield();
          }
          throw new IllegalStateException("stopped because " + failed.getMessage());
        }
        if (interrupted) {
          LockSupport.parkNanos(this, start + Interrupts.SHORT_WAIT_NANOS - System.nanoTime());
        } else {
          LockSupport.park(this);
        }
        interrupted |= Thread.interrupted();
      }
    } finally {
      setWait(rank, null);
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private boolean comesTrueSoon(BooleanSupplier condition) {
    if (hasCoreForEachRank) {
      long deadline = System.nanoTime() + SPIN_NANOS;
      while (!condition.getAsBoolean() && System.nanoTime() < deadline) {
        Thread.onSpinWait();
      }
    }
    for (int i = 0; i < YIELDS && !condition.getAsBoolean(); i++) {
      Thread.yield();
    }
    return condition.getAsBoolean();
  }

  private synchronized void setWait(int rank, @Nullable Wait wait) {
    waits[rank] = wait;
    waiting += wait == null ? -1 : 1;
    failIfDeadlocked();
  }

  /** Only a rank that runs can make a condition true, so when none does, none ever will. */
  private void failIfDeadlocked() {
    if (waiting == 0 || waiting < running || failure != null) {
      return;
    }
    for (Wait wait : waits) {
      if (wait != null && wait.condition.getAsBoolean()) {
        return;
      }
    }
    RankReport report = new RankReport();
    int firstWaiting = -1;
    for (int rank = 0; rank < threads.length; rank++) {
      Wait wait = waits[rank];
      if (wait == null) {
        report.add(rank, "left: its body returned");
      } else {
        String site = CallSite.in(threads[rank].getStackTrace());
        report.add(rank, "waiting for " + wait.waitsFor.get() + " in " + site);
        firstWaiting = firstWaiting < 0 ? rank : firstWaiting;
      }
    }
    fail(firstWaiting, new IllegalStateException("deadlock: no rank can go on" + report));
  }
}
