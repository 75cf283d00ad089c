package dev.tartan.comm.internal.remote;

import dev.tartan.comm.Communicator;
import dev.tartan.comm.internal.Jobs;
import dev.tartan.comm.internal.embedded.EmbeddedTransport;
import dev.tartan.comm.internal.transport.Transport;
import java.util.stream.IntStream;

/** Runs a body as one of the ranks that a wire joins. */
public final class RemoteJob {
  private RemoteJob() {}

  /**
   * Returns once every rank's body has. If one fails or is lost, this throws on all.
   *
   * @param node as {@link Transport#node}
   */
  public static void run(Station station, int node, int threads, Communicator.Body body)
      throws Exception {
    int[] ranks = IntStream.range(0, station.size()).toArray();
    Transport transport =
        ranks.length == 1 ? EmbeddedTransport.solo() : new RemoteTransport(station, 0, ranks, node);
    try {
      station.setInterruptible(true);
      station.progress();
      Jobs.runRank(body, transport, true, threads);
      station.setInterruptible(false);
      leaveWhateverTheFlag(station);
    } catch (Throwable thrown) {
      String earlier = station.failure();
      station.failAll("rank " + station.rank() + " failed: " + thrown);
      if (earlier == null || String.valueOf(thrown.getMessage()).contains(earlier)) {
        throw thrown;
      }
      throw new IllegalStateException("stopped because " + earlier, thrown);
    }
  }

  /** A body that has returned is not failed by an interrupt that it left pending. */
  private static void leaveWhateverTheFlag(Station station) {
    boolean interrupted = Thread.interrupted();
    station.leave();
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
