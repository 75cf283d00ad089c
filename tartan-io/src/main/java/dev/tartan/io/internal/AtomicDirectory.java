package dev.tartan.io.internal;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.Closeable;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * As {@link AtomicFile}, for a directory. No portable call swaps two directories, so an old one is
 * renamed aside for a moment, and renamed back if the new one cannot take its place.
 */
public final class AtomicDirectory {
  private AtomicDirectory() {}

  /** A file in the hidden directory, made only if something is appended, and flushed on closing. */
  public static final class NewFile implements Closeable {
    private final Path path;
    private @Nullable FileChannel channel;
    private long size;

    public NewFile(Path path) {
      this.path = path;
    }

    public long size() {
      return size;
    }

    public void append(MemorySegment bytes) throws IOException {
      if (channel == null) {
        Files.createDirectories(path.toAbsolutePath().getParent());
        channel = FileChannel.open(path, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
        UnfinishedFiles.createdWithin(path);
      }
      for (ByteBuffer rest = bytes.asByteBuffer(); rest.hasRemaining(); ) {
        size += channel.write(rest);
      }
    }

    @Override
    public void close() throws IOException {
      try (FileChannel open = channel) {
        if (open != null) {
          open.force(false);
        }
      }
    }
  }

  /** Replaces a directory with the one that {@code writer} fills. Collective. */
  public static void replace(FileJob job, Path directory, Consumer<Path> writer) {
    hidden(
        job,
        directory,
        (hidden, target) -> {
          writer.accept(hidden);
          job.onRoot(() -> swap(hidden, target));
        });
  }

  /** Refuses now a directory that could not be replaced later. Collective. */
  public static void check(FileJob job, Path directory) {
    hidden(job, directory, (_, _) -> {});
  }

  private static void hidden(FileJob job, Path directory, BiConsumer<Path, Path> work) {
    Path target = job.agree(() -> AtomicFile.resolve(directory, Files::isDirectory));
    Path hidden =
        UnfinishedFiles.beside(target, job.allGather(ThreadLocalRandom.current().nextLong())[0]);
    try {
      job.onRoot(() -> AtomicFile.keepPermissions(target, UnfinishedFiles.createDirectory(hidden)));
      job.attempt(
          () -> {
            if (!Files.isDirectory(hidden)) {
              throw new BadFile("rank " + job.rank() + " does not share rank 0's file system");
            }
          });
      work.accept(hidden, target);
    } finally {
      if (job.rank() == 0) {
        UnfinishedFiles.discard(hidden);
      }
    }
  }

  private static void swap(Path hidden, Path target) throws IOException {
    if (!Files.exists(target)) {
      UnfinishedFiles.uninterrupted(() -> Files.move(hidden, target, ATOMIC_MOVE));
      return;
    }
    Path aside = hidden.resolveSibling(hidden.getFileName().toString().replace(".part", ".old"));
    UnfinishedFiles.uninterrupted(
        () -> {
          Files.move(target, aside, ATOMIC_MOVE);
          try {
            Files.move(hidden, target, ATOMIC_MOVE);
          } catch (IOException e) {
            Files.move(aside, target, ATOMIC_MOVE);
            throw e;
          }
        });
    UnfinishedFiles.discard(aside);
  }
}
