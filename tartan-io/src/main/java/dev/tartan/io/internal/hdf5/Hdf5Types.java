package dev.tartan.io.internal.hdf5;

import dev.tartan.array.DType;
import dev.tartan.io.internal.BadFile;
import dev.tartan.io.internal.binary.ElementType;
import io.jhdf.BufferBuilder;
import io.jhdf.object.datatype.BitField;
import io.jhdf.object.datatype.CompoundDataType;
import io.jhdf.object.datatype.CompoundDataType.CompoundDataMember;
import io.jhdf.object.datatype.DataType;
import io.jhdf.object.datatype.EnumDataType;
import io.jhdf.object.datatype.FixedPoint;
import io.jhdf.object.datatype.FloatingPoint;
import io.jhdf.object.datatype.StringData;
import io.jhdf.object.datatype.VariableLength;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * HDF5's types and Tartan's. HDF5 has no booleans or complex numbers, so those follow h5py: an
 * enumeration of FALSE and TRUE, and a record of r and i.
 */
final class Hdf5Types {
  private static final int COMPOUND_CLASS = 6;
  private static final int ENUM_CLASS = 8;
  private static final int UNPADDED_VERSION = 3;
  private static final Map<Integer, Integer> IEEE_MANTISSA_BITS = Map.of(2, 10, 4, 23, 8, 52);
  private static final Set<String> COMPLEX_PARTS = Set.of("r i", "re im", "real imag");

  private Hdf5Types() {}

  static ElementType elementOf(DataType type) {
    int size = type.getSize();
    return switch (type) {
      case FixedPoint integer when integer.getBitPrecision() == size * Byte.SIZE ->
          new ElementType(integer.isSigned() ? 'i' : 'u', size, integer.getByteOrder());
      case FloatingPoint real
          when real.getMantissaSize() == IEEE_MANTISSA_BITS.getOrDefault(size, -1) ->
          new ElementType('f', size, real.getByteOrder());
      case BitField _ when size == 1 -> ElementType.of(DType.BOOL);
      case EnumDataType names
          when size == 1 && names.getEnumMapping().equals(Map.of(0, "FALSE", 1, "TRUE")) ->
          ElementType.of(DType.BOOL);
      case EnumDataType names -> elementOf(names.getBaseType());
      case CompoundDataType record -> complexOf(record);
      case StringData _ -> throw new BadFile("it holds text, not numbers");
      case VariableLength _ -> throw new BadFile("it holds text or ragged lists, not numbers");
      default ->
          throw new BadFile(
              "it holds an unusual type ("
                  + type.getClass().getSimpleName()
                  + " of "
                  + size
                  + " bytes)");
    };
  }

  private static ElementType complexOf(CompoundDataType record) {
    List<CompoundDataMember> parts = record.getMembers();
    String names = String.join(" ", parts.stream().map(CompoundDataMember::getName).toList());
    if (parts.size() == 2 && COMPLEX_PARTS.contains(names.toLowerCase(Locale.ROOT))) {
      ElementType part = elementOf(parts.get(0).getDataType());
      if (part.kind() == 'f'
          && part.equals(elementOf(parts.get(1).getDataType()))
          && parts.get(1).getOffset() == part.size()
          && record.getSize() == 2 * part.size()) {
        return new ElementType('c', record.getSize(), part.order());
      }
    }
    throw new BadFile("it holds records (a compound type), not numbers");
  }

  static DataType dataTypeOf(DType dtype) {
    return switch (dtype) {
      case INT8, INT16, INT32, INT64, UINT8 ->
          new FixedPoint(dtype.byteSize(), dtype != DType.UINT8);
      case FLOAT32 -> FloatingPoint.FLOAT;
      case FLOAT64 -> FloatingPoint.DOUBLE;
      case BOOL ->
          new Encoded(
              twoMembers(ENUM_CLASS, 1)
                  .writeBuffer(dataTypeOf(DType.INT8).toBuffer())
                  .writeBytes("FALSE\0TRUE\0\0\1".getBytes(StandardCharsets.US_ASCII)));
      case COMPLEX64, COMPLEX128 -> {
        DataType part = dataTypeOf(dtype.realType());
        yield new Encoded(
            twoMembers(COMPOUND_CLASS, dtype.byteSize())
                .writeBytes(new byte[] {'r', 0, 0})
                .writeBuffer(part.toBuffer())
                .writeBytes(new byte[] {'i', 0, (byte) part.getSize()})
                .writeBuffer(part.toBuffer()));
      }
    };
  }

  private static BufferBuilder twoMembers(int typeClass, int size) {
    return new BufferBuilder()
        .writeByte(UNPADDED_VERSION << 4 | typeClass)
        .writeBytes(new byte[] {2, 0, 0})
        .writeInt(size);
  }

  /** A type that jHDF reads but has no encoder for. */
  private static final class Encoded extends DataType {
    private final ByteBuffer message;

    Encoded(BufferBuilder message) {
      this(message.build());
    }

    private Encoded(ByteBuffer message) {
      super(message.duplicate().order(ByteOrder.LITTLE_ENDIAN));
      this.message = message;
    }

    @Override
    public ByteBuffer toBuffer() {
      return message.duplicate();
    }

    @Override
    public Class<?> getJavaType() {
      return Object.class;
    }

    @Override
    public Object fillData(ByteBuffer data, int[] shape, io.jhdf.storage.HdfBackingStorage file) {
      throw new UnsupportedOperationException("this type is only written");
    }
  }
}
