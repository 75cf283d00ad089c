package dev.tartan.array.internal;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class ParallelTest {
  private static long sumBelow(long count) {
    LongAdder sum = new LongAdder();
    Parallel.ranges(count, 1, (from, to) -> sum.add(LongStream.range(from, to).sum()));
    return sum.sum();
  }

  @Test
  void manyCallersEachGetTheirOwnWorkDoneOnce() throws Exception {
    try (ExecutorService callers = Executors.newVirtualThreadPerTaskExecutor()) {
      List<Future<Long>> sums = new ArrayList<>();
      for (long count = 0; count < 500; count++) {
        long each = count;
        sums.add(callers.submit(() -> sumBelow(each)));
      }
      for (int count = 0; count < 500; count++) {
        assertEquals(count * (count - 1L) / 2, sums.get(count).get());
      }
    }
  }

  @Test
  void aFailureReachesTheCallerAndTheThreadsSurvive() {
    RuntimeException failure = new IllegalStateException();
    Runnable failing =
        () ->
            Parallel.tasks(
                8,
                _ -> {
                  throw failure;
                });
    assertSame(failure, assertThrows(IllegalStateException.class, failing::run));
    assertEquals(4950, sumBelow(100));
  }

  @Test
  void theEarliestTasksFailureIsThrownThoughALaterOneFailsSooner() {
    Runnable failing =
        () ->
            Parallel.tasks(
                8,
                task -> {
                  LockSupport.parkNanos(task == 0 ? 50_000_000 : 0);
                  throw new IllegalStateException("task " + task);
                });
    assertEquals("task 0", assertThrows(IllegalStateException.class, failing::run).getMessage());
  }

  @Test
  void aBudgetOfOneKeepsWorkOnTheCaller() {
    Thread caller = Thread.currentThread();
    try (Parallel.Budget _ = Parallel.limit(1)) {
      Parallel.tasks(100, _ -> assertSame(caller, Thread.currentThread()));
    }
    assertEquals(Parallel.processThreads(), Parallel.threads());
  }
}
