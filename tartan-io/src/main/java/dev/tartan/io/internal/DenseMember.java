package dev.tartan.io.internal;

import dev.tartan.Tensor;
import dev.tartan.array.DType;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.Progress;
import dev.tartan.array.internal.Strided;
import dev.tartan.io.internal.binary.ArrayReader;
import dev.tartan.io.internal.binary.ByteSource;
import dev.tartan.io.internal.binary.ElementType;
import dev.tartan.io.internal.binary.StoredArray;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.Mesh;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A dense array of which each rank reads its own shard.
 *
 * @param extent where its bytes lie, if they lie in one piece and uncompressed
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record DenseMember(
    long[] shape, ElementType type, Shards.Reader reader, Packing packing, @Nullable Extent extent)
    implements Member {

  /** The bytes of an array in a file. */
  public record Extent(Path file, StoredArray array) {}

  /** Refuses a shape that no array has. */
  public DenseMember {
    StoredArray.requirePlausible(shape, type);
  }

  public DenseMember(long[] shape, ElementType type, Shards.Reader reader) {
    this(shape, type, reader, Packing.NONE, null);
  }

  /** Returns an array that lies in one piece, refusing a file that is too short for it. */
  public static DenseMember at(Path file, StoredArray array) throws IOException {
    array.within(Files.size(file));
    Shards.Reader reader =
        part -> {
          try (FileChannel channel = FileChannel.open(file)) {
            return ArrayReader.shard(ByteSource.of(channel), array, part);
          }
        };
    return new DenseMember(
        array.shape(), array.type(), reader, Packing.NONE, new Extent(file, array));
  }

  public DenseMember packed(Packing stated) {
    return new DenseMember(shape, type, reader, stated, extent);
  }

  /** Returns the array with its axes reversed. */
  public DenseMember transposed() {
    long[] reversed =
        IntStream.range(0, shape.length)
            .mapToLong(axis -> shape[shape.length - 1 - axis])
            .toArray();
    return new DenseMember(reversed, type, part -> reader.read(part.transposed()).transpose());
  }

  /** Reads the elements {@code [from, to)} of an array with one axis. Not collective. */
  public Strided range(long from, long to, DType dtype) throws IOException {
    Distribution middle =
        Distribution.replicated(Mesh.of("x", 3), shape)
            .withBlocks(0, new long[] {0, from, to, shape[0]}, "x");
    return reader.read(new Part(middle, 1, dtype, Progress.NONE));
  }

  @Override
  public Tensor read(FileJob job) {
    if (!packing.isApplied(job) || type.dtype().isComplex()) {
      return Shards.dense(job, shape, job.dtypeOr(type.dtype()), reader);
    }
    DType unpacked = job.dtypeOr(packing.dtype(type));
    // Only a floating type holds the default fill of uint64.
    DType stored = type.name().equals("uint64") ? DType.FLOAT64 : type.dtype();
    return Shards.dense(
        job, shape, unpacked, part -> packing.unpack(reader.read(part.as(stored)), type, unpacked));
  }

  @Override
  public String toString() {
    return Axes.format(shape) + " " + type.name();
  }
}
