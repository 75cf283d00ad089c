package dev.tartan.io.internal.hdf5;

import static dev.tartan.io.internal.hdf5.Hdf5File.NOWHERE;
import static dev.tartan.io.internal.hdf5.Hdf5File.unsigned;
import static dev.tartan.io.internal.hdf5.Hdf5File.unsignedByte;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.tartan.array.internal.Axes;
import dev.tartan.io.internal.ChunkedShard;
import dev.tartan.io.internal.binary.ElementType;
import io.jhdf.btree.BTreeV1;
import io.jhdf.dataset.chunked.Chunk;
import io.jhdf.dataset.chunked.DatasetInfo;
import io.jhdf.dataset.chunked.indexing.BTreeIndex;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Where the chunks of a dataset lie, as its layout message and its index say. */
final class Chunks {
  private static final int OLD_B_TREE = 0;
  private static final int SINGLE = 1;
  private static final int IMPLICIT = 2;
  private static final int FIXED_ARRAY = 3;
  private static final int EXTENSIBLE_ARRAY = 4;
  private static final int B_TREE = 5;
  private static final int EDGES_UNFILTERED = 1;
  private static final int SINGLE_IS_FILTERED = 2;
  private static final int ALL_SKIPPED = -1;

  private final Hdf5File file;
  private final Space space;
  private final long[] shape;
  private final long bytes;
  private final int kind;
  private final int flags;
  private final long address;
  private final ByteBuffer parameters;

  /** A chunk that was written, with a bit for each filter that was not applied to it. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Stored(long[] corner, long address, long size, int skippedFilters) {}

  /** Reads a layout message from behind its class. */
  Chunks(Hdf5File file, Space space, ElementType type, int version, ByteBuffer layout) {
    this.file = file;
    this.space = space;
    boolean isOld = version < 4;
    flags = isOld ? 0 : layout.get();
    // The last axis is that of an element's bytes.
    shape = new long[(version < 3 ? layout.get(1) : unsignedByte(layout)) - 1];
    long oldAddress = isOld ? file.address(layout) : NOWHERE;
    int width = isOld ? Integer.BYTES : unsignedByte(layout);
    Arrays.setAll(shape, _ -> unsigned(layout, width));
    ChunkedShard.requirePlausible(shape, space.shape().length, type);
    if (unsigned(layout, width) != type.size()) {
      throw Hdf5File.damaged("its chunks have elements of another size than its type");
    }
    bytes = Axes.size(shape) * type.size();
    kind = isOld ? OLD_B_TREE : layout.get();
    parameters =
        Hdf5File.take(
            layout,
            switch (kind) {
              case SINGLE ->
                  (flags & SINGLE_IS_FILTERED) != 0 ? file.getSizeOfLengths() + Integer.BYTES : 0;
              case OLD_B_TREE, IMPLICIT -> 0;
              case FIXED_ARRAY -> 1;
              case EXTENSIBLE_ARRAY -> 5;
              case B_TREE -> 6;
              default -> throw Hdf5File.damaged("its chunk index is of an unknown kind");
            });
    address = isOld ? oldAddress : file.address(layout);
  }

  long[] shape() {
    return shape;
  }

  /** Returns the written chunks that lie within the dataset. */
  List<Stored> list() {
    List<Stored> chunks = new ArrayList<>();
    ChunkArrays.Visitor numbered =
        (number, at, size, skipped) -> add(chunks, cornerOf(number), at, size, skipped);
    if (address == NOWHERE || Axes.size(space.shape()) == 0) {
      return chunks;
    }
    switch (kind) {
      case SINGLE -> {
        ByteBuffer filtered = parameters.slice().order(LITTLE_ENDIAN);
        boolean isPlain = !filtered.hasRemaining();
        numbered.accept(
            0, address, isPlain ? -1 : file.length(filtered), isPlain ? 0 : filtered.getInt());
      }
      case IMPLICIT -> {
        long count =
            IntStream.range(0, shape.length)
                .mapToLong(this::mostChunks)
                .reduce(1, Math::multiplyExact);
        file.position(address, Math.multiplyExact(count, bytes));
        LongStream.range(0, count).forEach(i -> numbered.accept(i, address + i * bytes, -1, 0));
      }
      case FIXED_ARRAY -> new ChunkArrays(file, numbered).readFixed(address);
      case EXTENSIBLE_ARRAY -> new ChunkArrays(file, numbered).readExtensible(address);
      default -> {
        for (Chunk chunk : fromTree()) {
          BitSet skipped = chunk.getFilterMask();
          int mask = skipped == null || skipped.isEmpty() ? 0 : (int) skipped.toLongArray()[0];
          add(chunks, chunk.getChunkOffset(), chunk.getAddress(), chunk.getSize(), mask);
        }
      }
    }
    return chunks;
  }

  private Collection<Chunk> fromTree() {
    if (kind == OLD_B_TREE) {
      return BTreeV1.createDataBTree(file, address, shape.length).getChunks();
    }
    int[] extents = Arrays.stream(shape).mapToInt(Math::toIntExact).toArray();
    return new BTreeIndex(file, address, new DatasetInfo((int) bytes, space.shape(), extents))
        .getAllChunks();
  }

  private void add(List<Stored> chunks, long[] corner, long at, long size, int skipped) {
    boolean isEdge = false;
    for (int axis = 0; axis < shape.length; axis++) {
      if (corner[axis] < 0 || corner[axis] % shape[axis] != 0) {
        throw Hdf5File.damaged("no chunk starts at " + Arrays.toString(corner));
      }
      if (corner[axis] >= space.shape()[axis]) {
        return;
      }
      isEdge |= corner[axis] + shape[axis] > space.shape()[axis];
    }
    boolean isPlain = isEdge && (flags & EDGES_UNFILTERED) != 0;
    chunks.add(new Stored(corner, at, size < 0 ? bytes : size, isPlain ? ALL_SKIPPED : skipped));
  }

  /** Chunks are numbered as in the largest shape allowed, with an unlimited axis as the slowest. */
  private long[] cornerOf(long number) {
    long[] corner = new long[shape.length];
    int slowest =
        Math.max(0, Arrays.stream(space.most()).boxed().toList().indexOf(Space.UNLIMITED));
    long rest = number;
    for (int axis = shape.length - 1; axis >= 0; axis--) {
      if (axis != slowest) {
        corner[axis] = rest % mostChunks(axis) * shape[axis];
        rest /= mostChunks(axis);
      }
    }
    corner[slowest] = rest * shape[slowest];
    return corner;
  }

  private long mostChunks(int axis) {
    return Math.ceilDiv(space.most()[axis], shape[axis]);
  }
}
