package dev.tartan.comm.internal.mpi;

import dev.tartan.comm.internal.transport.CallSite;
import dev.tartan.comm.internal.transport.Pending;
import dev.tartan.comm.internal.transport.RankReport;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BooleanSupplier;

/**
 * How this process waits. MPI's own waits spin, which starves the other ranks when there are more
 * of them than cores; polling yields instead, and lets checked mode notice a rank that left.
 */
final class Progress {
  /** What a rank sent before it left may still be on its way for this long. */
  private static final Duration IN_FLIGHT = Duration.ofSeconds(2);

  private static final int POLLS_PER_LOOK = 256;

  private final boolean polls;
  private final Map<Integer, Pending> farewells = new HashMap<>();

  Progress(boolean polls) {
    this.polls = polls;
  }

  /** The same on all ranks, since blocking and non-blocking collectives do not match in MPI. */
  boolean polls() {
    return polls;
  }

  /** Takes the completion of {@code farewell} to mean that this rank of the job has left. */
  void watch(int rank, Pending farewell) {
    farewells.put(rank, farewell);
  }

  /** Polls until the condition holds, and ends the job if all the peers it needs have left. */
  @SuppressWarnings("ThreadPriorityCheck") // The awaited rank may need this core.
  void until(BooleanSupplier condition, int[] peers) {
    long deadline = Long.MAX_VALUE;
    for (long poll = 1; !condition.getAsBoolean(); poll++) {
      Thread.yield();
      if (poll % POLLS_PER_LOOK == 0 && haveLeft(peers)) {
        deadline = Math.min(deadline, System.nanoTime() + IN_FLIGHT.toNanos());
        if (System.nanoTime() > deadline && !condition.getAsBoolean()) {
          RankReport report = new RankReport();
          Arrays.stream(peers).forEach(peer -> report.add(peer, "left: its body returned"));
          MpiJob.abort(
              new IllegalStateException("deadlock: waiting in " + CallSite.here() + report));
        }
      }
    }
  }

  private boolean haveLeft(int[] peers) {
    for (int peer : peers) {
      Pending farewell = farewells.get(peer);
      if (farewell == null || !farewell.test()) {
        return false;
      }
    }
    return peers.length > 0;
  }
}
