package dev.tartan.comm.internal.mpi;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The program that started this process as one of several ranks.
 *
 * @param ranks how many it started; for an unknown launcher, how many it started at least
 * @param mark the variable that shows the launch
 */
public record Launcher(Kind kind, int ranks, String mark) {
  /** A family of launchers, with the libraries that it can start, likeliest first. */
  public enum Kind {
    OPEN_MPI("Open MPI's mpirun", "libmpi.so.40 libmpi.40.dylib"),
    HYDRA("MPICH's mpiexec", "libmpich.so.12 libmpi.so.12 libmpi.12.dylib"),
    SLURM("srun", "libmpi.so.40 libmpich.so.12 libmpi.so.12"),
    SLURM_PMI("srun", "libmpich.so.12 libmpi.so.12 libmpi.so.40"),
    SOME_PMIX("a PMIx launcher", "libmpi.so.40 libmpich.so.12 libmpi.so.12"),
    SOME_PMI("a PMI launcher", "libmpi_cray.so.12 libmpich.so.12 libmpi.so.12"),
    /** One that has left MPI no known way to reach it. */
    MUTE("an unknown launcher", "");

    private final String label;
    private final String libraries;

    Kind(String label, String libraries) {
      this.label = label;
      this.libraries = libraries;
    }

    List<String> libraryNames() {
      return this == MUTE ? List.of() : List.of((libraries + " libmpi_abi.so.1").split(" "));
    }

    @Override
    public String toString() {
      return label;
    }
  }

  /** Slurm numbers its batch and interactive steps, which are no launch, from here up. */
  private static final long FIRST_SPECIAL_STEP = 0xfffffff0L;

  private static final List<String> RANK_MARKS =
      List.of("PALS_RANKID", "PMIX_RANK", "PMI_ID", "PMI_RANK");

  /** The launcher that left its marks in this environment, if any did. */
  public static Optional<Launcher> in(Map<String, String> environment) {
    int openMpiRanks = count(environment, "OMPI_COMM_WORLD_SIZE");
    int pmiRanks = count(environment, "PMI_SIZE");
    boolean isStep = number(environment, "SLURM_STEP_ID") < FIRST_SPECIAL_STEP;
    int stepRanks = isStep ? count(environment, "SLURM_STEP_NUM_TASKS") : -1;
    boolean hydra = environment.containsKey("MPI_LOCALNRANKS");
    if (openMpiRanks > 0) {
      return Optional.of(new Launcher(Kind.OPEN_MPI, openMpiRanks, "OMPI_COMM_WORLD_SIZE"));
    }
    if (pmiRanks > 0 && (hydra || stepRanks <= 0)) {
      return Optional.of(new Launcher(Kind.HYDRA, pmiRanks, "PMI_SIZE"));
    }
    if (pmiRanks > 1) {
      return Optional.of(new Launcher(Kind.SLURM_PMI, pmiRanks, "PMI_SIZE"));
    }
    if (stepRanks > 1 && !hydra) {
      return Optional.of(new Launcher(Kind.SLURM, stepRanks, "SLURM_STEP_NUM_TASKS"));
    }
    // One task needs no MPI, and `srun --pty bash` must not make every later program load it.
    return unknown(environment).filter(other -> stepRanks != 1 || other.ranks > 1 || hydra);
  }

  private static Optional<Launcher> unknown(Map<String, String> environment) {
    Kind kind =
        hasAny(environment, "PMI_PORT", "PMI_FD", "PALS_APINFO")
            ? Kind.SOME_PMI
            : hasAny(environment, "PMIX_NAMESPACE") ? Kind.SOME_PMIX : Kind.MUTE;
    int here =
        Math.max(count(environment, "MPI_LOCALNRANKS"), count(environment, "PALS_LOCAL_SIZE"));
    return RANK_MARKS.stream()
        .filter(mark -> count(environment, mark) >= 0)
        .map(mark -> new Launcher(kind, Math.max(here, count(environment, mark) + 1), mark))
        .findFirst();
  }

  /** Whether only MPI can tell how many ranks there are. */
  boolean isUnknown() {
    return kind == Kind.SOME_PMIX || kind == Kind.SOME_PMI || kind == Kind.MUTE;
  }

  /** Whether a library that sees this many ranks has joined the launch. */
  boolean started(int seen) {
    return isUnknown() ? seen >= ranks : seen == ranks;
  }

  /** The error for a launch that MPI cannot join, with its cure. */
  IllegalStateException notJoined(String symptom) {
    String cure =
        switch (kind) {
          case OPEN_MPI, HYDRA -> "";
          case SLURM, SLURM_PMI ->
              ", and give srun --mpi=pmix for Open MPI or --mpi=pmi2 for MPICH";
          case SOME_PMIX, SOME_PMI, MUTE ->
              ", or unset " + mark + " if the processes are meant to be independent";
        };
    return new IllegalStateException(
        "%s started %s%d ranks, but %s; name the launcher's own library with -D%s=PATH%s"
            .formatted(
                kind, isUnknown() ? "at least " : "", ranks, symptom, MpiLibrary.PROPERTY, cure));
  }

  private static boolean hasAny(Map<String, String> environment, String... names) {
    return Stream.of(names).anyMatch(environment::containsKey);
  }

  private static int count(Map<String, String> environment, String name) {
    return (int) Math.min(number(environment, name), Integer.MAX_VALUE - 1);
  }

  private static long number(Map<String, String> environment, String name) {
    String value = environment.getOrDefault(name, "");
    return value.matches("\\d{1,10}") ? Long.parseLong(value) : -1;
  }
}
