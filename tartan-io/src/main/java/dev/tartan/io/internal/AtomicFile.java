package dev.tartan.io.internal;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * A hidden file beside the target, which all ranks fill and rank 0 renames once all have succeeded.
 * Until then the target stays as it was.
 */
public final class AtomicFile implements AutoCloseable {
  private final FileJob job;
  private final Path target;
  private final List<Path> created = new ArrayList<>();
  private final Path path;

  /** Creates the hidden file. Collective. */
  AtomicFile(FileJob job) {
    this.job = job;
    target = job.agree(() -> resolve(job.file(), Files::isRegularFile));
    path = scratch();
  }

  /** Replaces the job's file with what {@code writer} makes. Collective. */
  public static void replace(FileJob job, Consumer<AtomicFile> writer) {
    try (AtomicFile out = new AtomicFile(job)) {
      writer.accept(out);
      job.onRoot(() -> Files.move(out.path, out.target, ATOMIC_MOVE));
    }
  }

  /** Returns the file that becomes the target. */
  public Path path() {
    return path;
  }

  /** Creates one more hidden, empty file, which closing deletes. Collective. */
  public Path scratch() {
    long token = job.allGather(ThreadLocalRandom.current().nextLong())[0];
    Path hidden = UnfinishedFiles.beside(target, token);
    job.onRoot(
        () -> {
          created.add(UnfinishedFiles.create(hidden));
          keepPermissions(target, hidden);
        });
    return hidden;
  }

  /** Follows a symbolic link, so that the link stays and its target is replaced. */
  static Path resolve(Path file, Predicate<Path> isOfKind) throws IOException {
    if (!Files.exists(file)) {
      Path directory = file.toAbsolutePath().getParent();
      if (directory != null && !Files.isDirectory(directory)) {
        throw new BadFile("there is no directory " + directory);
      }
      return file;
    }
    if (!isOfKind.test(file)) {
      throw new BadFile("it exists and is not a regular file");
    }
    if (!Files.isWritable(file)) {
      throw new BadFile("it is read-only");
    }
    return file.toRealPath();
  }

  static void keepPermissions(Path target, Path hidden) throws IOException {
    PosixFileAttributeView old = Files.getFileAttributeView(target, PosixFileAttributeView.class);
    if (old != null && Files.exists(target)) {
      Files.setPosixFilePermissions(hidden, old.readAttributes().permissions());
    }
  }

  @Override
  public void close() {
    created.forEach(UnfinishedFiles::discard);
  }
}
