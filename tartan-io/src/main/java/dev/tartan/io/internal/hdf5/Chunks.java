package dev.tartan.io.internal.hdf5;

import dev.tartan.array.internal.Axes;
import dev.tartan.io.internal.BadFile;
import io.jhdf.Constants;
import io.jhdf.ObjectHeader;
import io.jhdf.api.dataset.ChunkedDataset;
import io.jhdf.btree.BTreeV1;
import io.jhdf.dataset.DatasetBase;
import io.jhdf.dataset.chunked.Chunk;
import io.jhdf.dataset.chunked.DatasetInfo;
import io.jhdf.dataset.chunked.indexing.BTreeIndex;
import io.jhdf.dataset.chunked.indexing.ChunkIndex;
import io.jhdf.dataset.chunked.indexing.ExtensibleArrayIndex;
import io.jhdf.dataset.chunked.indexing.FixedArrayIndex;
import io.jhdf.dataset.chunked.indexing.ImplicitChunkIndex;
import io.jhdf.dataset.chunked.indexing.SingleChunkIndex;
import io.jhdf.filter.FilterManager;
import io.jhdf.object.message.DataLayoutMessage;
import io.jhdf.object.message.DataLayoutMessage.ChunkedDataLayoutMessage;
import io.jhdf.object.message.DataLayoutMessage.ChunkedDataLayoutMessageV4;
import io.jhdf.object.message.FilterPipelineMessage;
import io.jhdf.object.message.FilterPipelineMessage.FilterInfo;
import io.jhdf.storage.HdfBackingStorage;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The stored chunks of a dataset, through jHDF's indexes and filters. Its own slice reader is
 * passed over: it ignores fill values and per-chunk filter masks, places the chunks of a resizable
 * dataset wrongly, and maps every chunk into memory.
 */
final class Chunks {
  private final DatasetBase dataset;
  private final HdfBackingStorage storage;
  private final int[] chunkShape;
  private final long[] extents;
  private final List<FilterInfo> filters;
  private final List<Chunk> chunks;

  Chunks(DatasetBase dataset) {
    this.dataset = dataset;
    storage = dataset.getHdfFile().getHdfBackingStorage();
    chunkShape = ((ChunkedDataset) dataset).getChunkDimensions();
    extents = dataset.getDimensionsAsLong();
    if (chunkShape.length != extents.length || Arrays.stream(chunkShape).anyMatch(n -> n < 1)) {
      throw new BadFile("it is damaged: no chunk has the shape " + Arrays.toString(chunkShape));
    }
    ObjectHeader header = dataset.getHeader();
    filters =
        header.hasMessageOfType(FilterPipelineMessage.class)
            ? header.getMessageOfType(FilterPipelineMessage.class).getFilters()
            : List.of();
    DataLayoutMessage layout = header.getMessageOfType(DataLayoutMessage.class);
    chunks = index(layout).stream().filter(this::holdsData).toList();
    if (layout instanceof ChunkedDataLayoutMessageV4 latest
        && latest.getIndexingType() == ChunkedDataLayoutMessageV4.EXTENSIBLE_ARRAY_INDEX
        && latest.getAddress() != Constants.UNDEFINED_ADDRESS
        && (!areAllWritten() || !growsAlongFirstAxis())) {
      throw new BadFile(
          "jHDF cannot place the chunks of an extensible dataset in the newest file layout if it has"
              + " unwritten chunks or grows along a later axis; rewrite it with h5repack -l CONTI");
    }
  }

  long[] shape() {
    return Arrays.stream(chunkShape).asLongStream().toArray();
  }

  List<Chunk> list() {
    return chunks;
  }

  boolean areAllWritten() {
    long[] grid =
        IntStream.range(0, extents.length)
            .mapToLong(axis -> Math.ceilDiv(extents[axis], chunkShape[axis]))
            .toArray();
    long distinct =
        chunks.stream().map(chunk -> Arrays.toString(chunk.getChunkOffset())).distinct().count();
    return distinct == Axes.size(grid);
  }

  /** Returns a chunk's bytes with its filters undone. Thread-safe. */
  byte[] read(Chunk chunk) {
    if (chunk.getSize() < 0 || chunk.getSize() > storage.size() - chunk.getAddress()) {
      throw new BadFile("it is cut off or damaged: a chunk lies beyond its end");
    }
    byte[] stored = storage.readBufferFromAddress(chunk.getAddress(), chunk.getSize()).array();
    BitSet skipped = chunk.getFilterMask();
    List<FilterInfo> applied =
        IntStream.range(0, filters.size())
            .filter(i -> skipped == null || !skipped.get(i))
            .mapToObj(filters::get)
            .toList();
    return applied.isEmpty() ? stored : FilterManager.getPipeline(applied).decode(stored);
  }

  private boolean holdsData(Chunk chunk) {
    long[] corner = chunk.getChunkOffset();
    for (int axis = 0; axis < extents.length; axis++) {
      if (corner[axis] < 0 || corner[axis] % chunkShape[axis] != 0) {
        throw new BadFile("it is damaged: no chunk starts at " + Arrays.toString(corner));
      }
    }
    return chunk.getAddress() != Constants.UNDEFINED_ADDRESS
        && IntStream.range(0, extents.length).allMatch(axis -> corner[axis] < extents[axis]);
  }

  /** jHDF numbers an extensible array's chunks rightly only then. */
  private boolean growsAlongFirstAxis() {
    long[] most = dataset.getMaxSize();
    return Arrays.equals(most, 1, most.length, extents, 1, most.length);
  }

  private Collection<Chunk> index(DataLayoutMessage layout) {
    if (layout instanceof ChunkedDataLayoutMessage classic) {
      return classic.getBTreeAddress() == Constants.UNDEFINED_ADDRESS
          ? List.of()
          : BTreeV1.createDataBTree(storage, classic.getBTreeAddress(), extents.length).getChunks();
    }
    ChunkedDataLayoutMessageV4 latest = (ChunkedDataLayoutMessageV4) layout;
    long address = latest.getAddress();
    if (address == Constants.UNDEFINED_ADDRESS) {
      return List.of();
    }
    int bytes = Math.toIntExact(Axes.size(shape()) * dataset.getDataType().getSize());
    DatasetInfo current = new DatasetInfo(bytes, extents, chunkShape);
    // Arrays of chunks are laid out for the largest size that the dataset may take.
    DatasetInfo largest = new DatasetInfo(bytes, dataset.getMaxSize(), chunkShape);
    ChunkIndex index =
        switch (latest.getIndexingType()) {
          case ChunkedDataLayoutMessageV4.SINGLE_CHUNK_INDEX ->
              new SingleChunkIndex(latest, current);
          case ChunkedDataLayoutMessageV4.IMPLICIT_INDEX ->
              new ImplicitChunkIndex(address, largest);
          case ChunkedDataLayoutMessageV4.FIXED_ARRAY_INDEX ->
              new FixedArrayIndex(storage, address, largest);
          case ChunkedDataLayoutMessageV4.EXTENSIBLE_ARRAY_INDEX ->
              new ExtensibleArrayIndex(storage, address, current);
          case ChunkedDataLayoutMessageV4.B_TREE_V2_INDEX ->
              new BTreeIndex(storage, address, current);
          default -> throw new BadFile("its chunk index is of an unknown kind");
        };
    return index.getAllChunks();
  }
}
