package dev.tartan.io.internal.parquet;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.tartan.Index;
import dev.tartan.Scope;
import dev.tartan.Tensor;
import dev.tartan.array.DType;
import dev.tartan.array.internal.Progress;
import dev.tartan.array.internal.Strided;
import dev.tartan.io.internal.BadFile;
import dev.tartan.io.internal.Disk;
import dev.tartan.io.internal.FileJob;
import dev.tartan.io.internal.Output;
import dev.tartan.io.internal.Slabs;
import dev.tartan.io.internal.codec.Codec;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.LongStream;
import java.util.zip.CRC32;

/**
 * Writes a matrix as plain, uncompressed columns named 0, 1 and so on, as pandas names them. Every
 * size is then known in advance, so each rank writes its own row groups. The numbers here are the
 * fields and constants of Parquet's Thrift definition.
 */
public final class ParquetWriter {
  private static final long GROUP_BYTES = 1 << 24;
  private static final long MOST_COLUMNS = 1 << 20;
  private static final int PLAIN = 0;
  private static final int RLE = 3;
  private static final int BOOLEAN = 0;
  private static final int INT32 = 1;
  private static final Map<DType, Integer> PHYSICAL_TYPES =
      Map.of(DType.BOOL, BOOLEAN, DType.INT64, 2, DType.FLOAT32, 4, DType.FLOAT64, 5);
  private static final Map<DType, Integer> NARROW_TYPES =
      Map.of(DType.UINT8, 11, DType.INT8, 15, DType.INT16, 16);

  private final Tensor matrix;
  private final int columns;
  private final DType stored;
  private final long groupRows;

  private ParquetWriter(Tensor matrix) {
    this.matrix = matrix;
    columns = (int) matrix.extent(1);
    stored = NARROW_TYPES.containsKey(matrix.dtype()) ? DType.INT32 : matrix.dtype();
    groupRows = Math.max(1, GROUP_BYTES / stored.byteSize() / columns);
  }

  /** Collective. */
  public static void write(FileJob job, Tensor tensor, Path path) {
    if (job.location().entry() != null) {
      throw new BadFile("a table is written whole; leave the column's name out");
    }
    long width = tensor.ndim() == 2 ? tensor.extent(1) : 1;
    if (tensor.ndim() > 2 || tensor.dtype().isComplex() || width < 1 || width > MOST_COLUMNS) {
      throw new BadFile(
          "Parquet takes a real vector, or a matrix of 1 to " + MOST_COLUMNS + " columns");
    }
    ParquetWriter writer =
        new ParquetWriter(tensor.reshape(tensor.ndim() == 0 ? 1 : tensor.extent(0), width));
    Disk.requireRoom(job, path, tensor.shape(), writer.stored.byteSize());
    Output.fill(job, path, out -> writer.write(job, out));
  }

  private void write(FileJob job, Output out) {
    long height = matrix.extent(0);
    try (Progress progress = job.progress(height)) {
      for (long first = 0; first < height; first += groupRows * job.ranks()) {
        long rows = Math.min(groupRows * job.ranks(), height - first);
        long[] boundaries =
            LongStream.rangeClosed(0, job.ranks())
                .map(rank -> Math.min(rows, rank * groupRows))
                .toArray();
        try (Scope _ = job.world().scope()) {
          Strided own = Slabs.dealt(matrix.get(Index.range(first, first + rows)), 0, boundaries);
          long position = positionOf(first + boundaries[job.rank()]);
          job.attempt(() -> writeGroup(own, out, position));
        }
        progress.advance(rows);
      }
    }
    job.onRoot(() -> writeEnds(out));
  }

  private void writeGroup(Strided rows, Output out, long position) {
    long height = rows.extent(0);
    if (height == 0) {
      return;
    }
    MemorySegment byColumns = rows.transpose().astype(stored).segment();
    long pageBytes = pageBytes(height);
    MemorySegment group = Codec.scratch(columns * pageBytes);
    for (int column = 0; column < columns; column++) {
      MemorySegment values =
          byColumns.asSlice(column * height * stored.byteSize(), height * stored.byteSize());
      MemorySegment plain = stored == DType.BOOL ? packed(values) : values;
      CRC32 checksum = new CRC32();
      checksum.update(plain.asByteBuffer());
      MemorySegment header = MemorySegment.ofArray(pageHeader(height, (int) checksum.getValue()));
      group.asSlice(column * pageBytes).copyFrom(header).asSlice(header.byteSize()).copyFrom(plain);
    }
    out.write(position, group);
  }

  private static MemorySegment packed(MemorySegment flags) {
    byte[] bits = new byte[(int) Math.ceilDiv(flags.byteSize(), Byte.SIZE)];
    for (int i = 0; i < flags.byteSize(); i++) {
      bits[i >> 3] |= (byte) (flags.get(JAVA_BYTE, i) << (i & 7));
    }
    return MemorySegment.ofArray(bits);
  }

  private void writeEnds(Output out) {
    long height = matrix.extent(0);
    List<ThriftStruct> schema =
        new ArrayList<>(List.of(new ThriftStruct().put(4, "schema").put(5, columns)));
    for (int column = 0; column < columns; column++) {
      ThriftStruct required =
          new ThriftStruct().put(1, physicalType()).put(3, 0).put(4, Integer.toString(column));
      schema.add(
          stored == matrix.dtype()
              ? required
              : required.put(6, Objects.requireNonNull(NARROW_TYPES.get(matrix.dtype()))));
    }
    List<ThriftStruct> groups =
        LongStream.range(0, Math.ceilDiv(height, groupRows))
            .mapToObj(group -> describeGroup(group * groupRows))
            .toList();
    byte[] footer =
        new ThriftStruct()
            .put(1, 1)
            .put(2, schema)
            .put(3, height)
            .put(4, groups)
            .put(6, "tartan")
            .toBytes();
    byte[] magic = Footer.MAGIC.getBytes(US_ASCII);
    out.write(0, magic);
    out.write(
        positionOf(height),
        ByteBuffer.allocate(footer.length + Integer.BYTES + magic.length)
            .order(LITTLE_ENDIAN)
            .put(footer)
            .putInt(footer.length)
            .put(magic)
            .array());
  }

  private ThriftStruct describeGroup(long first) {
    long rows = Math.min(groupRows, matrix.extent(0) - first);
    long bytes = pageBytes(rows);
    long start = positionOf(first);
    List<ThriftStruct> chunks = new ArrayList<>();
    for (int column = 0; column < columns; column++) {
      long position = start + column * bytes;
      ThriftStruct pages =
          new ThriftStruct()
              .put(1, physicalType())
              .put(2, List.of(PLAIN))
              .put(3, List.of(Integer.toString(column)))
              .put(4, 0)
              .put(5, rows)
              .put(6, bytes)
              .put(7, bytes)
              .put(9, position);
      chunks.add(new ThriftStruct().put(2, position).put(3, pages));
    }
    return new ThriftStruct().put(1, chunks).put(2, columns * bytes).put(3, rows);
  }

  /** Returns where the row group that starts at a row lies, or the footer after the last row. */
  private long positionOf(long row) {
    long rest = row % groupRows == 0 ? 0 : pageBytes(row % groupRows);
    return Footer.MAGIC.length() + columns * (row / groupRows * pageBytes(groupRows) + rest);
  }

  private long pageBytes(long rows) {
    return (long) pageHeader(rows, 0).length + valueBytes(rows);
  }

  private byte[] pageHeader(long rows, int checksum) {
    ThriftStruct data = new ThriftStruct().put(1, (int) rows).put(2, PLAIN).put(3, RLE).put(4, RLE);
    return new ThriftStruct()
        .put(1, 0)
        .put(2, valueBytes(rows))
        .put(3, valueBytes(rows))
        .put(4, new ThriftStruct.Padded(checksum))
        .put(5, data)
        .toBytes();
  }

  private int valueBytes(long rows) {
    return (int) (stored == DType.BOOL ? Math.ceilDiv(rows, Byte.SIZE) : rows * stored.byteSize());
  }

  private int physicalType() {
    return PHYSICAL_TYPES.getOrDefault(stored, INT32);
  }
}
