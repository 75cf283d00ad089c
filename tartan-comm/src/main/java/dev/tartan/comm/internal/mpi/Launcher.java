package dev.tartan.comm.internal.mpi;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The program that started this process as one of several ranks.
 *
 * @param ranks how many it started
 */
public record Launcher(Kind kind, int ranks) {
  /** A family of launchers, with the libraries that it can start, likeliest first. */
  public enum Kind {
    OPEN_MPI("Open MPI's mpirun", "libmpi.so.40 libmpi.40.dylib"),
    HYDRA("MPICH's mpiexec", "libmpich.so.12 libmpi.so.12 libmpi.12.dylib"),
    SLURM("srun", "libmpi.so.40 libmpich.so.12 libmpi.so.12"),
    SLURM_PMI("srun", "libmpich.so.12 libmpi.so.12 libmpi.so.40");

    private final String label;
    private final String libraries;

    Kind(String label, String libraries) {
      this.label = label;
      this.libraries = libraries;
    }

    List<String> libraryNames() {
      return List.of((libraries + " libmpi_abi.so.1").split(" "));
    }

    @Override
    public String toString() {
      return label;
    }
  }

  /** Slurm numbers its batch and interactive steps, which are no launch, from here up. */
  private static final long FIRST_SPECIAL_STEP = 0xfffffff0L;

  /** The launcher that left its marks in this environment, if any did. */
  public static Optional<Launcher> in(Map<String, String> environment) {
    long openMpiRanks = number(environment, "OMPI_COMM_WORLD_SIZE");
    long pmiRanks = number(environment, "PMI_SIZE");
    long step = number(environment, "SLURM_STEP_ID");
    long stepRanks = step < FIRST_SPECIAL_STEP ? number(environment, "SLURM_STEP_NUM_TASKS") : -1;
    boolean hydra = environment.containsKey("MPI_LOCALNRANKS");
    if (openMpiRanks > 0) {
      return Optional.of(new Launcher(Kind.OPEN_MPI, (int) openMpiRanks));
    }
    if (pmiRanks > 0) {
      return Optional.of(
          new Launcher(hydra || stepRanks <= 0 ? Kind.HYDRA : Kind.SLURM_PMI, (int) pmiRanks));
    }
    // One task needs no MPI, and `srun --pty bash` must not make every later program load it.
    return stepRanks > 1
        ? Optional.of(new Launcher(Kind.SLURM, (int) stepRanks))
        : Optional.empty();
  }

  private static long number(Map<String, String> environment, String name) {
    String value = environment.getOrDefault(name, "");
    return value.matches("\\d{1,10}") ? Long.parseLong(value) : -1;
  }
}
