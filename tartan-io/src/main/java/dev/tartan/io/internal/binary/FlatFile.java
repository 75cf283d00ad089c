package dev.tartan.io.internal.binary;

import dev.tartan.Tensor;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.ByteSize;
import dev.tartan.array.internal.MemoryScope;
import dev.tartan.array.internal.Parallel;
import dev.tartan.io.internal.BadFile;
import dev.tartan.io.internal.Disk;
import dev.tartan.io.internal.FileJob;
import dev.tartan.io.internal.Output;
import dev.tartan.io.internal.codec.Codec;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/** Writes a file that is a header, followed by arrays at known places. */
public final class FlatFile {
  private static final long COPY_BYTES = 1 << 23;

  private final FileJob job;
  private final List<Consumer<Output>> parts = new ArrayList<>();
  private double bytes;
  private long[] largest = {0};

  public FlatFile(FileJob job) {
    this.job = job;
  }

  /** Returns the bytes of a tensor written densely, refusing what no file can hold. */
  public static long byteSize(Tensor tensor) {
    double bytes = denseBytes(tensor);
    if (bytes >= 0x1p56) {
      throw new BadFile(
          "no space left on device: all elements of the shape %s take %s"
              .formatted(Axes.format(tensor.shape()), ByteSize.format(bytes)));
    }
    return Axes.size(tensor.shape()) * tensor.dtype().byteSize();
  }

  /** Places bytes that all ranks know. */
  public FlatFile put(long position, byte[] header) {
    parts.add(out -> job.onRoot(() -> out.write(position, header)));
    return this;
  }

  /** Places a tensor's elements, in row-major order. */
  public FlatFile put(long position, Tensor tensor) {
    largest = denseBytes(tensor) >= bytes ? tensor.shape() : largest;
    bytes += denseBytes(tensor);
    parts.add(out -> ArrayWriter.write(job, tensor, out, position));
    return this;
  }

  /** Places bytes of the file that is being replaced. Each rank copies its share. */
  public void keep(long position, long from, long length) {
    bytes += (double) length;
    parts.add(out -> job.attempt(() -> copyShare(from, length, out, position)));
  }

  /** Collective. */
  public void writeTo(Path path) {
    Disk.requireBytes(job, path, largest, bytes);
    Output.fill(job, path, out -> parts.forEach(part -> part.accept(out)));
  }

  private static double denseBytes(Tensor tensor) {
    return Arrays.stream(tensor.shape())
        .asDoubleStream()
        .reduce(tensor.dtype().byteSize(), (a, b) -> a * b);
  }

  private void copyShare(long from, long length, Output out, long position) throws IOException {
    long start = Parallel.boundary(length, job.ranks(), job.rank());
    long end = Parallel.boundary(length, job.ranks(), job.rank() + 1);
    try (FileChannel old = FileChannel.open(job.file());
        MemoryScope _ = MemoryScope.open()) {
      MemorySegment buffer = Codec.scratch(Math.min(COPY_BYTES, end - start));
      for (long done = start; done < end; done += COPY_BYTES) {
        MemorySegment piece = buffer.asSlice(0, Math.min(COPY_BYTES, end - done));
        ByteSource.of(old).read(from + done, piece);
        out.write(position + done, piece);
      }
    }
  }
}
