package dev.tartan.comm.internal;

import static java.util.Objects.requireNonNull;

import dev.tartan.array.internal.Parallel;
import dev.tartan.array.internal.Settings;
import dev.tartan.comm.Communicator;
import dev.tartan.comm.internal.embedded.EmbeddedJob;
import dev.tartan.comm.internal.embedded.EmbeddedTransport;
import dev.tartan.comm.internal.mpi.Launcher;
import dev.tartan.comm.internal.mpi.MpiJob;
import dev.tartan.comm.internal.transport.Transport;
import java.util.Optional;
import java.util.OptionalInt;

/** Starts bodies on the right transport. */
public final class Jobs {
  private static final Communicator LOCAL =
      new RankCommunicator(new Member(EmbeddedTransport.solo(), new RankState(true)));

  private Jobs() {}

  public static Communicator local() {
    return LOCAL;
  }

  public static void run(Communicator.Body body) {
    requireNonNull(body, "body");
    boolean wantsStrict = wantsStrict();
    Optional<Launcher> launcher = Launcher.in(System.getenv()).filter(MpiJob::isNeededBy);
    if (launcher.isEmpty()) {
      runEmbedded(Settings.positiveInt("tartan.ranks").orElse(1), body);
      return;
    }
    OptionalInt chosenThreads = Settings.positiveInt("tartan.threads");
    MpiJob.run(
        launcher.get(),
        wantsStrict,
        (transport, strict, threads) ->
            runRank(body, transport, strict, chosenThreads.orElse(threads)));
  }

  public static void runEmbedded(int ranks, Communicator.Body body) {
    requireNonNull(body, "body");
    if (ranks < 1) {
      throw new IllegalArgumentException("a run needs at least 1 rank, not " + ranks);
    }
    int threads = Parallel.threads() / ranks;
    EmbeddedJob.run(ranks, transport -> runRank(body, transport, true, threads));
  }

  /** Runs one rank's body on this thread. */
  public static void runRank(
      Communicator.Body body, Transport transport, boolean strict, int threads) throws Exception {
    RankState state = new RankState(strict);
    try (Parallel.Budget _ = Parallel.limit(threads)) {
      body.run(new RankCommunicator(new Member(transport, state)));
    }
    state.end();
  }

  private static boolean wantsStrict() {
    String checks = System.getProperty("tartan.checks", "local");
    if (!checks.equals("local") && !checks.equals("collective")) {
      throw new IllegalArgumentException(
          "-Dtartan.checks=" + checks + ": expected local or collective");
    }
    return checks.equals("collective");
  }
}
