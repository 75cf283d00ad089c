package dev.tartan.comm;

import static dev.tartan.comm.Contract.assertMentions;
import static org.junit.jupiter.api.Assertions.assertAll;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.array.Monoid;
import dev.tartan.testkit.MpiLauncher;
import dev.tartan.testkit.Subprocess;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.function.Executable;

/** MPI with no option set. The jobs mostly sleep, so they run side by side. */
class NoHangTest {
  private static final Duration PROMISED = Duration.ofSeconds(30);

  @Test
  void aCallOnOneRankEndsTheJob() {
    List<Runnable> jobs = new ArrayList<>();
    for (MpiLauncher mpi : MpiLauncher.values()) {
      jobs.add(reported(mpi, Mistakes.A_CALL_ON_ONE_RANK));
    }
    sideBySide(jobs);
  }

  @Test
  @EnabledIfEnvironmentVariable(named = "TARTAN_SLOW_TESTS", matches = "true")
  void everyMistakeIsReportedAndASlowRankIsNot() {
    List<Runnable> jobs = new ArrayList<>();
    for (MpiLauncher mpi : MpiLauncher.values()) {
      Subprocess slow = mpi.launch(4, MpiTest.job(Sleeper.class, List.of()));
      jobs.add(() -> assertEquals("sum 3, message 7", slow.run().succeeded().out().strip()));
    }
    for (Mistakes mistake : Mistakes.values()) {
      for (MpiLauncher mpi : MpiLauncher.values()) {
        jobs.add(reported(mpi, mistake));
      }
    }
    sideBySide(jobs);
  }

  private static Runnable reported(MpiLauncher mpi, Mistakes mistake) {
    Subprocess job = mpi.launch(mistake.ranks(), MpiTest.job(Mistakes.class, List.of(), mistake));
    return () -> {
      Subprocess.Result result = job.run();
      long end = System.currentTimeMillis();
      String all = mpi + " " + mistake + ": " + result.out() + result.err();
      assertNotEquals(0, result.status(), all);
      assertFalse(result.out().contains("went on"), all);
      assertMentions(all, mistake.words().toArray(String[]::new));
      long made = Long.parseLong(result.out().lines().findFirst().orElseThrow());
      assertTrue(end - made < PROMISED.toMillis(), (end - made) + " ms for " + all);
    };
  }

  private static void sideBySide(List<Runnable> jobs) {
    try (ExecutorService threads = Executors.newFixedThreadPool(8)) {
      List<? extends Future<?>> running = jobs.stream().map(threads::submit).toList();
      assertAll(running.stream().<Executable>map(job -> job::get));
    }
  }

  /** While rank 0 sleeps, rank 1 waits for its message, 2 waits in a collective, and 3 has left. */
  static final class Sleeper {
    private Sleeper() {}

    static void main() {
      Communicator.run(
          comm -> {
            Communicator three = comm.split(comm.rank() / 3);
            int message = 0;
            if (comm.rank() == 0) {
              Thread.sleep(Duration.ofSeconds(50));
              comm.send(7, 1);
            } else if (comm.rank() == 1) {
              message = comm.receive(int.class, Messenger.ANY_SOURCE);
            }
            long sum = three.allReduce(comm.rank(), Monoid.SUM);
            if (comm.rank() == 1) {
              System.out.println("sum " + sum + ", message " + message);
            }
          });
    }
  }
}
