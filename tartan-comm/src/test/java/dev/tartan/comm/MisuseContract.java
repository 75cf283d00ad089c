package dev.tartan.comm;

import static dev.tartan.comm.Contract.assertMentions;
import static dev.tartan.comm.Contract.assertRefused;
import static dev.tartan.comm.Contract.longs;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.array.DType;
import dev.tartan.array.Monoid;
import dev.tartan.array.NdArray;
import dev.tartan.array.OutOfNativeMemoryException;
import dev.tartan.array.internal.Strided;
import java.io.UncheckedIOException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.junit.jupiter.api.function.Executable;

/** Bad calls throw on all ranks, and leave the communicator usable. */
final class MisuseContract {
  private static final Class<IllegalArgumentException> REFUSAL = IllegalArgumentException.class;

  private MisuseContract() {}

  static void agreeSpreadsTheFirstFailure(Communicator comm) {
    assertEquals(comm.rank(), comm.agree(comm::rank));
    List<RuntimeException> failures =
        List.of(
            new IndexOutOfBoundsException("index 9"),
            new OutOfNativeMemoryException("8 TiB"),
            new UncheckedIOException("line 3", new NoSuchFileException("a.npy")));
    for (RuntimeException failure : failures) {
      Runnable step =
          () -> {
            if (comm.rank() >= comm.size() / 2) {
              throw comm.rank() == comm.size() / 2 ? failure : new IllegalStateException("later");
            }
          };
      RuntimeException thrown = assertThrows(failure.getClass(), () -> comm.agree(step));
      assertEquals(failure.getMessage(), thrown.getMessage());
      if (failure.getCause() != null) {
        assertInstanceOf(NoSuchFileException.class, thrown.getCause());
      }
    }
  }

  static void badArgumentsEverywhereAreRefused(Communicator comm) {
    long[] data = new long[comm.size()];
    assertRefused(REFUSAL, () -> comm.broadcast(data, -1), "root -1");
    assertRefused(REFUSAL, () -> comm.reduce(data, Monoid.SUM, comm.size()), "root");
    assertRefused(REFUSAL, () -> comm.allReduce(1.0, Monoid.BIT_OR), "bit-or", "FLOAT64");
    assertRefused(REFUSAL, () -> comm.startAllReduce(new float[1], Monoid.BIT_OR), "bit-or");
    assertRefused(REFUSAL, () -> comm.allToAllV(data, new long[comm.size() + 1]), "counts");
    assertRefused(REFUSAL, () -> comm.exchange(data).count(-1).allToAll(), "negative");
    assertRefused(REFUSAL, () -> comm.exchange(data).count(2).allToAll(), "the data has");
    assertRefused(REFUSAL, () -> comm.exchange(data).counts(data).allGather(), "same rows");
    assertRefused(REFUSAL, () -> comm.reduceScatter(data, Monoid.SUM, data), "add up to 0");
    assertRefused(REFUSAL, () -> comm.sparseAllToAll(data, new int[2], new long[2]), "twice");
    assertRefused(REFUSAL, () -> comm.allGather("text"), "needs an array");
    assertRefused(REFUSAL, () -> comm.send(data, comm.size()), "destination");
    assertRefused(REFUSAL, () -> comm.receive(long[].class, -2), "source -2");
    assertRefused(REFUSAL, () -> comm.tagged(32768), "32767");
    NdArray frozen = NdArray.of(data).asReadOnly();
    assertRefused(
        UnsupportedOperationException.class,
        () -> comm.reduction(frozen, Monoid.SUM).inPlace().toAll(),
        "read-only");
    Strided released = Strided.zeros(DType.INT64, 1000);
    released.release();
    assertRefused(
        IllegalStateException.class, () -> comm.allReduce(released, Monoid.SUM), "released");
    assertRefused(
        OutOfNativeMemoryException.class,
        () -> comm.allGather(NdArray.of(new long[1]).broadcastTo(1L << 45)),
        "TiB");
  }

  static void aThrowingOperatorStopsAllRanks(Communicator comm) {
    long[] mine = longs(5000, i -> i == 4999 ? 0 : 1);
    if (comm.size() > 1) {
      assertRefused(
          ArithmeticException.class,
          () -> comm.reductionOfLongs(mine, MisuseContract::divide).toAll(),
          "by zero");
    }
  }

  /** Once compiled, the JVM's own division throws without a message. */
  private static long divide(long dividend, long divisor) {
    if (divisor == 0) {
      throw new ArithmeticException("division by zero");
    }
    return dividend / divisor;
  }

  static void oneRanksErrorInAGatherStopsAll(Communicator comm) {
    assertRefused(
        REFUSAL, () -> comm.exchange(new int[1]).into(new int[0]).gather(0), "the buffer is");
    assertThrows(
        NullPointerException.class, () -> comm.allGather(comm.rank() == 0 ? null : new int[1]));
  }

  static void oneRanksErrorInALargeReductionStopsAll(Communicator comm) {
    NdArray large = NdArray.zeros(DType.INT64, 1 << 19);
    NdArray target = comm.rank() == 0 ? large.slice(0, 0, 1) : large;
    assertRefused(
        REFUSAL, () -> comm.reduction(large, Monoid.SUM).into(target).toAll(), "the buffer is");
    large.fill(1);
    assertEquals(comm.size(), comm.allReduce(large, Monoid.SUM).getLong(-1));
  }

  static void otherThreadsAreRefused(Communicator comm) {
    if (comm.size() > 1) {
      Throwable thrown =
          assertThrows(
              CompletionException.class, () -> CompletableFuture.runAsync(comm::barrier).join());
      assertMentions(thrown.getMessage(), "belongs to the thread");
    }
  }

  static void oneRanksErrorStopsAll(Communicator comm) {
    boolean last = comm.rank() == comm.size() - 1;
    assertRefused(
        REFUSAL,
        () -> comm.reduction(new int[2], Monoid.SUM).into(new int[last ? 3 : 2]).toAll(),
        "the buffer is");
  }

  @Contract.Checked
  static void oneRanksErrorInCountsOrInTheBackgroundStopsAll(Communicator comm) {
    boolean last = comm.rank() == comm.size() - 1;
    assertRefused(
        REFUSAL,
        () -> comm.exchange(new int[comm.size()]).receiveCount(last ? 2 : 1).allToAll(),
        "is 2, but it sends 1");
    assertThrows(
        NullPointerException.class,
        () -> comm.startAllReduce(last ? null : new int[1], Monoid.SUM).await());
  }

  static void mismatchesNameRanksAndSites(Communicator comm) {
    if (comm.size() == 1) {
      return;
    }
    int odd = comm.rank() == 1 ? 1 : 0;
    Executable differentCalls =
        () -> {
          if (odd == 1) {
            comm.barrier();
          } else {
            comm.allReduce(1, Monoid.SUM);
          }
        };
    assertRefused(
        IllegalStateException.class,
        differentCalls,
        "rank 1: barrier",
        "allReduce at MisuseContract.java:");
    assertRefused(REFUSAL, () -> comm.broadcast(1, odd), "root 0", "rank 1: broadcast(root 1)");
    assertRefused(REFUSAL, () -> comm.allGather(odd == 1 ? new int[1] : new float[1]), "float32");
    assertRefused(REFUSAL, () -> comm.allReduce(new int[1 + odd], Monoid.SUM), "shape (2");
    assertRefused(REFUSAL, () -> comm.allToAll(new int[comm.size() * odd]), "parts of 1");
    assertRefused(REFUSAL, () -> comm.allReduce(1, odd == 1 ? Monoid.MIN : Monoid.MAX), "min");
    NdArray table = NdArray.zeros(DType.INT8, 2 + odd, 3 - odd);
    assertRefused(REFUSAL, () -> comm.allReduce(table, Monoid.SUM), "(2, 3)", "(3, 2)");
    assertRefused(REFUSAL, () -> comm.allGather(table), "row shape");
    assertRefused(REFUSAL, () -> comm.broadcastInto(new int[1], odd), "root 0");
    assertRefused(REFUSAL, () -> comm.reduce(new int[1], Monoid.SUM, odd), "root 1");
    NdArray same = NdArray.zeros(odd == 1 ? DType.INT64 : DType.FLOAT64, comm.size());
    assertRefused(REFUSAL, () -> comm.reduction(same, Monoid.SUM).inPlace().toAll(), "float64");
    assertRefused(REFUSAL, () -> comm.exchange(same).into(same.copy()).allToAll(), "float64");
  }

  @Contract.Checked
  static void mismatchesInTheBackgroundThrowToo(Communicator comm) {
    if (comm.size() > 1) {
      int[] data = new int[comm.rank() == 1 ? 1 : 0];
      assertRefused(REFUSAL, () -> comm.startAllReduce(data, Monoid.SUM).await(), "shape");
    }
  }

  /** A contiguous array takes a shortcut, which must meet the general code of the other ranks. */
  static void ranksMayHoldTheirDataDifferently(Communicator comm) {
    NdArray ones = NdArray.of(longs(comm.size(), _ -> 1));
    NdArray mine = comm.rank() % 2 == 0 ? ones : Contract.strided(ones);
    assertEquals(
        comm.size(), comm.reduction(mine, Monoid.SUM).into(ones.copy()).toAll().getLong(0));
    NdArray target = NdArray.zeros(DType.INT64, comm.size());
    assertEquals(1, comm.exchange(mine).into(target).allToAll().data().getLong(-1));
    Neighborhood next = comm.graph(new int[] {(comm.rank() + 1) % comm.size()});
    target.fill(0);
    assertEquals(1, comm.exchange(mine).into(target).neighborAllToAll(next).data().getLong(-1));
  }

  static void aShortCallLeavesAnInterruptPending(Communicator comm) {
    // Warm, so that no rank is long in coming.
    comm.allReduce(1, Monoid.SUM);
    Thread.currentThread().interrupt();
    assertEquals(comm.size(), comm.allReduce(1, Monoid.SUM));
    assertTrue(Thread.interrupted());
  }
}
