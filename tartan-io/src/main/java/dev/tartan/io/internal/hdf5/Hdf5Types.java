package dev.tartan.io.internal.hdf5;

import static dev.tartan.io.internal.hdf5.Hdf5File.take;
import static java.nio.ByteOrder.BIG_ENDIAN;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.tartan.array.DType;
import dev.tartan.io.internal.BadFile;
import dev.tartan.io.internal.binary.ElementType;
import io.jhdf.BufferBuilder;
import io.jhdf.Utils;
import io.jhdf.object.datatype.FixedPoint;
import io.jhdf.object.datatype.FloatingPoint;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * HDF5's types and Tartan's. Booleans and complex numbers are written as h5py writes them: an
 * enumeration of FALSE and TRUE, and a record of r and i.
 */
final class Hdf5Types {
  static final int INTEGER = 0;
  static final int FLOAT = 1;
  static final int STRING = 3;
  static final int VARIABLE_LENGTH = 9;

  private static final int BIT_FIELD = 4;
  private static final int OPAQUE = 5;
  private static final int COMPOUND = 6;
  private static final int REFERENCE = 7;
  private static final int ENUM = 8;
  private static final int ARRAY = 10;
  private static final int COMPLEX = 11;
  private static final int UNPADDED_VERSION = 3;
  private static final Set<String> COMPLEX_PARTS = Set.of("r i", "re im", "real imag");

  /** The kinds of float, by their bytes, mantissa bits and exponent bias. */
  private static final Map<List<Integer>, Character> FLOATS =
      Map.of(
          List.of(2, 10, 15), 'f',
          List.of(4, 23, 127), 'f',
          List.of(8, 52, 1023), 'f',
          List.of(2, 7, 127), ElementType.BFLOAT);

  private Hdf5Types() {}

  static int classOf(ByteBuffer type) {
    return type.get(type.position()) & 15;
  }

  static int sizeOf(ByteBuffer type) {
    return type.getInt(type.position() + 4);
  }

  /** Passes an encoded type, and returns it. */
  static ElementType elementOf(ByteBuffer type) {
    int word = type.getInt();
    int version = word >> 4 & 15;
    int bits = word >>> 8;
    int size = type.getInt();
    ByteOrder order = (bits & 1) != 0 ? BIG_ENDIAN : LITTLE_ENDIAN;
    return switch (word & 15) {
      case INTEGER -> {
        if (type.getShort() != 0 || type.getShort() != size * Byte.SIZE) {
          throw unusual("integers that do not fill their bytes");
        }
        yield new ElementType((bits & 8) != 0 ? 'i' : 'u', size, order);
      }
      case FLOAT -> {
        ByteBuffer fields = take(type, 12);
        Character kind = FLOATS.get(List.of(size, (int) fields.get(7), fields.getInt(8)));
        if (kind == null) {
          throw unusual("floats of " + size + " bytes in a format that no type here has");
        }
        yield new ElementType(kind, size, order);
      }
      case BIT_FIELD -> {
        take(type, 4);
        yield new ElementType(size == 1 ? 'b' : 'u', size, order);
      }
      case ENUM -> enumerationOf(type, version, bits & 0xFFFF);
      case COMPOUND -> complexOf(type, version, bits & 0xFFFF, size);
      case COMPLEX -> {
        ElementType part = elementOf(type);
        if (bits != 1 || part.kind() != 'f') {
          throw unusual("complex numbers that are not a pair of equal floats");
        }
        yield new ElementType('c', size, part.order());
      }
      case STRING -> throw notNumbers("text");
      case VARIABLE_LENGTH -> throw notNumbers("text or ragged lists");
      case OPAQUE -> throw notNumbers("opaque bytes");
      case REFERENCE -> throw notNumbers("references");
      case ARRAY -> throw notNumbers("arrays as its elements");
      default -> throw unusual("a type of the class " + (word & 15));
    };
  }

  private static ElementType enumerationOf(ByteBuffer type, int version, int count) {
    ElementType base = elementOf(type);
    List<String> names = IntStream.range(0, count).mapToObj(_ -> name(type, version)).toList();
    ByteBuffer values = take(type, (long) count * base.size());
    boolean isBool =
        base.size() == 1
            && Set.copyOf(names).equals(Set.of("FALSE", "TRUE"))
            && values.get(names.indexOf("FALSE")) == 0
            && values.get(names.indexOf("TRUE")) == 1;
    return isBool ? ElementType.of(DType.BOOL) : base;
  }

  private static ElementType complexOf(ByteBuffer type, int version, int count, int size) {
    BadFile refusal = notNumbers("records (a compound type)");
    List<String> names = new ArrayList<>();
    List<ElementType> parts = new ArrayList<>();
    for (int i = 0; i < 2; i++) {
      if (count != 2 || size > DType.COMPLEX128.byteSize()) {
        throw refusal;
      }
      names.add(name(type, version).toLowerCase(Locale.ROOT));
      long offset = Hdf5File.unsigned(type, version < UNPADDED_VERSION ? Integer.BYTES : 1);
      take(type, version == 1 ? 28 : 0);
      if (classOf(type) != FLOAT || offset != (long) i * size / 2 || 2 * sizeOf(type) != size) {
        throw refusal;
      }
      parts.add(elementOf(type));
    }
    if (!COMPLEX_PARTS.contains(String.join(" ", names)) || !parts.get(0).equals(parts.get(1))) {
      throw refusal;
    }
    return new ElementType('c', size, parts.getFirst().order());
  }

  private static String name(ByteBuffer type, int version) {
    int start = type.position();
    String name = Utils.readUntilNull(type);
    take(type, version < UNPADDED_VERSION ? (start - type.position()) & 7 : 0);
    return name;
  }

  private static BadFile notNumbers(String content) {
    return new BadFile("it holds " + content + ", not numbers");
  }

  private static BadFile unusual(String content) {
    return new BadFile("it holds " + content);
  }

  static ByteBuffer encode(DType dtype) {
    return switch (dtype) {
      case INT8, INT16, INT32, INT64, UINT8 ->
          new FixedPoint(dtype.byteSize(), dtype != DType.UINT8).toBuffer();
      case FLOAT32 -> FloatingPoint.FLOAT.toBuffer();
      case FLOAT64 -> FloatingPoint.DOUBLE.toBuffer();
      case BOOL ->
          twoMembers(ENUM, 1)
              .writeBuffer(encode(DType.INT8))
              .writeBytes("FALSE\0TRUE\0\0\1".getBytes(US_ASCII))
              .build();
      case COMPLEX64, COMPLEX128 ->
          twoMembers(COMPOUND, dtype.byteSize())
              .writeBytes(new byte[] {'r', 0, 0})
              .writeBuffer(encode(dtype.realType()))
              .writeBytes(new byte[] {'i', 0, (byte) dtype.realType().byteSize()})
              .writeBuffer(encode(dtype.realType()))
              .build();
    };
  }

  private static BufferBuilder twoMembers(int typeClass, int size) {
    return new BufferBuilder()
        .writeByte(UNPADDED_VERSION << 4 | typeClass)
        .writeBytes(new byte[] {2, 0, 0})
        .writeInt(size);
  }
}
