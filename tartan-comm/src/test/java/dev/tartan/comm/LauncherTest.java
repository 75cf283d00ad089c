package dev.tartan.comm;

import static dev.tartan.comm.Contract.assertMentions;
import static java.util.stream.Collectors.toMap;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import dev.tartan.array.Monoid;
import dev.tartan.comm.internal.mpi.Launcher;
import dev.tartan.testkit.MpiLauncher;
import dev.tartan.testkit.Subprocess;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class LauncherTest {
  @ParameterizedTest
  @CsvSource({
    "HOME=/, none",
    "OMPI_COMM_WORLD_SIZE=4 SLURM_STEP_NUM_TASKS=2 PMIX_RANK=0, OPEN_MPI 4",
    "PMI_SIZE=3, HYDRA 3",
    "SLURM_STEP_ID=0 SLURM_STEP_NUM_TASKS=8 PMIX_RANK=0, SLURM 8",
    "SLURM_STEP_ID=0 SLURM_STEP_NUM_TASKS=8 PMI_SIZE=8, SLURM_PMI 8",
    "SLURM_STEP_ID=0 SLURM_STEP_NUM_TASKS=2 PMI_SIZE=8 MPI_LOCALNRANKS=4, HYDRA 8",
    "SLURM_NTASKS=8, none",
    "SLURM_STEP_ID=4294967290 SLURM_STEP_NUM_TASKS=8, none",
    "SLURM_STEP_ID=0 SLURM_STEP_NUM_TASKS=1 PMIX_RANK=0 PMIX_NAMESPACE=a, none",
    "SLURM_STEP_ID=0 SLURM_STEP_NUM_TASKS=1 PMI_SIZE=1 PMI_RANK=0 PMI_FD=9, none",
    "PMIX_RANK=2 PMIX_NAMESPACE=a, SOME_PMIX 3",
    "PMI_ID=0 PMI_PORT=a:1 MPI_LOCALNRANKS=2, SOME_PMI 2",
    "PALS_RANKID=0 PALS_APINFO=a PALS_LOCAL_SIZE=64, SOME_PMI 64",
    "PALS_RANKID=5, MUTE 6"
  })
  void launchersAreKnownByTheirVariables(String variables, String expected) {
    Map<String, String> environment =
        Arrays.stream(variables.split(" ", -1))
            .map(each -> each.split("=", -1))
            .collect(toMap(each -> each[0], each -> each[1]));
    assertEquals(
        expected,
        Launcher.in(environment).map(l -> l.kind().name() + " " + l.ranks()).orElse("none"));
  }

  @ParameterizedTest
  @CsvSource({"PMI_ID", "PMIX_RANK", "PALS_RANKID"})
  void aFurtherTaskThatCannotJoinIsRefusedWithTheCure(String mark) {
    Subprocess.Result result = count().environment(Map.of(mark, "1")).run();
    assertNotEquals(0, result.status());
    assertEquals("", result.out());
    assertMentions(result.err(), "at least 2 ranks", "-Dtartan.mpi.library", "unset " + mark);
  }

  @Test
  void aLaunchOfOneTaskRunsWithoutMpi() {
    assertEquals("1\n", count().environment(Map.of("PMIX_RANK", "0")).run().succeeded().out());
  }

  /** Real launchers, which leave only PMIX_RANK or PMI_ID. */
  @ParameterizedTest
  @EnumSource
  void anUnknownLauncherStartsMpi(MpiLauncher mpi) {
    List<String> disguise =
        mpi == MpiLauncher.OPEN_MPI
            ? List.of("env", "-u", "OMPI_COMM_WORLD_SIZE")
            : List.of("-pmi-port", "env", "-u", "MPI_LOCALNRANKS");
    assertEquals("2\n2\n", mpi.launch(2, count().under(disguise)).run().succeeded().out());
  }

  private static Subprocess count() {
    return MpiTest.job(Count.class, List.of());
  }

  static final class Count {
    private Count() {}

    static void main() {
      Communicator.run(comm -> System.out.print(comm.allReduce(1, Monoid.SUM) + "\n"));
    }
  }
}
