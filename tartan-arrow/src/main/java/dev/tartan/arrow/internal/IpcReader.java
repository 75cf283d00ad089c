package dev.tartan.arrow.internal;

import dev.tartan.Scope;
import dev.tartan.Tensor;
import dev.tartan.TensorFactory;
import dev.tartan.World;
import dev.tartan.array.DType;
import dev.tartan.array.internal.Strided;
import dev.tartan.io.internal.BadFile;
import dev.tartan.io.internal.FileJob;
import dev.tartan.io.internal.Part;
import dev.tartan.io.internal.Settings;
import dev.tartan.io.internal.Shards;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads an IPC file, an even share of the rows on each rank. */
public final class IpcReader {
  private IpcReader() {}

  /** Collective. */
  public static Tensor read(
      TensorFactory into, Path path, @Nullable DType dtype, List<String> columns) {
    FileJob job = FileJob.reading(into, path, Settings.NONE);
    World world = job.world();
    FileJob byRows = FileJob.reading(world.split(0), path, Settings.NONE);
    try (Scope scope = world.scope();
        Arena mapping = Arena.ofConfined()) {
      MemorySegment file = job.agree(() -> map(path, mapping));
      long[] sizes = job.allGather(file.byteSize());
      IpcTable table = job.agree(() -> explained(() -> open(file, sizes, columns)));
      Tensor rows =
          Shards.dense(
              byRows,
              table.shape(),
              dtype == null ? table.dtype() : dtype,
              part -> explained(() -> shard(table, part)));
      return scope.keep(Shards.placed(job, rows));
    }
  }

  /** Returns a segment that kernels' threads may read, and that must not outlive the arena. */
  private static MemorySegment map(Path path, Arena arena) throws IOException {
    if (Files.exists(path) && !Files.isRegularFile(path)) {
      throw new BadFile("it is not a regular file");
    }
    try (FileChannel channel = FileChannel.open(path)) {
      MemorySegment mapped = channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size(), arena);
      return MemorySegment.ofAddress(mapped.address()).reinterpret(mapped.byteSize()).asReadOnly();
    }
  }

  private static IpcTable open(MemorySegment file, long[] sizes, List<String> columns) {
    if (Arrays.stream(sizes).distinct().count() > 1) {
      throw new BadFile("the ranks see files of different sizes under this name");
    }
    return new IpcTable(IpcFile.of(file), columns);
  }

  private static Strided shard(IpcTable table, Part part) {
    long count = part.distribution().localShape(part.rank())[0];
    long first = count == 0 ? 0 : part.distribution().indices(part.rank(), 0).first();
    return table.read(first, count, part.dtype());
  }

  /** Arrow's metadata classes check nothing, and meet damage with whatever exception it causes. */
  private static <T> T explained(Supplier<T> step) {
    try {
      return step.get();
    } catch (Unconvertible fault) {
      throw new BadFile(String.valueOf(fault.getMessage()));
    } catch (IndexOutOfBoundsException
        | IllegalArgumentException
        | ArithmeticException
        | NegativeArraySizeException
        | NoSuchElementException
        | NullPointerException
        | UnsupportedOperationException _) {
      throw new BadFile("it is damaged or cut off: its metadata does not describe its contents");
    }
  }
}
