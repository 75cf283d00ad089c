package dev.tartan.array.internal.blas;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.tartan.array.internal.UserCache;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReader;
import java.lang.module.ModuleReference;
import java.net.URI;
import java.net.URL;
import java.net.URLConnection;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Unpacks OpenBLAS from its jar into the user's cache, since a library loads only from a file. */
final class BundledLibraries {
  private static final boolean MAC = System.getProperty("os.name").startsWith("Mac");
  private static final String PLATFORM =
      (MAC ? "macosx-" : "linux-")
          + System.getProperty("os.arch").replace("amd64", "x86_64").replace("aarch64", "arm64");

  /** Each needs only those before it. Not every platform has all but the last. */
  private static final List<String> NAMES =
      MAC
          ? List.of(
              "libgcc_s.1.1.dylib",
              "libquadmath.0.dylib",
              "libgfortran.5.dylib",
              "libopenblas.0.dylib")
          : List.of("libgcc_s.so.1", "libquadmath.so.0", "libgfortran.so.5", "libopenblas.so.0");

  private static final String SHARED_NAME = "libopenblas.so.0";
  private static final String PRIVATE_NAME = "libtartanbl.so.0";

  private interface Unpacker {
    List<Path> into(Path directory) throws IOException;
  }

  private BundledLibraries() {}

  /** Returns the files in the order in which to load them. */
  static List<Path> unpack() throws IOException {
    URL openBlas = resource(NAMES.getLast());
    if (openBlas == null) {
      throw new IOException("no jar holds it for " + PLATFORM);
    }
    // The length tells builds apart without reading them.
    return inCache(
        "private-" + PLATFORM + "-" + openBlas.openConnection().getContentLengthLong(),
        BundledLibraries::unpackInto);
  }

  /**
   * Returns a library and then a copy of it. Loading the first brings in what both need, and leaves
   * the original as the one that others find by its name.
   */
  static List<Path> withCopyOf(Path library) throws IOException {
    String build = Files.size(library) + "-" + Files.getLastModifiedTime(library).toMillis();
    List<Path> copy =
        inCache(
            "private-copy-" + build,
            directory ->
                List.of(place(library.toUri().toURL(), directory.resolve(library.getFileName()))));
    return List.of(library, copy.getFirst());
  }

  private static List<Path> inCache(String build, Unpacker unpacker) throws IOException {
    try {
      return unpacker.into(
          Files.createDirectories(UserCache.folder().resolve("openblas-" + build)));
    } catch (IOException noCache) {
      // A home that is read-only or missing is usual on compute nodes.
      Path temporary = Files.createTempDirectory("tartan-openblas-" + build);
      temporary.toFile().deleteOnExit();
      List<Path> files = unpacker.into(temporary);
      files.forEach(file -> file.toFile().deleteOnExit());
      return files;
    }
  }

  private static @Nullable URL resource(String name) throws IOException {
    String path = "org/bytedeco/openblas/" + PLATFORM + "/" + name;
    URL visible = BundledLibraries.class.getClassLoader().getResource(path);
    String modulePath = System.getProperty("jdk.module.path");
    if (visible != null || modulePath == null) {
      return visible;
    }
    // The jar is a module named for its platform, so no other module can require it.
    Path[] entries =
        Arrays.stream(modulePath.split(File.pathSeparator)).map(Path::of).toArray(Path[]::new);
    Optional<ModuleReference> jar =
        ModuleFinder.of(entries).find("org.bytedeco.openblas." + PLATFORM.replace('-', '.'));
    if (jar.isEmpty()) {
      return null;
    }
    try (ModuleReader reader = jar.get().open()) {
      Optional<URI> found = reader.find(path);
      return found.isPresent() ? found.get().toURL() : null;
    }
  }

  private static List<Path> unpackInto(Path directory) throws IOException {
    List<Path> files = new ArrayList<>();
    for (String name : NAMES) {
      URL source = resource(name);
      if (source != null) {
        files.add(place(source, directory.resolve(name)));
      }
    }
    return files;
  }

  private static Path place(URL source, Path file) throws IOException {
    URLConnection entry = source.openConnection();
    if (!Files.exists(file) || Files.size(file) != entry.getContentLengthLong()) {
      writeAtomically(entry, file);
    }
    return file;
  }

  /**
   * Linux hands a loaded library to anyone who asks for the name inside it, so the copy gets
   * another of the same length. On macOS that would break its signature.
   */
  private static byte[] renamed(byte[] library) {
    return MAC
        ? library
        : new String(library, ISO_8859_1).replace(SHARED_NAME, PRIVATE_NAME).getBytes(ISO_8859_1);
  }

  /** Ranks that race each write a file of their own, and a rename puts a whole one in place. */
  private static void writeAtomically(URLConnection entry, Path file) throws IOException {
    Path partial = Files.createTempFile(file.getParent(), "unpacking", null);
    // Ctrl-C skips the finally block.
    partial.toFile().deleteOnExit();
    try {
      try (InputStream in = entry.getInputStream();
          FileChannel out = FileChannel.open(partial, StandardOpenOption.WRITE)) {
        Channels.newOutputStream(out).write(renamed(in.readAllBytes()));
        out.force(false);
      }
      Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(partial);
    }
  }
}
