package dev.tartan.io.internal;

import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;

/**
 * Files that must not outlive the JVM, although Ctrl-C and SIGTERM skip finally blocks.
 *
 * <p>{@code deleteOnExit} acts after every shutdown hook, so a hook can still save a checkpoint. It
 * never forgets a name, so it is told of files only once the exit has begun.
 */
final class UnfinishedFiles {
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

  static synchronized Path create(Path file) throws IOException {
    if (exiting) {
      awaitHalt();
      deleteOnExit(file);
    }
    FILES.add(Files.createFile(file));
    return file;
  }

  static void discard(Path file) {
    try {
      Files.deleteIfExists(file);
    } catch (IOException _) {
      // A hidden leftover harms nothing, and must not mask the failure that caused it.
    }
    synchronized (UnfinishedFiles.class) {
      FILES.remove(file);
    }
  }

  private static synchronized void beginExit() {
    exiting = true;
    FILES.forEach(UnfinishedFiles::deleteOnExit);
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
