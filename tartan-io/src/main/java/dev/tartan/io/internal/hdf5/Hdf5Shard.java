package dev.tartan.io.internal.hdf5;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.MemoryScope;
import dev.tartan.array.internal.Parallel;
import dev.tartan.array.internal.Strided;
import dev.tartan.io.internal.BadFile;
import dev.tartan.io.internal.Part;
import dev.tartan.io.internal.binary.ArrayReader;
import dev.tartan.io.internal.binary.ByteSource;
import dev.tartan.io.internal.binary.StoredArray;
import dev.tartan.layout.IndexRuns;
import io.jhdf.ObjectHeader;
import io.jhdf.api.Dataset;
import io.jhdf.api.dataset.ChunkedDataset;
import io.jhdf.api.dataset.ContiguousDataset;
import io.jhdf.dataset.DatasetBase;
import io.jhdf.dataset.chunked.Chunk;
import io.jhdf.object.message.FillValueMessage;
import io.jhdf.object.message.FillValueOldMessage;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Reads one rank's part of a contiguous, compact or chunked dataset. Nothing is collective. */
final class Hdf5Shard {
  private final DatasetBase dataset;
  private final StoredArray array;
  private final Part part;
  private final List<IndexRuns> held;

  private Hdf5Shard(Dataset dataset, StoredArray array, Part part) {
    this.dataset = (DatasetBase) dataset;
    this.array = array;
    this.part = part;
    held =
        IntStream.range(0, array.shape().length)
            .mapToObj(axis -> part.distribution().indices(part.rank(), axis))
            .toList();
  }

  static void requireInFile(Dataset dataset, StoredArray array) {
    if (dataset instanceof ContiguousDataset contiguous && !dataset.isEmpty()) {
      placed(contiguous, array).within(dataset.getHdfFile().size());
    }
  }

  static Strided read(Dataset dataset, StoredArray array, Part part) throws IOException {
    Hdf5Shard shard = new Hdf5Shard(dataset, array, part);
    if (dataset instanceof ChunkedDataset) {
      return shard.fromChunks();
    }
    if (dataset.isEmpty()) {
      return shard.filled();
    }
    if (dataset instanceof ContiguousDataset contiguous) {
      try (FileChannel channel = FileChannel.open(dataset.getFileAsPath())) {
        return ArrayReader.shard(ByteSource.of(channel), placed(contiguous, array), part);
      }
    }
    MemorySegment compact = MemorySegment.ofBuffer(shard.dataset.getDataBuffer());
    ByteSource source = (from, into) -> into.copyFrom(compact.asSlice(from, into.byteSize()));
    return ArrayReader.shard(source, array.within(compact.byteSize()), part);
  }

  private static StoredArray placed(ContiguousDataset dataset, StoredArray array) {
    long offset = dataset.getHdfFile().getUserBlockSize() + dataset.getDataAddress();
    return new StoredArray(array.type(), array.shape(), false, offset);
  }

  private Strided empty() {
    return Strided.empty(part.dtype(), part.distribution().localShape(part.rank()));
  }

  /** Returns a shard of the value that HDF5 gives to what was never written. */
  private Strided filled() {
    ObjectHeader header = dataset.getHeader();
    ByteBuffer fill = ByteBuffer.allocate(array.type().size());
    if (header.hasMessageOfType(FillValueMessage.class)) {
      FillValueMessage message = header.getMessageOfType(FillValueMessage.class);
      fill = message.isFillValueDefined() ? message.getFillValue() : fill;
    } else if (header.hasMessageOfType(FillValueOldMessage.class)) {
      fill = header.getMessageOfType(FillValueOldMessage.class).getFillValue();
    }
    Strided shard = empty();
    shard.copyFrom(decode(MemorySegment.ofBuffer(fill.duplicate().rewind()), new long[0]));
    return shard;
  }

  private Strided fromChunks() {
    Chunks chunks = new Chunks(dataset);
    long[] chunkShape = chunks.shape();
    Strided shard = chunks.areAllWritten() ? empty() : filled();
    List<Chunk> mine = chunks.list().stream().filter(chunk -> touches(chunk, chunkShape)).toList();
    Parallel.tasks(
        mine.size(),
        i -> {
          try (MemoryScope _ = MemoryScope.open()) {
            Strided elements = decode(MemorySegment.ofArray(chunks.read(mine.get(i))), chunkShape);
            scatter(elements, mine.get(i).getChunkOffset(), 0, shard);
          }
        });
    return shard;
  }

  private boolean touches(Chunk chunk, long[] chunkShape) {
    long[] corner = chunk.getChunkOffset();
    return IntStream.range(0, chunkShape.length)
        .allMatch(
            axis ->
                held.get(axis).countBelow(corner[axis])
                    < held.get(axis).countBelow(corner[axis] + chunkShape[axis]));
  }

  private Strided decode(MemorySegment stored, long[] shape) {
    long size = Axes.size(shape);
    long bytes = size * array.type().size();
    if (stored.byteSize() < bytes) {
      throw new BadFile(
          "it is damaged: a chunk of shape %s has %s bytes instead of %s"
              .formatted(Arrays.toString(shape), stored.byteSize(), bytes));
    }
    Strided raw = Strided.empty(DType.UINT8, bytes);
    raw.segment().copyFrom(stored.asSlice(0, bytes));
    Strided elements = Strided.empty(part.dtype(), size);
    array.type().decode(raw, elements);
    return elements.reshape(shape);
  }

  /** Copies what this rank holds of a chunk; axes before {@code axis} are already matched. */
  private void scatter(Strided chunk, long[] corner, int axis, Strided target) {
    if (axis == held.size()) {
      target.copyFrom(chunk);
      part.progress().advance(target.size());
      return;
    }
    IndexRuns indices = held.get(axis);
    long end = indices.countBelow(corner[axis] + chunk.extent(axis));
    for (long local = indices.countBelow(corner[axis]); local < end; ) {
      long stop = Math.min(end, (local / indices.runLength() + 1) * indices.runLength());
      long first = indices.global(local) - corner[axis];
      Strided run = chunk.slice(axis, first, first + stop - local);
      scatter(run, corner, axis + 1, target.slice(axis, local, stop));
      local = stop;
    }
  }
}
