package dev.tartan.io.internal.hdf5;

import static dev.tartan.io.internal.hdf5.Hdf5File.take;
import static dev.tartan.io.internal.hdf5.Hdf5File.unsigned;

import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.Parallel;
import dev.tartan.array.internal.Strided;
import dev.tartan.io.internal.BadFile;
import dev.tartan.io.internal.ChunkedShard;
import dev.tartan.io.internal.DenseMember;
import dev.tartan.io.internal.Part;
import dev.tartan.io.internal.binary.ArrayReader;
import dev.tartan.io.internal.binary.ByteSource;
import dev.tartan.io.internal.binary.ElementType;
import dev.tartan.io.internal.binary.StoredArray;
import dev.tartan.io.internal.codec.Codec;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** A contiguous, compact or chunked dataset. Nothing here is collective. */
public final class Dataset {
  private static final int COMPACT = 0;
  private static final int CONTIGUOUS = 1;
  private static final int CHUNKED = 2;
  private static final int NEWEST_LAYOUT = 5;

  private final Hdf5Object header;
  private final Hdf5File file;
  private final ElementType type;
  private final Space space;

  public Dataset(Hdf5Object header) {
    this.header = header;
    file = header.file();
    type = Hdf5Types.elementOf(header.get(Hdf5Object.TYPE));
    space = Space.read(file, header.get(Hdf5Object.SPACE));
    if (space.isNull()) {
      throw new BadFile("it has a null data space, and so no shape");
    }
    StoredArray.requirePlausible(space.shape(), type);
    if (header.has(Hdf5Object.EXTERNAL_FILES)) {
      throw new BadFile(
          "its data lies in external files, which are not read; copy it with h5repack");
    }
  }

  long[] shape() {
    return space.shape();
  }

  public DenseMember member() throws IOException {
    return member(shape());
  }

  /** Returns the array in a shape that, if it is chunked, may reach past what is stored. */
  DenseMember member(long[] shape) throws IOException {
    ByteBuffer layout = header.get(Hdf5Object.LAYOUT);
    int version = layout.get();
    if (version < 1 || version > NEWEST_LAYOUT) {
      throw new BadFile("it is damaged, or its layout has the unknown version " + version);
    }
    int storage = version < 3 ? take(layout, 7).get(1) : layout.get();
    return switch (storage) {
      case COMPACT -> compact(version, layout);
      case CONTIGUOUS -> contiguous(version, layout);
      case CHUNKED -> {
        Chunks chunks = new Chunks(file, space, type, version, layout);
        List<Codec> filters = Filters.of(header);
        yield new DenseMember(shape, type, part -> fromChunks(chunks, filters, part));
      }
      default -> throw new BadFile("it is a virtual dataset; read those that it is made of");
    };
  }

  private DenseMember compact(int version, ByteBuffer layout) {
    take(layout, version < 3 ? (long) Integer.BYTES * layout.get(1) : 0);
    MemorySegment data =
        MemorySegment.ofBuffer(take(layout, unsigned(layout, version < 3 ? 4 : 2)));
    StoredArray array = new StoredArray(type, shape(), false, 0).within(data.byteSize());
    ByteSource source = (from, into) -> into.copyFrom(data.asSlice(from, into.byteSize()));
    return new DenseMember(shape(), type, part -> ArrayReader.shard(source, array, part));
  }

  private DenseMember contiguous(int version, ByteBuffer layout) throws IOException {
    long address = file.address(layout);
    if (address == Hdf5File.NOWHERE) {
      return new DenseMember(shape(), type, this::unwritten);
    }
    StoredArray array = new StoredArray(type, shape(), false, file.position(address, 0));
    if (version >= 3 && file.length(layout) != array.byteSize()) {
      throw Hdf5File.damaged("its shape and its stored size disagree");
    }
    return DenseMember.at(file.path(), array);
  }

  private Strided unwritten(Part part) {
    Strided shard = part.empty();
    shard.copyFrom(type.decoded(fill(), part.dtype()).reshape());
    return shard;
  }

  private Strided fromChunks(Chunks chunks, List<Codec> filters, Part part) {
    long[] chunkShape = chunks.shape();
    long[] whole = part.distribution().shape();
    ChunkedShard shard =
        new ChunkedShard(part, type, chunkShape, IntStream.range(0, whole.length).toArray());
    List<Chunks.Stored> stored = chunks.list();
    long distinct =
        stored.stream().map(chunk -> Arrays.toString(chunk.corner())).distinct().count();
    long[] grid = new long[whole.length];
    Arrays.setAll(grid, axis -> Math.ceilDiv(whole[axis], chunkShape[axis]));
    if (distinct != stored.size()) {
      throw Hdf5File.damaged("two chunks start at the same index");
    }
    if (distinct < Axes.size(grid) || !Arrays.equals(whole, shape())) {
      shard.fill(new long[whole.length], whole, fill());
    }
    List<Chunks.Stored> mine =
        stored.stream().filter(chunk -> shard.touches(chunk.corner(), chunkShape)).toList();
    Parallel.tasks(
        mine.size(),
        i ->
            shard.place(mine.get(i).corner(), shape(), into -> decode(mine.get(i), filters, into)));
    return shard.shard();
  }

  private void decode(Chunks.Stored chunk, List<Codec> filters, MemorySegment into)
      throws IOException {
    List<Codec> applied =
        IntStream.range(0, filters.size())
            .filter(i -> (chunk.skippedFilters() >> i & 1) == 0)
            .mapToObj(filters::get)
            .toList();
    long position = file.position(chunk.address(), chunk.size());
    Codec.readAll(applied.reversed(), file.source(), position, chunk.size(), into);
  }

  /** Returns the element that stands where nothing was written. */
  private MemorySegment fill() {
    Optional<ByteBuffer> sized =
        header.has(Hdf5Object.FILL)
            ? header.find(Hdf5Object.FILL).filter(Dataset::passToFillValue)
            : header.find(Hdf5Object.OLD_FILL);
    int size = sized.map(ByteBuffer::getInt).orElse(0);
    if (size > 0 && size != type.size()) {
      throw Hdf5File.damaged("its fill value has another size than its type");
    }
    return MemorySegment.ofBuffer(
        size > 0 ? take(sized.orElseThrow(), size) : ByteBuffer.allocate(type.size()));
  }

  private static boolean passToFillValue(ByteBuffer message) {
    return message.get() < 3 ? take(message, 3).get(2) != 0 : (message.get() & 32) != 0;
  }
}
