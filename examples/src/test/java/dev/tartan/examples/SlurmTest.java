package dev.tartan.examples;

import static dev.tartan.array.DType.FLOAT64;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.array.Monoid;
import dev.tartan.array.internal.Parallel;
import dev.tartan.array.internal.Progress;
import dev.tartan.io.TensorFiles;
import dev.tartan.testkit.Checkout;
import dev.tartan.testkit.Slurm;
import dev.tartan.testkit.Subprocess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The Slurm lines of docs/clusters.md. */
@EnabledIfEnvironmentVariable(named = "TARTAN_SLOW_TESTS", matches = "true")
class SlurmTest {
  private static final int SIDE = 300;
  private static final String QUICK_START = "-XX:TieredStopAtLevel=1";

  @TempDir Path folder;

  private Subprocess srun(String options, String mode) {
    return Subprocess.java(List.of(QUICK_START), Job.class, folder.resolve("out.npy"), mode)
        .under(List.of(("srun --kill-on-bad-exit " + options).split(" ", -1)));
  }

  @ParameterizedTest
  @CsvSource({
    "--mpi=pmix -N 2 -n 3 -c 1, 3 ranks on 2 nodes with 1 threads",
    "--mpi=pmi2 -N 2 -n 2 -c 2, 2 ranks on 2 nodes with 2 threads",
    "--mpi=pmi2 -n 1 -c 1, 1 ranks on 1 nodes with 1 threads"
  })
  void srunStartsTheRanks(String options, String expected) {
    assertEquals(expected, Slurm.beside(srun(options, "once")).run().succeeded().out().strip());
    assertTheProductIsSaved();
  }

  @Test
  void srunWithoutAnMpiPluginIsRefused() {
    Subprocess.Result result = Slurm.beside(srun("--mpi=none -N 2 -n 2", "once")).run();
    assertNotEquals(0, result.status());
    assertTrue(result.err().contains("PMIx"), result.err());
    assertEquals(List.of(), List.of(folder.toFile().list()));
  }

  @Test
  void scancelDuringAWriteLeavesOnlyTheOldFile() throws IOException {
    String script =
        "\"$@\" >/run/out & until grep -q writing /run/out; do kill -0 $! || exit; sleep 0.1; done;"
            + " scancel 1; wait $!";
    Subprocess job =
        srun("--mpi=pmix -N 2 -n 2", "stalls").under(List.of("sh", "-c", script, "sh"));
    Subprocess.Result result = Slurm.beside(job).run();
    assertNotEquals(0, result.status());
    assertTrue(result.err().contains("CANCELLED"), result.err());
    assertTheProductIsSaved();
    try (Stream<Path> files = Files.list(folder)) {
      assertEquals(List.of(folder.resolve("out.npy")), files.toList());
    }
  }

  @Test
  void aCancelledBatchJobSavesACheckpointFromWhichAnotherGoesOn() throws IOException {
    Path state = folder.resolve("state.npy");
    Path log = Files.createFile(folder.resolve("log"));
    String script =
        """
        sbatch --output="$2" examples/checkpoint.sbatch "$1" 1000000000
        until grep -q from "$2"; do [ -n "$(squeue -h)" ] || exit 1; sleep 0.2; done
        scancel 1
        while [ -n "$(squeue -h)" ]; do sleep 0.2; done
        """;
    // Builds the launcher outside the cluster, which has no network.
    Subprocess.tartan("--help");
    Subprocess.Result batch =
        Slurm.beside(Subprocess.of("sh", "-c", script, "sh", state, log))
            .in(Checkout.path(""))
            .environment(Map.of("TARTAN_OPTS", QUICK_START))
            .run();
    String printed = Files.readString(log);
    assertTrue(printed.contains("saved step"), printed + batch);
    long step = Long.parseLong(printed.replaceFirst("(?s).*saved step (\\d+).*", "$1"));
    assertHoldsStep(state, step);

    Path program = Checkout.path("examples/Checkpoint.java");
    assertEquals(
        List.of("from step " + step, "saved step " + (step + 3)),
        Subprocess.tartan("run", program, state, step + 3)
            .run()
            .succeeded()
            .out()
            .lines()
            .toList());
    assertHoldsStep(state, step + 3);
  }

  private static void assertHoldsStep(Path state, long step) {
    assertArrayEquals(
        LongStream.range(0, 250_000)
            .map(i -> Math.floorMod(i - 500 * step, 250_000) + step)
            .toArray(),
        TensorFiles.read(World.local(), state).local().toLongArray());
  }

  private void assertTheProductIsSaved() {
    Tensor saved = TensorFiles.read(World.local(), folder.resolve("out.npy"));
    assertEquals(SIDE, saved.min().toDouble());
    assertEquals(Math.pow(SIDE, 3), saved.sum().toDouble());
  }

  /** Saves a product. Then it says where it ran, or stalls halfway through overwriting it. */
  static final class Job {
    private Job() {}

    static void main(String[] args) {
      Path file = Path.of(args[0]);
      World.run(
          world -> {
            Tensor ones = world.split(0).ones(FLOAT64, SIDE, SIDE);
            TensorFiles.write(ones.matmul(ones), file);
            if (args[1].equals("stalls")) {
              Progress stall =
                  _ -> {
                    System.out.println("writing");
                    LockSupport.parkNanos(Duration.ofMinutes(3).toNanos());
                  };
              ScopedValue.where(Progress.LISTENER, (_, _) -> stall)
                  .run(() -> TensorFiles.write(ones, file));
            }
            int first = world.comm().splitByNode().rank() == 0 ? 1 : 0;
            world.println(
                "%d ranks on %d nodes with %d threads"
                    .formatted(
                        world.size(),
                        world.comm().allReduce(first, Monoid.SUM),
                        Parallel.threads()));
          });
    }
  }
}
