package dev.tartan.array.internal.blas;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.testkit.Prerequisite;
import dev.tartan.testkit.Subprocess;
import java.io.InputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.foreign.ValueLayout;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Another user of OpenBLAS in the process must not be handed the copy that Tartan has set up. */
class PrivateLibraryTest {
  private static final String NAME = "libopenblas.so.0";

  @TempDir Path folder;

  @Test
  void othersKeepTheirThreadCount() throws Exception {
    Path theirs = folder.resolve(NAME);
    try (InputStream in =
        getClass().getResourceAsStream("/org/bytedeco/openblas/linux-x86_64/" + NAME)) {
      Prerequisite.require(in != null, "this is not Linux on x86-64");
      Files.copy(in, theirs);
    }
    for (List<String> options : List.of(List.<String>of(), List.of("-Dtartan.blas=" + theirs))) {
      Subprocess.java(options, OtherLibrary.class, theirs).run().succeeded();
    }
  }

  static final class OtherLibrary {
    private OtherLibrary() {}

    static void main(String[] args) throws Throwable {
      // The files before the last are the Fortran run-time, which their copy needs too.
      List<Path> bundled = BundledLibraries.unpack();
      bundled
          .subList(0, bundled.size() - 1)
          .forEach(file -> SymbolLookup.libraryLookup(file, Arena.global()));
      boolean named = System.getProperty("tartan.blas") != null;
      assertTrue(named || OpenBlas.isAvailable());
      var _ = SymbolLookup.libraryLookup(Path.of(args[0]), Arena.global());
      SymbolLookup byName = SymbolLookup.libraryLookup(NAME, Arena.global());
      Linker.nativeLinker()
          .downcallHandle(
              byName.findOrThrow("openblas_set_num_threads"),
              FunctionDescriptor.ofVoid(ValueLayout.JAVA_INT))
          .invokeExact(3);
      assertEquals(1, threads(OpenBlas.address("openblas_get_num_threads")));
      assertEquals(3, threads(byName.findOrThrow("openblas_get_num_threads")));
    }

    private static int threads(MemorySegment getter) throws Throwable {
      return (int)
          Linker.nativeLinker()
              .downcallHandle(getter, FunctionDescriptor.of(ValueLayout.JAVA_INT))
              .invokeExact();
    }
  }
}
