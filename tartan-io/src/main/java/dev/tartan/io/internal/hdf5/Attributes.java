package dev.tartan.io.internal.hdf5;

import static dev.tartan.io.internal.hdf5.Hdf5File.take;
import static dev.tartan.io.internal.hdf5.Hdf5File.unsigned;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tartan.array.internal.Axes;
import dev.tartan.io.internal.BadFile;
import dev.tartan.io.internal.Packing;
import dev.tartan.io.internal.binary.ElementType;
import io.jhdf.FractalHeap;
import io.jhdf.GlobalHeap;
import io.jhdf.btree.BTreeV2;
import io.jhdf.btree.record.AttributeNameForIndexedAttributesRecord;
import io.jhdf.exceptions.HdfChecksumMismatchException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.LongStream;

/** The attributes of one object, each decoded only when it is asked for. */
public final class Attributes {
  private final Hdf5Object owner;
  private final Hdf5File file;
  private final Map<String, Attribute> byName = new HashMap<>();
  private boolean isComplete = true;

  private record Attribute(int flags, ByteBuffer type, ByteBuffer space, ByteBuffer data) {}

  public Attributes(Hdf5Object owner) {
    this.owner = owner;
    file = owner.file();
    tolerate(() -> owner.all(Hdf5Object.ATTRIBUTE).forEach(this::add));
    tolerate(() -> owner.find(Hdf5Object.ATTRIBUTE_INFO).ifPresent(this::addFromHeap));
  }

  /** Data can be read without its attributes, so only a wrong checksum is reason to stop. */
  private void tolerate(Runnable reading) {
    try {
      reading.run();
    } catch (RuntimeException fault) {
      for (Throwable cause = fault; cause != null; cause = cause.getCause()) {
        if (cause instanceof HdfChecksumMismatchException) {
          throw fault;
        }
      }
      isComplete = false;
    }
  }

  private void addFromHeap(ByteBuffer info) {
    long address = file.address(info.position((info.get(1) & 1) != 0 ? 4 : 2));
    if (address != Hdf5File.NOWHERE) {
      FractalHeap heap = new FractalHeap(file, address);
      new BTreeV2<AttributeNameForIndexedAttributesRecord>(file, file.address(info))
          .getRecords()
          .forEach(name -> tolerate(() -> add(fresh(heap.getId(name.getHeapId())))));
    }
  }

  private void add(ByteBuffer message) {
    int version = message.get();
    int flags = message.get();
    long[] sizes = {unsigned(message, 2), unsigned(message, 2), unsigned(message, 2)};
    take(message, version == 3 ? 1 : 0);
    List<ByteBuffer> parts =
        Arrays.stream(sizes)
            .mapToObj(size -> take(message, version == 1 ? (size + 7) & ~7 : size))
            .toList();
    byName.put(
        untilNull(parts.get(0)),
        new Attribute(version == 1 ? 0 : flags, parts.get(1), parts.get(2), message.slice()));
  }

  boolean isEmpty() {
    return isComplete && byName.isEmpty();
  }

  public boolean has(String name) {
    return byName.containsKey(name);
  }

  /** Returns an attribute's first text, or "" if there is none. */
  public String text(String name) {
    Attribute attribute = byName.get(name);
    if (attribute == null || count(attribute) == 0) {
      return "";
    }
    ByteBuffer type = type(attribute);
    return switch (Hdf5Types.classOf(type)) {
      case Hdf5Types.STRING -> untilNull(take(fresh(attribute.data), Hdf5Types.sizeOf(type)));
      case Hdf5Types.VARIABLE_LENGTH -> untilNull(fromHeap(fresh(attribute.data)));
      default -> "";
    };
  }

  /** Returns an attribute's numbers, refusing one that holds anything else. */
  public Optional<Packing.Values> numbers(String name) {
    Attribute attribute = byName.get(name);
    if (attribute == null && isComplete) {
      return Optional.empty();
    }
    if (attribute == null || Hdf5Types.classOf(type(attribute)) > Hdf5Types.FLOAT) {
      throw new BadFile("its attribute " + name + " cannot be read as a number");
    }
    ElementType type = Hdf5Types.elementOf(type(attribute));
    ByteBuffer data = take(fresh(attribute.data), count(attribute) * type.size());
    return Optional.of(Packing.Values.of(type, MemorySegment.ofBuffer(data)));
  }

  /** Returns the address of each axis's first dimension scale, or NOWHERE. */
  long[] scales() {
    Attribute lists = byName.get("DIMENSION_LIST");
    if (lists == null) {
      return new long[0];
    }
    ByteBuffer data = fresh(lists.data);
    return LongStream.range(0, count(lists))
        .mapToObj(_ -> fromHeap(data))
        .mapToLong(list -> list.hasRemaining() ? file.address(list) : Hdf5File.NOWHERE)
        .toArray();
  }

  /** Passes one element of variable length, and returns its contents. */
  private ByteBuffer fromHeap(ByteBuffer data) {
    boolean isEmpty = data.getInt() == 0;
    long heap = file.address(data);
    int index = data.getInt();
    return isEmpty
        ? ByteBuffer.allocate(0)
        : fresh(new GlobalHeap(file, heap).getObjectData(index));
  }

  private ByteBuffer type(Attribute attribute) {
    ByteBuffer type = fresh(attribute.type);
    return (attribute.flags & 1) != 0 ? owner.shared(type, Hdf5Object.TYPE) : type;
  }

  private long count(Attribute attribute) {
    ByteBuffer bytes = fresh(attribute.space);
    boolean isShared = (attribute.flags & 2) != 0;
    Space space = Space.read(file, isShared ? owner.shared(bytes, Hdf5Object.SPACE) : bytes);
    return space.isNull() ? 0 : Axes.size(space.shape());
  }

  private static ByteBuffer fresh(ByteBuffer bytes) {
    return bytes.slice().order(LITTLE_ENDIAN);
  }

  private static String untilNull(ByteBuffer bytes) {
    return UTF_8.decode(bytes).toString().split("\0", 2)[0];
  }
}
