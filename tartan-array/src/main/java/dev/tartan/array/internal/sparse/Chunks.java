package dev.tartan.array.internal.sparse;

import dev.tartan.array.internal.Interruption;
import dev.tartan.array.internal.Parallel;
import java.lang.ref.Reference;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.function.LongBinaryOperator;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A cut of a range into pieces of about equal work, to be shared between this rank's threads. */
public final class Chunks {
  /** Less work than this is not worth waking a thread for. */
  private static final long GRAIN = 1 << 14;

  /** Several chunks for each thread even out what the estimate of work misses. */
  private static final int CHUNKS_PER_THREAD = 8;

  /** An interrupt waits for a chunk, so none has much more work than this. */
  private static final long LONGEST = 1 << 24;

  private static final int MOST_CHUNKS = 1 << 16;

  /** Work on the positions from {@code from} up to {@code to}. */
  @FunctionalInterface
  public interface Body {
    /** Does the work. */
    void run(long from, long to);
  }

  /** Work on a range, with a workspace that no other thread is using. */
  @FunctionalInterface
  interface BodyWith<W> {
    void run(W workspace, long from, long to);
  }

  private final long[] bounds;

  private Chunks(long[] bounds) {
    this.bounds = bounds;
  }

  /** Runs a body over {@code size} positions of equal cost, as {@link #each(Body, Object...)}. */
  public static void each(long size, Body body, Object... addressed) {
    even(size).each(body, addressed);
  }

  /** Chunks of equal length. */
  public static Chunks even(long size) {
    return even(size, 1);
  }

  /** Chunks of equal length, where each position stands for {@code cost} units of work. */
  static Chunks even(long size, long cost) {
    int count = countFor((double) size * cost);
    long[] bounds = new long[count + 1];
    for (int chunk = 1; chunk < count; chunk++) {
      bounds[chunk] = size / count * chunk;
    }
    bounds[count] = size;
    return new Chunks(bounds);
  }

  /** Chunks of whole rows with about equal numbers of entries, each of which has a cost. */
  static Chunks ofRows(Indices starts, long cost) {
    long rows = starts.size() - 1;
    long entries = starts.get(rows);
    int count = countFor((double) (entries + rows) * cost);
    long[] bounds = new long[count + 1];
    for (int chunk = 1; chunk < count; chunk++) {
      bounds[chunk] = starts.lowerBound(entries / count * chunk);
    }
    bounds[count] = rows;
    return new Chunks(bounds);
  }

  private static int countFor(double work) {
    int threads = Parallel.threads();
    int shared =
        threads == 1 ? 1 : Math.clamp((long) (work / GRAIN), 1, threads * CHUNKS_PER_THREAD);
    return Math.clamp((long) (work / LONGEST), shared, Math.max(shared, MOST_CHUNKS));
  }

  /** The number of chunks. */
  public int count() {
    return bounds.length - 1;
  }

  /** Where a chunk starts. */
  public long from(int chunk) {
    return bounds[chunk];
  }

  /** Where a chunk ends. */
  public long to(int chunk) {
    return bounds[chunk + 1];
  }

  /** Where each chunk starts, and then the end of the last. */
  Indices bounds() {
    return Indices.compute(bounds.length, bounds[count()], chunk -> bounds[(int) chunk]);
  }

  /** Runs a task for each chunk's number. */
  public void run(IntConsumer task) {
    Parallel.tasks(count(), task);
  }

  /**
   * Runs a body on each chunk's range.
   *
   * @param addressed what the body reaches by address only, to be kept from the collector
   */
  public void each(Body body, Object... addressed) {
    try {
      run(chunk -> body.run(from(chunk), to(chunk)));
    } finally {
      Reference.reachabilityFence(addressed);
    }
  }

  /** Runs a body on each chunk's range. The calling thread makes a workspace for each worker. */
  <W> void eachWith(Supplier<W> newWorkspace, BodyWith<W> body, Object... addressed) {
    List<W> workspaces =
        Stream.generate(newWorkspace).limit(Math.min(Parallel.threads(), count())).toList();
    AtomicInteger next = new AtomicInteger();
    try {
      Parallel.tasks(
          workspaces.size(),
          worker -> {
            for (int chunk; (chunk = next.getAndIncrement()) < count(); ) {
              Interruption.check();
              body.run(workspaces.get(worker), from(chunk), to(chunk));
            }
          });
    } finally {
      Reference.reachabilityFence(workspaces);
      Reference.reachabilityFence(addressed);
    }
  }

  /** The running totals of a count made on each chunk's range; the last is the whole. */
  public long[] offsets(LongBinaryOperator countInRange) {
    long[] offsets = new long[count() + 1];
    run(chunk -> offsets[chunk + 1] = countInRange.applyAsLong(from(chunk), to(chunk)));
    for (int chunk = 0; chunk < count(); chunk++) {
      offsets[chunk + 1] += offsets[chunk];
    }
    return offsets;
  }

  /** The total of a count made on each chunk's range. */
  public long sum(LongBinaryOperator countInRange) {
    return offsets(countInRange)[count()];
  }
}
