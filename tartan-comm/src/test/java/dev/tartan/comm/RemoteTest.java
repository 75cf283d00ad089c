package dev.tartan.comm;

import static dev.tartan.comm.Contract.assertMentions;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.tartan.comm.internal.remote.RemoteJob;
import dev.tartan.comm.internal.remote.Station;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CyclicBarrier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Stations whose frames go straight to each other. */
class RemoteTest {
  /** Returns what each rank threw, or "returned". */
  private static List<String> outcomes(int ranks, Communicator.Body body) {
    Station[] stations = new Station[ranks];
    CyclicBarrier made = new CyclicBarrier(ranks);
    List<CompletableFuture<String>> running =
        IntStream.range(0, ranks)
            .mapToObj(
                rank ->
                    CompletableFuture.supplyAsync(
                        () -> {
                          Station.Wire wire = (to, frame) -> stations[to].deliver(rank, frame);
                          stations[rank] = new Station(rank, ranks, wire, () -> false);
                          try {
                            made.await();
                            RemoteJob.run(stations[rank], 0, 1, body);
                            return Thread.interrupted() ? "returned, interrupted" : "returned";
                          } catch (Exception e) {
                            return e + " after " + e.getCause();
                          }
                        },
                        Thread.ofPlatform()::start))
            .toList();
    return running.stream().map(CompletableFuture::join).toList();
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 7})
  void contractHolds(int ranks) {
    Communicator.Body all = comm -> Contract.holdAll(comm, true);
    assertEquals(Collections.nCopies(ranks, "returned"), outcomes(ranks, all));
  }

  @Test
  void aFailureStopsRanksThatWaitAndRanksThatDoNot() {
    Communicator.Body body =
        comm -> {
          comm.barrier();
          switch (comm.rank()) {
            case 0 -> comm.send(new byte[1 << 20], 1);
            case 1 -> Thread.sleep(Duration.ofMinutes(5));
            default -> throw new ArithmeticException("the planted cause");
          }
        };
    outcomes(3, body).forEach(outcome -> assertMentions(outcome, "the planted cause"));
  }

  @Test
  void anInterruptedWaitStopsAll() {
    Communicator.Body body =
        comm -> {
          if (comm.rank() == 0) {
            Thread.currentThread().interrupt();
          }
          comm.probe(1 - comm.rank());
        };
    outcomes(2, body).forEach(outcome -> assertMentions(outcome, "interrupted while waiting"));
  }

  @Test
  @EnabledIfEnvironmentVariable(named = "TARTAN_SLOW_TESTS", matches = "true")
  void aRankThatLeftIsNamed() {
    Communicator.Body body =
        comm -> {
          if (comm.rank() == 1) {
            comm.barrier();
          }
        };
    for (String outcome : outcomes(2, body)) {
      assertMentions(outcome, "rank 0: left", "barrier at RemoteTest.java:");
    }
  }
}
