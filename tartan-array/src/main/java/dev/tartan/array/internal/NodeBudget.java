package dev.tartan.array.internal;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.tartan.array.OutOfNativeMemoryException;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The default memory limit, as one budget for all ranks of a node. They count the bytes that they
 * hold in a ledger in shared memory. What a rank holds may be idle or garbage, so one that runs
 * short appeals to the others, and each has a thread that then trims its pool.
 */
public final class NodeBudget {
  private static final VarHandle SLOT = JAVA_LONG.arrayElementVarHandle();
  private static final long HELD = 0;
  private static final long APPEALS = 1;

  /** From here on, the last appeal that each rank has answered. */
  private static final long ANSWERS = 2;

  private static final Duration BETWEEN_LOOKS = Duration.ofMillis(50);
  private static final Duration PATIENCE = Duration.ofSeconds(10);

  private static @Nullable MemorySegment ledger;
  private static int rank;
  private static int ranks;
  private static long budget;
  private static long ownBytes;

  private NodeBudget() {}

  public static long ledgerBytes(int ranksOfNode) {
    return (ANSWERS + ranksOfNode) * Long.BYTES;
  }

  /** Shares the budget through a zeroed ledger, unless this process has a limit of its own. */
  public static void join(MemorySegment shared, int rankInNode, int ranksOfNode) {
    if (System.getProperty("tartan.memory") != null) {
      SLOT.setVolatile(shared, 0L, ANSWERS + rankInNode, Long.MAX_VALUE);
      return;
    }
    long limit = Pool.SHARED.limitBytes();
    synchronized (NodeBudget.class) {
      ledger = shared;
      rank = rankInNode;
      ranks = ranksOfNode;
      budget = limit;
      add(shared, HELD, ownBytes);
    }
    Thread.ofPlatform().name("tartan-node-budget").daemon().start(NodeBudget::answerAppeals);
  }

  /** Stops using the ledger, so that it can be unmapped. */
  public static synchronized void leave() {
    ledger = null;
  }

  /** Books a block, or throws. {@code trim} frees what this process does not need. */
  static synchronized void claim(long capacity, Runnable trim) {
    MemorySegment shared = ledger;
    if (shared != null && !book(shared, capacity)) {
      trim.run();
      if (!book(shared, capacity) && !bookAfterAppeal(shared, capacity)) {
        throw new OutOfNativeMemoryException(
            ("cannot allocate %s: the %d ranks of this node share %s, of which this one uses %s and"
                    + " the others %s (-Dtartan.memory gives each its own limit)")
                .formatted(
                    ByteSize.describe(capacity),
                    ranks,
                    ByteSize.describe(budget),
                    ByteSize.describe(ownBytes),
                    ByteSize.describe(get(shared, HELD) - ownBytes)));
      }
    }
    ownBytes += capacity;
  }

  static synchronized void release(long capacity) {
    ownBytes -= capacity;
    if (ledger != null) {
      add(ledger, HELD, -capacity);
    }
  }

  private static boolean book(MemorySegment shared, long capacity) {
    for (long held = get(shared, HELD); held + capacity <= budget; held = get(shared, HELD)) {
      if (SLOT.compareAndSet(shared, 0L, HELD, held, held + capacity)) {
        return true;
      }
    }
    return false;
  }

  private static boolean bookAfterAppeal(MemorySegment shared, long capacity) {
    long appeal = add(shared, APPEALS, 1) + 1;
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (deadline - System.nanoTime() > 0
        && IntStream.range(0, ranks).anyMatch(other -> get(shared, ANSWERS + other) < appeal)) {
      // This rank's pool is locked, but has just been trimmed.
      answer(get(shared, APPEALS));
      LockSupport.parkNanos(BETWEEN_LOOKS.toNanos() / 10);
    }
    return book(shared, capacity);
  }

  private static void answerAppeals() {
    for (long appeal = openAppeal(); appeal >= 0; appeal = openAppeal()) {
      if (appeal > 0) {
        Pool.SHARED.trim();
        answer(appeal);
      }
      LockSupport.parkNanos(BETWEEN_LOOKS.toNanos());
    }
  }

  /** The appeal that this rank has yet to answer: 0 if there is none, -1 after leaving. */
  private static synchronized long openAppeal() {
    if (ledger == null) {
      return -1;
    }
    long latest = get(ledger, APPEALS);
    return latest > get(ledger, ANSWERS + rank) ? latest : 0;
  }

  private static synchronized void answer(long appeal) {
    if (ledger != null && appeal > get(ledger, ANSWERS + rank)) {
      SLOT.setVolatile(ledger, 0L, ANSWERS + rank, appeal);
    }
  }

  private static long get(MemorySegment shared, long slot) {
    return (long) SLOT.getVolatile(shared, 0L, slot);
  }

  private static long add(MemorySegment shared, long slot, long amount) {
    return (long) SLOT.getAndAdd(shared, 0L, slot, amount);
  }
}
