package dev.tartan.array.internal;

import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Splits a kernel over the calling rank's threads. The caller always works too, so a call never
 * waits for a free worker; a call from inside a task runs on its own thread alone.
 */
public final class Parallel {
  private static final ThreadLocal<@Nullable Integer> BUDGET = new ThreadLocal<>();

  private static final int GRAINS_BETWEEN_CHECKS = 64;

  private static int processThreads;

  /** Work on the indices {@code from} (inclusive) to {@code to}. */
  public interface RangeTask {
    void run(long from, long to);
  }

  /** Restores the thread's earlier budget when closed. */
  public interface Budget extends AutoCloseable {
    @Override
    void close();
  }

  private Parallel() {}

  /** Returns the cap for the whole process: {@code tartan.threads}, or else its cores. */
  public static int processThreads() {
    // A race only reads the same value twice.
    if (processThreads == 0) {
      processThreads =
          Settings.positiveInt("tartan.threads").orElse(Runtime.getRuntime().availableProcessors());
    }
    return processThreads;
  }

  /** Returns how many threads a kernel called from this thread may use. */
  public static int threads() {
    Integer budget = BUDGET.get();
    return budget == null ? processThreads() : budget;
  }

  /** Sets this thread's budget, within the process's cap. */
  public static Budget limit(int threads) {
    Integer previous = BUDGET.get();
    BUDGET.set(Math.clamp(threads, 1, processThreads()));
    return () -> BUDGET.set(previous);
  }

  /**
   * Runs tasks 0 to {@code count - 1}, handed out in order to whichever thread is free, and throws
   * the first failure once all have stopped. Tasks must not wait for each other.
   */
  public static void tasks(int count, IntConsumer task) {
    int threads = count <= 1 ? 1 : Math.min(count, threads());
    if (threads > 1) {
      Workers.run(count, threads - 1, task);
      return;
    }
    for (int i = 0; i < count; i++) {
      if (i > 0) {
        Interruption.check();
      }
      InliningBarrier.call(task, i);
    }
  }

  /**
   * Cuts {@code [0, count)} into at most one range a thread, each about {@code grain} or more. A
   * long one is run in pieces, between which an {@link Interruption} may end the work.
   */
  public static void ranges(long count, long grain, RangeTask task) {
    int parts = parts(count, grain);
    if (parts > 1) {
      tasks(
          parts,
          i -> inPieces(boundary(count, parts, i), boundary(count, parts, i + 1), grain, task));
    } else if (count > 0) {
      InliningBarrier.call(_ -> inPieces(0, count, grain, task), 0);
    }
  }

  private static void inPieces(long from, long to, long grain, RangeTask task) {
    long pieces = Math.max(1, (to - from) / Math.max(1, grain) / GRAINS_BETWEEN_CHECKS);
    long length = Math.ceilDiv(to - from, pieces);
    for (long start = from; start < to; start += length) {
      if (start > from) {
        Interruption.check();
      }
      task.run(start, Math.min(to, start + length));
    }
  }

  /** Returns into how many ranges {@link #ranges} would cut the work. */
  public static int parts(long count, long grain) {
    return count / 2 < grain ? 1 : (int) Math.min(threads(), count / Math.max(1, grain));
  }

  /** Returns where part {@code part} of {@code parts} near-equal ones starts. */
  public static long boundary(long count, int parts, int part) {
    return count / parts * part + Math.min(part, count % parts);
  }
}
