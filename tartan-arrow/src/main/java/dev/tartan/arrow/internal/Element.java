package dev.tartan.arrow.internal;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import dev.tartan.array.DType;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.arrow.vector.types.Types.MinorType;
import org.apache.arrow.vector.types.pojo.ArrowType;

/** Arrow's number types, each with the type that it is read as. */
enum Element {
  BIT(MinorType.BIT, "b", 1, DType.BOOL),
  INT8(MinorType.TINYINT, "c", 8, DType.INT8),
  INT16(MinorType.SMALLINT, "s", 16, DType.INT16),
  INT32(MinorType.INT, "i", 32, DType.INT32),
  INT64(MinorType.BIGINT, "l", 64, DType.INT64),
  UINT8(MinorType.UINT1, "C", 8, DType.UINT8),
  FLOAT32(MinorType.FLOAT4, "f", 32, DType.FLOAT32),
  FLOAT64(MinorType.FLOAT8, "g", 64, DType.FLOAT64),
  UINT16(MinorType.UINT2, "S", 16, DType.INT32),
  UINT32(MinorType.UINT4, "I", 32, DType.INT64),
  UINT64(MinorType.UINT8, "L", 64, DType.INT64),
  FLOAT16(MinorType.FLOAT2, "e", 16, DType.FLOAT32);

  /** The type's name in the C data interface. */
  final String format;

  final DType dtype;
  private final MinorType minorType;
  private final int bits;

  Element(MinorType minorType, String format, int bits, DType dtype) {
    this.minorType = minorType;
    this.format = format;
    this.bits = bits;
    this.dtype = dtype;
  }

  static Optional<Element> find(Predicate<Element> test) {
    return Arrays.stream(values()).filter(test).findFirst();
  }

  static Element of(DType dtype) {
    return find(element -> element.dtype == dtype)
        .orElseThrow(
            () ->
                new Unconvertible(
                    "Arrow has no " + dtype + "; pass the real and imag parts separately"));
  }

  ArrowType type() {
    return minorType.getType();
  }

  long bytesFor(long count) {
    return Math.ceilDiv(Math.multiplyExact(count, bits), Byte.SIZE);
  }

  /** Whether Arrow's bytes are those of {@link #dtype}. */
  boolean isShared() {
    return bits == dtype.byteSize() * Byte.SIZE && this != UINT64;
  }

  /** Fills {@code to}, which holds {@link #dtype}, with the values from index {@code first}. */
  void convert(MemorySegment from, long first, MemorySegment to) {
    if (isShared()) {
      to.copyFrom(from.asSlice(bytesFor(first), to.byteSize()));
      return;
    }
    long count = to.byteSize() / dtype.byteSize();
    for (long i = 0, at = first; i < count; i++, at++) {
      switch (this) {
        case BIT -> to.set(JAVA_BYTE, i, (byte) (Bits.get(from, at) ? 1 : 0));
        case UINT16 ->
            to.setAtIndex(
                JAVA_INT, i, Short.toUnsignedInt(from.getAtIndex(JAVA_SHORT_UNALIGNED, at)));
        case UINT32 ->
            to.setAtIndex(
                JAVA_LONG, i, Integer.toUnsignedLong(from.getAtIndex(JAVA_INT_UNALIGNED, at)));
        case UINT64 -> to.setAtIndex(JAVA_LONG, i, from.getAtIndex(JAVA_LONG_UNALIGNED, at));
        case FLOAT16 ->
            to.setAtIndex(
                JAVA_FLOAT, i, Float.float16ToFloat(from.getAtIndex(JAVA_SHORT_UNALIGNED, at)));
        default -> throw new AssertionError(this);
      }
    }
  }
}
