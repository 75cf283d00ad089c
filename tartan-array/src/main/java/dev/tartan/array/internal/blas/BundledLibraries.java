package dev.tartan.array.internal.blas;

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

  private BundledLibraries() {}

  /** Returns the files in the order in which to load them. */
  static List<Path> unpack() throws IOException {
    URL openBlas = resource(NAMES.getLast());
    if (openBlas == null) {
      throw new IOException("no jar holds it for " + PLATFORM);
    }
    // The length tells builds apart without reading them.
    String build = "openblas-" + PLATFORM + "-" + openBlas.openConnection().getContentLengthLong();
    try {
      return unpackInto(Files.createDirectories(UserCache.folder().resolve(build)));
    } catch (IOException noCache) {
      // A home that is read-only or missing is usual on compute nodes.
      Path temporary = Files.createTempDirectory("tartan-" + build);
      temporary.toFile().deleteOnExit();
      List<Path> files = unpackInto(temporary);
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
        Path file = directory.resolve(name);
        URLConnection entry = source.openConnection();
        if (!Files.exists(file) || Files.size(file) != entry.getContentLengthLong()) {
          writeAtomically(entry, file);
        }
        files.add(file);
      }
    }
    return files;
  }

  /** Ranks that race each write a file of their own, and a rename puts a whole one in place. */
  private static void writeAtomically(URLConnection entry, Path file) throws IOException {
    Path partial = Files.createTempFile(file.getParent(), "unpacking", null);
    // Ctrl-C skips the finally block.
    partial.toFile().deleteOnExit();
    try {
      try (InputStream in = entry.getInputStream();
          FileChannel out = FileChannel.open(partial, StandardOpenOption.WRITE)) {
        in.transferTo(Channels.newOutputStream(out));
        out.force(false);
      }
      Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(partial);
    }
  }
}
