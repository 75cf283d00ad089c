package dev.tartan.io.internal.binary;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import java.lang.foreign.MemorySegment;

/** Converts the element types that {@link DType} lacks into the next wider one, exactly. */
final class Widening {
  private static final int E4M3_NAN = 0x7F;

  private Widening() {}

  static void widen(ElementType type, MemorySegment from, MemorySegment to) {
    int count = Math.toIntExact(from.byteSize() / type.size());
    switch (type.name()) {
      case "uint16" -> shifted(from, to, count, 0);
      case "bfloat16" -> shifted(from, to, count, Short.SIZE);
      case "float16" -> halves(from, to, count);
      case "uint32" -> unsignedInts(from, to, count);
      default -> quarters(type.kind() == ElementType.FLOAT_E5M2, from, to, count);
    }
  }

  private static void shifted(MemorySegment from, MemorySegment to, long count, int shift) {
    for (long i = 0; i < count; i++) {
      int bits = Short.toUnsignedInt(from.getAtIndex(JAVA_SHORT_UNALIGNED, i));
      to.setAtIndex(JAVA_INT_UNALIGNED, i, bits << shift);
    }
  }

  private static void halves(MemorySegment from, MemorySegment to, long count) {
    for (long i = 0; i < count; i++) {
      float value = Float.float16ToFloat(from.getAtIndex(JAVA_SHORT_UNALIGNED, i));
      to.setAtIndex(JAVA_FLOAT_UNALIGNED, i, value);
    }
  }

  private static void unsignedInts(MemorySegment from, MemorySegment to, long count) {
    for (long i = 0; i < count; i++) {
      long value = Integer.toUnsignedLong(from.getAtIndex(JAVA_INT_UNALIGNED, i));
      to.setAtIndex(JAVA_LONG_UNALIGNED, i, value);
    }
  }

  private static void quarters(boolean isE5m2, MemorySegment from, MemorySegment to, long count) {
    float[] values = new float[1 << Byte.SIZE];
    for (int bits = 0; bits < values.length; bits++) {
      // Both are the top of a float16, E4M3 with one exponent bit less and no infinity.
      int magnitude = bits & 0x7F;
      float value =
          isE5m2
              ? Float.float16ToFloat((short) (magnitude << 8))
              : magnitude == E4M3_NAN
                  ? Float.NaN
                  : 256 * Float.float16ToFloat((short) (magnitude << 7));
      values[bits] = bits == magnitude ? value : -value;
    }
    for (long i = 0; i < count; i++) {
      to.setAtIndex(JAVA_FLOAT_UNALIGNED, i, values[Byte.toUnsignedInt(from.get(JAVA_BYTE, i))]);
    }
  }
}
