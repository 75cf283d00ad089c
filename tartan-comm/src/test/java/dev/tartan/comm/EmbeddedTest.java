package dev.tartan.comm;

import static dev.tartan.comm.Contract.assertMentions;
import static dev.tartan.comm.Contract.assertRefused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.tartan.array.Monoid;
import java.io.IOException;
import java.lang.reflect.Method;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

class EmbeddedTest {
  @TestFactory
  Stream<DynamicTest> contract() {
    return Contract.clauses(true).stream()
        .flatMap(clause -> IntStream.of(1, 2, 3, 4, 7).mapToObj(ranks -> test(clause, ranks)));
  }

  private static DynamicTest test(Method clause, int ranks) {
    return DynamicTest.dynamicTest(
        clause.getName() + " on " + ranks,
        () -> Communicator.run(ranks, comm -> clause.invoke(null, comm)));
  }

  private static String failureOf(int ranks, Communicator.Body body) {
    return assertThrows(RankFailedException.class, () -> Communicator.run(ranks, body))
        .getMessage();
  }

  @Test
  void aThrowEndsAllRanksWithItsCause() {
    IOException cause = new IOException("disk");
    Communicator.Body body =
        comm -> {
          if (comm.rank() == 2) {
            throw cause;
          }
          comm.allReduce(new long[100_000], Monoid.SUM);
        };
    RankFailedException failed =
        assertThrows(RankFailedException.class, () -> Communicator.run(4, body));
    assertSame(cause, failed.getCause());
    assertEquals(2, failed.rank());
  }

  @Test
  void aRankThatLeftIsNamed() {
    String message =
        failureOf(
            3,
            comm -> {
              if (comm.rank() != 1) {
                comm.barrier();
              }
            });
    assertMentions(message, "rank 1: left", "ranks 0, 2", "barrier at EmbeddedTest.java:");
  }

  @Test
  void deadlocksAreReported() {
    assertMentions(
        failureOf(2, comm -> comm.tagged(4).receive(int[].class, 1 - comm.rank())),
        "deadlock",
        "rank 0: waiting for a message from rank 1 with tag 4 in receive at EmbeddedTest.java:");
    assertMentions(
        failureOf(2, comm -> comm.send(new byte[9000], 1 - comm.rank())),
        "rank 1: waiting for rank 0 to receive 9000 bytes");
    assertMentions(failureOf(1, comm -> comm.probe(0)), "deadlock");
    assertMentions(
        failureOf(
            2,
            comm -> {
              RequestPool pool = new RequestPool();
              pool.add(comm.startReceive(new int[1], Messenger.ANY_SOURCE));
              pool.awaitAny();
            }),
        "deadlock");
  }

  @Test
  void anInterruptOfALongWaitEndsTheRun() {
    Communicator.Body body =
        comm -> {
          if (comm.rank() == 0) {
            Thread.currentThread().interrupt();
          }
          // Rank 1 never comes, yet keeps running until the run has failed.
          while (comm.rank() == 1 && comm.tryProbe(0).isEmpty()) {
            Thread.sleep(10);
          }
          comm.barrier();
        };
    assertMentions(failureOf(2, body), "CancellationException", "barrier at EmbeddedTest.java:");
  }

  @Test
  void aForgottenRequestIsReported() {
    assertMentions(failureOf(2, Communicator::startBarrier), "without awaiting its barrier");
  }

  @Test
  void aCommunicatorEndsWithItsBody() {
    AtomicReference<Communicator> escaped = new AtomicReference<>();
    Communicator.run(2, escaped::set);
    assertThrows(IllegalStateException.class, () -> escaped.get().barrier());
    assertRefused(IllegalArgumentException.class, () -> Communicator.run(0, _ -> {}), "at least 1");
  }

  @Test
  void theLocalCommunicatorServesManyThreads() {
    Communicator.local().close();
    IntStream.range(0, 500)
        .parallel()
        .forEach(
            i ->
                assertArrayEquals(
                    new int[] {i}, Communicator.local().allReduce(new int[] {i}, Monoid.SUM)));
  }

  @Test
  void sixtyFourRanksMakeAGrid() {
    Communicator.run(
        64,
        comm -> {
          assertEquals(-1, comm.allReduce(1L << comm.rank(), Monoid.SUM));
          assertArrayEquals(
              new int[] {8, 2, 4}, comm.grid(new int[] {0, 2, 0}, new boolean[3]).extents());
        });
  }
}
