package dev.tartan.array.internal.blas;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.tartan.array.internal.Warnings;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/**
 * The OpenBLAS library, with its BLAS and LAPACK functions, loaded when first asked for. It runs on
 * the calling thread alone: embedded ranks share the library, so its own pool cannot serve them.
 * Its thread count is global, so Tartan loads a copy that no other library in the process can
 * reach.
 */
public final class OpenBlas {
  /** Names a library to load in place of the bundled one, or is {@code none}. */
  private static final String PROPERTY = "tartan.blas";

  /** OpenBLAS ends the process when more threads are inside it than it has buffers for. */
  private static final Semaphore TURNS = new Semaphore(128);

  private static final Turn TURN = TURNS::release;

  /** The right to call the library, until closed. */
  public interface Turn extends AutoCloseable {
    @Override
    void close();
  }

  /** The library's symbols and its description, or else why there are none. */
  private record Library(@Nullable SymbolLookup symbols, String description) {
    static final Library LOADED = load();
  }

  private OpenBlas() {}

  /** Loads the library if need be. If that fails, a warning says once what to do about it. */
  public static boolean isAvailable() {
    return Library.LOADED.symbols != null;
  }

  /** The library's version and the kernels that it chose, or why it is not loaded. */
  public static String describe() {
    return Library.LOADED.description;
  }

  /** Waits until the library has room for another thread. */
  public static Turn takeTurn() {
    TURNS.acquireUninterruptibly();
    return TURN;
  }

  /**
   * Finds one of the library's functions; its integers are 32 bits wide.
   *
   * @throws IllegalStateException if the library or the function is missing
   */
  public static MemorySegment address(String name) {
    SymbolLookup symbols = Library.LOADED.symbols;
    if (symbols == null) {
      throw new IllegalStateException(name + " needs OpenBLAS, which is " + describe());
    }
    return symbols
        .find(name)
        .orElseThrow(() -> new IllegalStateException("OpenBLAS lacks " + name));
  }

  /** Links the function at {@link #address}. */
  public static MethodHandle function(String name, FunctionDescriptor signature) {
    return Linker.nativeLinker().downcallHandle(address(name), signature);
  }

  /** Returns what to throw for what a handle threw; an error is thrown as it is. */
  public static RuntimeException failure(Throwable thrown) {
    if (thrown instanceof Error error) {
      throw error;
    }
    return thrown instanceof RuntimeException unchecked
        ? unchecked
        : new IllegalStateException("the call to OpenBLAS failed", thrown);
  }

  private static MethodHandle link(
      SymbolLookup symbols, String name, FunctionDescriptor signature) {
    MemorySegment address =
        symbols.find(name).orElseThrow(() -> new IllegalStateException("it lacks " + name));
    return Linker.nativeLinker().downcallHandle(address, signature);
  }

  private static Library load() {
    String chosen = System.getProperty(PROPERTY);
    if ("none".equals(chosen)) {
      return new Library(null, "turned off by -D" + PROPERTY + "=none");
    }
    try {
      return open(
          chosen == null
              ? BundledLibraries.unpack()
              : BundledLibraries.withCopyOf(Path.of(chosen)));
    } catch (IOException | RuntimeException e) {
      String why =
          "not loaded (%s); add org.bytedeco:openblas with this platform's classifier to the class"
                  .formatted(e.getMessage())
              + " path, or name a library with -D"
              + PROPERTY
              + "=/path/to/libopenblas.so";
      Warnings.once("matrix products run in Java, because OpenBLAS is " + why);
      return new Library(null, why);
    }
  }

  /** Opens the files in order; the last is OpenBLAS, and those before it are what it needs. */
  private static Library open(List<Path> files) {
    for (Path needed : files.subList(0, files.size() - 1)) {
      var _ = SymbolLookup.libraryLookup(needed, Arena.global());
    }
    SymbolLookup symbols = SymbolLookup.libraryLookup(files.getLast(), Arena.global());
    if (symbols.find("cblas_dgemm").isEmpty()) {
      throw new IllegalStateException(files.getLast() + " has no CBLAS functions");
    }
    String configuration;
    try {
      link(symbols, "openblas_set_num_threads", FunctionDescriptor.ofVoid(JAVA_INT)).invokeExact(1);
      MemorySegment text =
          (MemorySegment)
              link(symbols, "openblas_get_config", FunctionDescriptor.of(ADDRESS)).invokeExact();
      configuration = text.reinterpret(Long.MAX_VALUE).getString(0);
    } catch (Throwable e) {
      throw new IllegalStateException(files.getLast() + " is not OpenBLAS: " + e.getMessage(), e);
    }
    if (configuration.contains("USE64BITINT")) {
      throw new IllegalStateException(files.getLast() + " was built for 64-bit integers");
    }
    return new Library(symbols, configuration.strip());
  }
}
