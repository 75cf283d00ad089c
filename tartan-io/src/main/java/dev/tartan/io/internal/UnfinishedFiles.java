package dev.tartan.io.internal;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Files and directories that must not outlive the JVM, although Ctrl-C and SIGTERM skip finally
 * blocks.
 *
 * <p>{@code deleteOnExit} acts after every shutdown hook, so a hook can still save a checkpoint. It
 * never forgets a name, so it is told of files only once the exit has begun.
 */
public final class UnfinishedFiles {
  private static final String PREFIX = ".tartan-";
  private static final Duration TIME_TO_HALT = Duration.ofMillis(100);
  private static final Set<Path> FILES = new HashSet<>();
  private static boolean exiting;

  static {
    try {
      Runtime.getRuntime().addShutdownHook(new Thread(UnfinishedFiles::beginExit));
    } catch (IllegalStateException _) {
      beginExit();
    }
  }

  private UnfinishedFiles() {}

  /** Returns a hidden name in the target's directory. */
  public static Path beside(Path target, long token) {
    return target.resolveSibling(PREFIX + Long.toHexString(token) + ".part");
  }

  public static boolean isOne(Path path) {
    return String.valueOf(path.getFileName()).startsWith(PREFIX);
  }

  static Path create(Path file) throws IOException {
    return make(file, () -> Files.createFile(file));
  }

  static Path createDirectory(Path directory) throws IOException {
    return make(directory, () -> Files.createDirectory(directory));
  }

  private static synchronized Path make(Path path, FileJob.Call<Path> creation) throws IOException {
    if (exiting) {
      awaitHalt();
      deleteOnExit(path);
    }
    FILES.add(creation.call());
    return path;
  }

  /** Notes a new file in an unfinished directory, and the directories between the two. */
  static synchronized void createdWithin(Path file) {
    Path parent = file.getParent();
    if (exiting && parent != null && !isOne(file)) {
      createdWithin(parent);
      deleteOnExit(file);
    }
  }

  /** Runs renames that an exit, which waits for this class's hook, must not come between. */
  static synchronized void uninterrupted(FileJob.Action renames) throws IOException {
    renames.run();
  }

  static void discard(Path path) {
    for (Path each : within(path).reversed()) {
      try {
        Files.deleteIfExists(each);
      } catch (IOException _) {
        // A hidden leftover harms nothing, and must not mask the failure that caused it.
      }
    }
    synchronized (UnfinishedFiles.class) {
      FILES.remove(path);
    }
  }

  /** Lists a path and all below it, each directory before its contents, following no links. */
  private static List<Path> within(Path path) {
    try (Stream<Path> all = Files.walk(path)) {
      return all.toList();
    } catch (IOException | UncheckedIOException _) {
      return List.of(path);
    }
  }

  private static synchronized void beginExit() {
    exiting = true;
    FILES.stream().flatMap(path -> within(path).stream()).forEach(UnfinishedFiles::deleteOnExit);
  }

  /** A JVM that no hook holds halts here, and not between its last deletion and a creation. */
  private static void awaitHalt() {
    try {
      Thread.sleep(TIME_TO_HALT);
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  private static void deleteOnExit(Path file) {
    if (file.getFileSystem().equals(FileSystems.getDefault())) {
      file.toFile().deleteOnExit();
    }
  }
}
