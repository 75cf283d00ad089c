package dev.tartan.cuda.internal;

import static java.lang.foreign.MemorySegment.NULL;
import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.tartan.testkit.Prerequisite;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Stream;

/** NVIDIA's run-time compiler, which needs neither a GPU nor a driver. */
record Nvrtc(SymbolLookup library) {
  /** Loads the copy that .ci/run installs, or skips the test. */
  static Nvrtc load() throws IOException {
    Path folder = Path.of(System.getProperty("user.home"), ".cache/tartan/nvrtc/lib");
    Prerequisite.require(Files.isDirectory(folder), "NVRTC is not installed in " + folder);
    try (Stream<Path> files = Files.list(folder)) {
      Path file =
          files
              .filter(each -> each.getFileName().toString().startsWith("libnvrtc.so"))
              .findFirst()
              .orElseThrow();
      return new Nvrtc(SymbolLookup.libraryLookup(file, Arena.global()));
    }
  }

  /** Compiles to machine code and returns the PTX. Fails the test on any error or warning. */
  String compile(String source) throws Throwable {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment handle = arena.allocate(ADDRESS);
      assertEquals(
          0, call("nvrtcCreateProgram", handle, arena.allocateFrom(source), NULL, 0, NULL, NULL));
      MemorySegment program = handle.get(ADDRESS, 0);
      try {
        MemorySegment options = arena.allocateFrom(ADDRESS, arena.allocateFrom("-arch=sm_90"));
        int status = call("nvrtcCompileProgram", program, 1, options);
        assertEquals("", text(arena, "nvrtcGetProgramLog", program), source);
        assertEquals(0, status, source);
        return text(arena, "nvrtcGetPTX", program);
      } finally {
        assertEquals(0, call("nvrtcDestroyProgram", handle));
      }
    }
  }

  private String text(Arena arena, String getter, MemorySegment program) throws Throwable {
    MemorySegment size = arena.allocate(JAVA_LONG);
    assertEquals(0, call(getter + "Size", program, size));
    MemorySegment text = arena.allocate(size.get(JAVA_LONG, 0) + 1);
    assertEquals(0, call(getter, program, text));
    return text.getString(0);
  }

  private int call(String name, Object... arguments) throws Throwable {
    MemoryLayout[] types =
        Arrays.stream(arguments)
            .map(argument -> argument instanceof Integer ? JAVA_INT : ADDRESS)
            .toArray(MemoryLayout[]::new);
    return (int)
        Linker.nativeLinker()
            .downcallHandle(library.findOrThrow(name), FunctionDescriptor.of(JAVA_INT, types))
            .invokeWithArguments(arguments);
  }
}
