package dev.tartan.io.internal.zarr;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.tartan.Index;
import dev.tartan.Scope;
import dev.tartan.Tensor;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.MemoryScope;
import dev.tartan.array.internal.Parallel;
import dev.tartan.array.internal.Progress;
import dev.tartan.array.internal.Strided;
import dev.tartan.io.internal.AtomicDirectory;
import dev.tartan.io.internal.FileJob;
import dev.tartan.io.internal.Slabs;
import dev.tartan.io.internal.codec.Checksums;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Writes an array's files. Round by round, a box of the tensor is dealt out so that each rank holds
 * whole files, which its threads encode. Chunks that hold only the fill are left out.
 */
final class ChunkWriter {
  private static final long ROUND_BYTES = 1 << 25;

  private final FileJob job;
  private final ZarrArray array;
  private final Metadata metadata;
  private final Tensor tensor;
  private final Progress progress;
  private final Strided onlyFill;
  private final long[] grid;
  private final long filesPerRank;

  private ChunkWriter(
      FileJob job, ZarrArray array, Metadata metadata, Tensor tensor, Progress progress) {
    this.job = job;
    this.array = array;
    this.metadata = metadata;
    this.tensor = tensor;
    this.progress = progress;
    onlyFill =
        job.agree(
            () ->
                array
                    .encoding()
                    .type()
                    .decoded(array.fill(), tensor.dtype())
                    .reshape()
                    .broadcastTo(array.chunkShape())
                    .copy());
    grid = new long[tensor.ndim()];
    Arrays.setAll(grid, axis -> Math.ceilDiv(tensor.extent(axis), array.fileShape()[axis]));
    filesPerRank =
        Math.max(1, ROUND_BYTES / (Axes.size(array.fileShape()) * tensor.dtype().byteSize()));
  }

  /** Collective. */
  static void write(FileJob job, ZarrArray array, Metadata metadata, Tensor tensor) {
    try (Progress progress = job.progress(tensor.size() / job.ranks());
        Scope _ = job.world().scope()) {
      ChunkWriter writer = new ChunkWriter(job, array, metadata, tensor, progress);
      if (tensor.ndim() == 0) {
        Strided scalar = Strided.of(tensor.toDense().local());
        job.onRoot(() -> writer.writeFiles(scalar, new long[0]));
      } else if (tensor.size() > 0) {
        writer.walk(tensor, new long[tensor.ndim()], 0);
      }
    }
  }

  /** Writes {@code box}, which is one file thick on the axes before {@code axis}. */
  private void walk(Tensor box, long[] corner, int axis) {
    long filesPerRow = Axes.size(Arrays.copyOfRange(grid, axis + 1, grid.length));
    boolean isDealt = filesPerRow <= filesPerRank;
    long step =
        array.fileShape()[axis]
            * (isDealt ? Math.min(grid[axis], filesPerRank / filesPerRow * job.ranks()) : 1);
    for (long start = 0; start < box.extent(axis); start += step) {
      try (Scope _ = job.world().scope()) {
        Index[] rows = new Index[axis + 1];
        Arrays.fill(rows, Index.all());
        rows[axis] = Index.range(start, Math.min(start + step, box.extent(axis)));
        long[] inner = corner.clone();
        inner[axis] = start;
        if (isDealt) {
          deal(box.get(rows), inner, axis);
        } else {
          walk(box.get(rows), inner, axis + 1);
        }
      }
    }
  }

  private void deal(Tensor box, long[] corner, int axis) {
    long thickness = array.fileShape()[axis];
    long rows = Math.ceilDiv(box.extent(axis), thickness);
    long[] boundaries =
        IntStream.rangeClosed(0, job.ranks())
            .mapToLong(
                rank ->
                    Math.min(
                        box.extent(axis), thickness * Parallel.boundary(rows, job.ranks(), rank)))
            .toArray();
    Strided own = Slabs.dealt(box, axis, boundaries);
    long[] ownCorner = corner.clone();
    ownCorner[axis] += boundaries[job.rank()];
    job.attempt(() -> writeFiles(own, ownCorner));
  }

  private void writeFiles(Strided own, long[] corner) {
    Grid files = Grid.over(corner, own.shape(), array.fileShape());
    Parallel.tasks(
        files.size(),
        i -> {
          try {
            writeFile(own, corner, files.corner(i));
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        });
    progress.advance(own.size());
  }

  private void writeFile(Strided own, long[] ownCorner, long[] corner) throws IOException {
    Grid chunks = array.chunksAt(corner);
    ByteBuffer index =
        ByteBuffer.allocate(
                Math.multiplyExact(chunks.size(), ShardIndex.ENTRY_BYTES) + Checksums.BYTES)
            .order(LITTLE_ENDIAN);
    try (AtomicDirectory.NewFile file = new AtomicDirectory.NewFile(array.fileAt(corner))) {
      for (int i = 0; i < chunks.size(); i++) {
        try (MemoryScope _ = MemoryScope.open()) {
          MemorySegment plain = chunk(own, ownCorner, chunks.corner(i)).segment();
          if (plain.mismatch(onlyFill.segment()) < 0) {
            index.putLong(ShardIndex.MISSING).putLong(ShardIndex.MISSING);
          } else {
            MemorySegment encoded = metadata.encode(plain, tensor.dtype().byteSize());
            index.putLong(file.size()).putLong(encoded.byteSize());
            file.append(encoded);
          }
        }
      }
      if (array.index() != null && file.size() > 0) {
        file.append(
            Checksums.CRC_32C.append(MemorySegment.ofArray(index.array()), index.position()));
      }
    }
  }

  /** Returns a contiguous chunk, with the fill where it reaches past the tensor. */
  private Strided chunk(Strided own, long[] ownCorner, long[] corner) {
    Strided part = own;
    for (int axis = 0; axis < corner.length; axis++) {
      long start = corner[axis] - ownCorner[axis];
      part = part.slice(axis, start, start + array.chunkShape()[axis]);
    }
    if (part.size() == 0 || part.size() == onlyFill.size()) {
      return part.size() == 0 ? onlyFill : part.contiguous();
    }
    Strided padded = onlyFill.copy();
    Strided target = padded;
    for (int axis = 0; axis < corner.length; axis++) {
      target = target.slice(axis, 0, part.extent(axis));
    }
    target.copyFrom(part);
    return padded;
  }
}
