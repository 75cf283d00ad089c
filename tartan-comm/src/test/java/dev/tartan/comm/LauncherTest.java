package dev.tartan.comm;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.tartan.comm.internal.mpi.Launcher;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class LauncherTest {
  @Test
  void launchersAreKnownByTheirVariables() {
    assertEquals(Optional.empty(), Launcher.in(Map.of()));
    assertEquals(
        Optional.of(new Launcher(Launcher.Kind.OPEN_MPI, 4)),
        Launcher.in(Map.of("OMPI_COMM_WORLD_SIZE", "4", "SLURM_STEP_NUM_TASKS", "2")));
    assertEquals(
        Optional.of(new Launcher(Launcher.Kind.HYDRA, 3)), Launcher.in(Map.of("PMI_SIZE", "3")));
    assertEquals(
        Optional.of(new Launcher(Launcher.Kind.SLURM, 8)),
        Launcher.in(Map.of("SLURM_STEP_ID", "0", "SLURM_STEP_NUM_TASKS", "8")));
    assertEquals(
        Optional.of(new Launcher(Launcher.Kind.SLURM_PMI, 8)),
        Launcher.in(Map.of("SLURM_STEP_ID", "0", "SLURM_STEP_NUM_TASKS", "8", "PMI_SIZE", "8")));
  }

  @Test
  void aBatchScriptIsNoLaunch() {
    assertEquals(Optional.empty(), Launcher.in(Map.of("SLURM_NTASKS", "8")));
    assertEquals(
        Optional.empty(),
        Launcher.in(Map.of("SLURM_STEP_ID", "4294967290", "SLURM_STEP_NUM_TASKS", "8")));
  }
}
