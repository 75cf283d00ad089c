package dev.tartan.cli;

import static dev.tartan.array.DType.FLOAT64;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.io.TensorFiles;
import dev.tartan.testkit.MpiLauncher;
import dev.tartan.testkit.Subprocess;
import dev.tartan.testkit.Subprocess.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A signal ends the whole job, and leaves no damaged file and no process behind. */
class SignalsTest {
  private static final int SIDE = 600;

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "OPEN_MPI, contraction, KILL, rank",
    "MPICH, contraction, KILL, rank",
    "OPEN_MPI, write, KILL, rank",
    "MPICH, write, KILL, rank",
    "OPEN_MPI, write, INT, launcher",
    "MPICH, contraction, INT, launcher"
  })
  void underMpi(MpiLauncher launcher, String during, String signal, String victim)
      throws Exception {
    assertEndedCleanly(launcher.launch(2, job(during, signal, victim)));
  }

  @Test
  void ctrlCOnEmbeddedRanksAlsoRemovesTheUnfinishedFile() throws Exception {
    assertEndedCleanly(job("write", "INT", "rank"));
    assertFalse(isWriting(folder));
  }

  private Subprocess job(String during, String signal, String victim) {
    return Subprocess.java(
        List.of("-Dtartan.ranks=2", "-XX:TieredStopAtLevel=1"),
        Job.class,
        folder,
        during,
        signal,
        victim);
  }

  private void assertEndedCleanly(Subprocess job) throws Exception {
    // A test run in the background inherits an ignored SIGINT.
    Result result =
        job.under(List.of("perl", "-e", "$SIG{INT} = 'DEFAULT'; exec @ARGV")).in(folder).run();
    assertTrue(Files.exists(folder.resolve("signalled")), result.out() + result.err());
    assertNotEquals(0, result.status());
    assertFalse(result.out().contains("hs_err"), result.out());
    for (int rank = 0; rank < 2; rank++) {
      assertEnds(Long.parseLong(Files.readString(folder.resolve("pid" + rank))));
    }
    Tensor saved = TensorFiles.read(World.local(), folder.resolve("out.npy"));
    assertEquals(Math.pow(SIDE, 3), saved.sum().toDouble());
  }

  /** A process that has ended but is not yet reaped has no command. */
  private static void assertEnds(long pid) throws InterruptedException {
    for (int wait = 0;
        ProcessHandle.of(pid).flatMap(process -> process.info().command()).isPresent();
        wait++) {
      assertTrue(wait < 300, "process " + pid + " outlived its job");
      Thread.sleep(Duration.ofMillis(100));
    }
  }

  private static boolean isWriting(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.anyMatch(file -> file.toString().endsWith(".part"));
    }
  }

  /** Saves a product, then contracts or writes without end until rank 1 sends the signal. */
  static final class Job {
    private Job() {}

    static void main(String[] args) {
      Path folder = Path.of(args[0]);
      boolean writes = args[1].equals("write");
      World.run(
          world -> {
            Files.writeString(
                folder.resolve("pid" + world.rank()), Long.toString(ProcessHandle.current().pid()));
            Tensor ones = world.split(0).ones(FLOAT64, SIDE, SIDE);
            Tensor product = ones.matmul(ones);
            TensorFiles.write(product, folder.resolve("out.npy"));
            if (world.rank() == 1) {
              Thread.ofPlatform().daemon().start(() -> signal(folder, writes, args[2], args[3]));
            }
            while (true) {
              if (writes) {
                TensorFiles.write(product, folder.resolve("out.npy"));
              } else {
                product = ones.matmul(ones);
              }
            }
          });
    }

    private static void signal(Path folder, boolean writes, String signal, String victim) {
      ProcessHandle target = ProcessHandle.current();
      if (victim.equals("launcher")) {
        // MPICH has a proxy between the launcher and its ranks.
        do {
          target = target.parent().orElseThrow();
        } while (target.info().command().orElseThrow().contains("proxy"));
      }
      try {
        Files.createFile(folder.resolve("signalled"));
        do {
          Thread.sleep(Duration.ofMillis(5));
        } while (writes && !isWriting(folder));
        Subprocess.of("sh", "-c", "kill -s " + signal + " " + target.pid()).run();
      } catch (IOException | InterruptedException e) {
        throw new IllegalStateException(e);
      }
    }
  }
}
