package dev.tartan.io.internal;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.tartan.array.Monoid;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.ByteSize;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One rank's handle on a file that all ranks write at positions of their own. Thread-safe. It needs
 * no more of a file system than close-to-open consistency.
 */
public final class Output implements AutoCloseable {
  private static final long LARGEST_WRITE = 1 << 26;

  private @Nullable FileChannel channel;
  private @Nullable SeekableByteChannel spool;
  private @Nullable PageWriter pages;

  private Output() {}

  /** Collective work on an open file. */
  public interface Writing {
    void to(Output out);
  }

  /** Opens a file that rank 0 made, runs {@code writing}, and flushes to the disk. Collective. */
  public static void fill(FileJob job, Path path, Writing writing) {
    try (Output out = new Output()) {
      long page = job.world().comm().allReduce(PageWriter.PAGE_BYTES, Monoid.MAX);
      job.attempt(() -> out.open(job, path, page));
      writing.to(out);
      if (out.pages != null) {
        out.pages.finish(job::attempt);
      }
      job.attempt(out::finish);
    }
  }

  static void requireRoom(Path path, long[] shape, double bytes) throws IOException {
    FileStore disk = Files.getFileStore(path);
    // A file system that reports no size at all is taken on trust.
    double room = disk.getTotalSpace() > 0 ? (double) disk.getUsableSpace() : 0x1p62;
    if (bytes > room) {
      throw new BadFile(
          "no space left on device: all elements of the shape %s take %s, and %s is free"
              .formatted(Axes.format(shape), ByteSize.format(bytes), ByteSize.format(room)));
    }
  }

  private void open(FileJob job, Path path, long page) throws IOException {
    if (!Files.exists(path)) {
      throw new BadFile("rank " + job.rank() + " does not share rank 0's file system");
    }
    channel = FileChannel.open(path, WRITE);
    if (job.ranks() > 1) {
      Path own = path.resolveSibling(path.getFileName() + "." + job.rank());
      spool = Files.newByteChannel(own, CREATE_NEW, READ, WRITE, DELETE_ON_CLOSE);
      pages = new PageWriter(job.world().comm(), page, this::store, spool);
    }
  }

  /** Network file systems report a full disk only now, and show the data only after the close. */
  private void finish() throws IOException {
    channel().force(false);
    channel().close();
  }

  private FileChannel channel() {
    return Objects.requireNonNull(channel);
  }

  public void write(long position, byte[] bytes) {
    write(position, MemorySegment.ofArray(bytes));
  }

  public void write(long position, MemorySegment bytes) {
    try {
      if (pages == null) {
        store(position, bytes);
      } else {
        pages.write(position, bytes);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void store(long position, MemorySegment bytes) throws IOException {
    for (long done = 0; done < bytes.byteSize(); ) {
      long length = Math.min(LARGEST_WRITE, bytes.byteSize() - done);
      ByteBuffer piece = bytes.asSlice(done, length).asByteBuffer();
      done += channel().write(piece, position + done);
    }
  }

  @Override
  public void close() {
    try (SeekableByteChannel _ = spool) {
      if (channel != null) {
        channel.close();
      }
    } catch (IOException _) {
      // Either the data has been forced to the disk, or a failure is on its way up.
    }
  }
}
