package dev.tartan.comm;

import static dev.tartan.comm.Contract.assertMentions;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import dev.tartan.array.Monoid;
import dev.tartan.testkit.MpiLauncher;
import dev.tartan.testkit.Subprocess;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class MpiTest {
  private static final String CHECKED = "-Dtartan.checks=collective";

  /** A short job is mostly start-up. */
  static Subprocess job(Class<?> main, List<String> flags, Object... arguments) {
    List<String> all = new ArrayList<>(List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"));
    all.addAll(flags);
    return Subprocess.java(all, main, arguments);
  }

  private static String failureOf(Subprocess job) {
    Subprocess.Result result = job.run();
    assertNotEquals(0, result.status(), result.err());
    assertFalse(result.out().contains("went on"), result.out());
    return result.err();
  }

  @ParameterizedTest
  @EnumSource
  void contractHoldsInBlockingCalls(MpiLauncher mpi) {
    // Only Open MPI's waits yield when ranks outnumber cores.
    int ranks = mpi == MpiLauncher.OPEN_MPI ? 3 : 2;
    Subprocess job = job(Contract.class, List.of("-Dtartan.mpi.poll=false"));
    assertMentions(
        mpi.launch(ranks, job).run().succeeded().out(), Contract.verdict(false, ranks, 1));
  }

  @ParameterizedTest
  @EnumSource
  void contractHoldsCheckedAndInSmallChunks(MpiLauncher mpi) {
    Subprocess job = job(Contract.class, List.of(CHECKED, "-Dtartan.mpi.chunk=1000"));
    assertMentions(mpi.launch(3, job).run().succeeded().out(), Contract.verdict(true, 3, 1));
  }

  /** Runs when {@code TARTAN_MPI_ABI} names the prefix of an MPICH 5 with the standard ABI. */
  @Test
  @EnabledIfEnvironmentVariable(named = "TARTAN_MPI_ABI", matches = ".+")
  void contractHoldsOnTheStandardAbi() {
    Path prefix = Path.of(System.getenv("TARTAN_MPI_ABI"));
    String library = "-Dtartan.mpi.library=" + prefix.resolve("lib/libmpi_abi.so.1");
    for (boolean checked : new boolean[] {false, true}) {
      List<String> launcher = new ArrayList<>(List.of(prefix.resolve("bin/mpiexec").toString()));
      launcher.addAll(List.of("-launcher fork -hosts 127.0.0.1 -iface lo -n 2".split(" ", -1)));
      List<String> flags =
          checked ? List.of(library, CHECKED, "-Dtartan.mpi.chunk=1000") : List.of(library);
      Subprocess job =
          job(Contract.class, flags)
              .under(launcher)
              .environment(Map.of("UCX_TLS", "self,sm", "FI_PROVIDER", "shm"));
      assertMentions(job.run().succeeded().out(), Contract.verdict(checked, 2, 1));
    }
  }

  @ParameterizedTest
  @EnumSource
  void aThrowEndsTheJobWithItsCause(MpiLauncher mpi) {
    assertMentions(
        failureOf(mpi.launch(2, job(Faults.class, List.of(), "throws"))),
        "rank 1 failed: java.io.IOException: the planted cause");
  }

  @ParameterizedTest
  @EnumSource
  void anEarlyExitEndsTheJob(MpiLauncher mpi) {
    assertMentions(
        failureOf(mpi.launch(2, job(Faults.class, List.of(), "exits"))), "rank 1 exited before");
  }

  @ParameterizedTest
  @EnumSource
  void aKilledRankEndsTheJob(MpiLauncher mpi) {
    failureOf(mpi.launch(2, job(Faults.class, List.of(), "dies")));
  }

  @ParameterizedTest
  @EnumSource
  void theWrongLibraryIsAnError(MpiLauncher mpi) {
    String other = mpi == MpiLauncher.MPICH ? "libmpi.so.40" : "libmpich.so.12";
    Subprocess job = job(Faults.class, List.of("-Dtartan.mpi.library=" + other), "exits");
    assertMentions(failureOf(mpi.launch(2, job)), "started 2 ranks", other);
  }

  @ParameterizedTest
  @EnumSource
  void aCaughtNullPointerInHotCodeIsHarmless(MpiLauncher mpi) {
    Subprocess job = Subprocess.java(List.of("-Xbatch", "-XX:-TieredCompilation"), HotNull.class);
    assertMentions(mpi.launch(2, job).run().succeeded().out(), "caught 2");
  }

  /**
   * Compiled code finds a null through a segmentation fault, which MPI's libraries like to take.
   */
  static final class HotNull {
    private static int lengthOf(int[] array) {
      return array.length;
    }

    static void main() {
      Communicator.run(
          comm -> {
            long total = 0;
            try {
              for (int i = 0; i <= 200_000; i++) {
                total += lengthOf(i < 200_000 ? new int[1] : null);
              }
            } catch (NullPointerException expected) {
              System.out.println("caught " + comm.allReduce(total / 200_000, Monoid.SUM));
            }
          });
    }
  }
}
