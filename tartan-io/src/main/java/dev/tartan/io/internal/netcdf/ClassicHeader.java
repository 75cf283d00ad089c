package dev.tartan.io.internal.netcdf;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tartan.io.internal.BadFile;
import dev.tartan.io.internal.FileJob;
import dev.tartan.io.internal.Packing;
import dev.tartan.io.internal.binary.ElementType;
import dev.tartan.io.internal.binary.StoredArray;
import dev.tartan.io.internal.codec.Codec;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The dimensions and variables that a classic netCDF file declares at its start. */
final class ClassicHeader {
  private static final int DIMENSIONS = 10;
  private static final int VARIABLES = 11;
  private static final int ATTRIBUTES = 12;
  private static final int TEXT = 2;
  private static final List<String> TYPES =
      List.of("i1 i1 i2 i4 f4 f8 u1 u2 u4 i8 u8".split(" ", -1));

  private final DataInputStream in;
  private final long fileBytes;
  private final int version;
  private final long records;
  private final List<Dimension> dimensions;
  private final List<Variable> variables;

  /** The dimension of the records has the length 0. */
  record Dimension(String name, long length) {}

  record Attribute(String name, int typeCode, ByteBuffer data) {
    Packing.Values numbers() {
      if (typeCode == TEXT) {
        throw new BadFile("its attribute " + name + " is text");
      }
      return Packing.Values.of(type(typeCode), MemorySegment.ofBuffer(data));
    }

    String text() {
      return typeCode == TEXT ? UTF_8.decode(data.duplicate()).toString().trim() : "";
    }
  }

  record Variable(
      String name,
      List<Dimension> dimensions,
      List<Attribute> attributes,
      int typeCode,
      long offset) {
    boolean isText() {
      return typeCode == TEXT;
    }

    boolean hasRecords() {
      return !dimensions.isEmpty() && dimensions.getFirst().length == 0;
    }

    Optional<Attribute> attribute(String wanted) {
      return attributes.stream().filter(attribute -> attribute.name.equals(wanted)).findFirst();
    }

    /** Returns the array that it is with that many records, if they lay end to end. */
    StoredArray array(long records) {
      long[] shape =
          dimensions.stream().mapToLong(axis -> axis.length == 0 ? records : axis.length).toArray();
      return new StoredArray(type(typeCode), shape, false, offset);
    }
  }

  ClassicHeader(InputStream start, long fileBytes) throws IOException {
    in = new DataInputStream(new BufferedInputStream(start));
    this.fileBytes = fileBytes;
    version = in.readInt() & 0xFF;
    if (version != 1 && version != 2 && version != 5) {
      throw new BadFile("classic netCDF of version " + version + " is not known");
    }
    records = version == 5 ? in.readLong() : in.readInt();
    dimensions = list(DIMENSIONS, () -> new Dimension(name(), size()));
    list(ATTRIBUTES, this::attribute);
    variables = list(VARIABLES, this::variable);
  }

  /** Returns the number of records, or -1 if the writer streamed them and left it open. */
  long records() {
    return records;
  }

  List<Variable> variables() {
    return variables;
  }

  private Variable variable() throws IOException {
    String name = name();
    List<Dimension> axes = new ArrayList<>();
    for (long i = count(); i > 0; i--) {
      long id = size();
      require(id < dimensions.size() && (axes.isEmpty() || dimensions.get((int) id).length > 0));
      axes.add(dimensions.get((int) id));
    }
    List<Attribute> attributes = list(ATTRIBUTES, this::attribute);
    int typeCode = in.readInt();
    long stated = size();
    Variable variable =
        new Variable(name, axes, attributes, typeCode, version == 1 ? in.readInt() : in.readLong());
    // The stated size is redundant, and too narrow for a large variable.
    long bytes = variable.array(1).byteSize();
    require(bytes > Integer.MAX_VALUE || stated == bytes || stated == padded(bytes));
    return variable;
  }

  private Attribute attribute() throws IOException {
    String name = name();
    int typeCode = in.readInt();
    return new Attribute(name, typeCode, bytes(count() * type(typeCode).size()));
  }

  private <T> List<T> list(int tag, FileJob.Call<T> item) throws IOException {
    int found = in.readInt();
    long count = count();
    require(found == tag || (found == 0 && count == 0));
    List<T> items = new ArrayList<>();
    while (items.size() < count) {
      items.add(item.call());
    }
    return items;
  }

  private String name() throws IOException {
    return UTF_8.decode(bytes(count())).toString();
  }

  private ByteBuffer bytes(long count) throws IOException {
    require(count <= Math.min(fileBytes, Codec.LARGEST));
    byte[] bytes = new byte[(int) padded(count)];
    in.readFully(bytes);
    return ByteBuffer.wrap(bytes).slice(0, (int) count);
  }

  /** Reads a number of things that the header itself holds. */
  private long count() throws IOException {
    long count = size();
    require(count <= fileBytes);
    return count;
  }

  private long size() throws IOException {
    long size = version == 5 ? in.readLong() : Integer.toUnsignedLong(in.readInt());
    require(size >= 0);
    return size;
  }

  static long padded(long bytes) {
    return (bytes + 3) & ~3;
  }

  private static ElementType type(int code) {
    require(code >= 1 && code <= TYPES.size());
    return ElementType.ofDescr(">" + TYPES.get(code - 1));
  }

  static void require(boolean condition) {
    if (!condition) {
      throw new BadFile("it is damaged: its netCDF header contradicts itself or the file's size");
    }
  }
}
