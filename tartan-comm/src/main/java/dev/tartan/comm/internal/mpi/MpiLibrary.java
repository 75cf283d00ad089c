package dev.tartan.comm.internal.mpi;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.Arena;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** An MPI library, loaded but not necessarily started. */
record MpiLibrary(String location, SymbolLookup symbols, Abi abi, String version) {
  static final String PROPERTY = "tartan.mpi.library";

  private static final int VERSION_BYTES = 8192;
  private static final String LAUNCHER_PROGRAMS =
      "(mpirun|mpiexec|orterun|orted|prterun|prted|prte|hydra_pmi_proxy)(\\..*)?";

  /** The library that the property names, or else the one that belongs to the launcher. */
  static MpiLibrary find(Launcher launcher) {
    if (!launcher.isUnknown()) {
      return find(launcher.kind());
    }
    return load(launcher.kind())
        .orElseThrow(() -> launcher.notJoined("no MPI library that can join them was found"));
  }

  static boolean existsFor(Launcher.Kind launcher) {
    return System.getProperty(PROPERTY) != null || load(launcher).isPresent();
  }

  /** A line for each library that a launch could use here, or for why there is none. */
  static List<String> describeAll() {
    List<Launcher.Kind> launchers =
        Launcher.in(System.getenv())
            .map(launcher -> List.of(launcher.kind()))
            .orElse(List.of(Launcher.Kind.OPEN_MPI, Launcher.Kind.HYDRA));
    Set<String> lines = new LinkedHashSet<>();
    for (Launcher.Kind launcher : launchers) {
      try {
        lines.add(find(launcher).toString());
      } catch (IllegalStateException missing) {
        lines.add(String.valueOf(missing.getMessage()));
      }
    }
    return List.copyOf(lines);
  }

  private static MpiLibrary find(Launcher.Kind launcher) {
    return load(launcher)
        .orElseThrow(
            () ->
                new IllegalStateException(
                    "no MPI library for %s could be loaded (tried %s); name one with -D%s=PATH"
                        .formatted(launcher, String.join(", ", candidates(launcher)), PROPERTY)));
  }

  private static Optional<MpiLibrary> load(Launcher.Kind launcher) {
    keepSignalsForTheJvm();
    for (String candidate : candidates(launcher)) {
      SymbolLookup symbols;
      try {
        symbols = SymbolLookup.libraryLookup(candidate, Arena.global());
      } catch (IllegalArgumentException cannotBeLoaded) {
        continue;
      }
      return Optional.of(identify(candidate, symbols));
    }
    return Optional.empty();
  }

  private static List<String> candidates(Launcher.Kind launcher) {
    String named = System.getProperty(PROPERTY);
    if (named != null) {
      return List.of(named);
    }
    List<Path> folders = new ArrayList<>();
    String openMpiFolder = System.getenv("OMPI_LIBDIR_LOC");
    if (openMpiFolder != null && launcher == Launcher.Kind.OPEN_MPI) {
      folders.add(Path.of(openMpiFolder));
    }
    launcherProgram()
        .ifPresent(
            program -> {
              folders.add(program.resolveSibling("../lib").normalize());
              folders.add(program.resolveSibling("../lib64").normalize());
            });
    Stream<String> besideLauncher =
        folders.stream()
            .flatMap(folder -> launcher.libraryNames().stream().map(folder::resolve))
            .filter(Files::exists)
            .map(Path::toString);
    return Stream.concat(besideLauncher, launcher.libraryNames().stream()).toList();
  }

  /** The nearest launcher among this process's ancestors; scripts may stand between. */
  private static Optional<Path> launcherProgram() {
    return Stream.iterate(
            ProcessHandle.current().parent(),
            Optional::isPresent,
            process -> process.flatMap(ProcessHandle::parent))
        .flatMap(process -> process.flatMap(p -> p.info().command()).stream())
        .map(Path::of)
        .filter(program -> String.valueOf(program.getFileName()).matches(LAUNCHER_PROGRAMS))
        .findFirst();
  }

  /** UCX and PSM take SIGSEGV when loaded, which kills a JVM at its next implicit null check. */
  private static void keepSignalsForTheJvm() {
    MpiFunction setenv = MpiFunction.of(Linker.nativeLinker().defaultLookup(), "setenv", "ppi");
    try (Arena arena = Arena.ofConfined()) {
      Map.of(
              "UCX_ERROR_SIGNALS", "",
              "UCX_DEBUG_SIGNO", "0",
              "IPATH_NO_BACKTRACE", "1",
              "HFI_NO_BACKTRACE", "1")
          .forEach(
              (name, value) ->
                  setenv.invoke(
                      arena.allocateFrom(name).address(), arena.allocateFrom(value).address(), 1));
    }
  }

  private static MpiLibrary identify(String location, SymbolLookup symbols) {
    if (symbols.find("MPI_Get_library_version").isEmpty()) {
      throw new IllegalStateException(location + " is not an MPI library of version 3 or later");
    }
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment text = arena.allocate(VERSION_BYTES + 1);
      MemorySegment numbers = arena.allocate(JAVA_INT, 2);
      MpiFunction.of(symbols, "MPI_Get_library_version", "pp")
          .invoke(text.address(), numbers.address());
      String version = text.getString(0).split("[,\n]", 2)[0].replaceAll("\\s+", " ").strip();
      if (Abi.isOpenMpi(symbols)) {
        return new MpiLibrary(location, symbols, Abi.OPEN_MPI, version);
      }
      if (symbols.find("MPI_Abi_get_version").isPresent()) {
        // A library with another ABI may have this function too, and then answers -1.
        MpiFunction.of(symbols, "MPI_Abi_get_version", "pp")
            .invoke(numbers.address(), numbers.address() + Integer.BYTES);
        if (numbers.get(JAVA_INT, 0) == 1 && symbols.find("MPIR_Dup_fn").isEmpty()) {
          return new MpiLibrary(location, symbols, Abi.STANDARD, version);
        }
      }
      if (symbols.find("MPIR_Dup_fn").isPresent()) {
        return new MpiLibrary(location, symbols, Abi.MPICH, version);
      }
      throw new IllegalStateException(
          location + " (" + version + ") has none of the ABIs of Open MPI, MPICH and MPI 5");
    }
  }

  @Override
  public String toString() {
    return version + " (" + location + ", " + abi + " ABI)";
  }
}
