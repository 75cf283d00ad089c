package dev.tartan.array.internal.simd;

import dev.tartan.array.internal.Raw;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Turns the bits of vector masks into BOOL elements, and back. */
public final class Booleans {
  /** For each pattern of eight bits, its eight elements. */
  private static final long[] ELEMENTS = new long[256];

  private static final long LOWEST_BITS = 0x0101010101010101L;

  /** Multiplying eight elements by this collects them in the highest byte. */
  private static final long GATHER =
      ByteOrder.nativeOrder() == ByteOrder.LITTLE_ENDIAN
          ? 0x0102040810204080L
          : 0x8040201008040201L;

  static {
    ByteBuffer bytes = ByteBuffer.allocate(Long.BYTES).order(ByteOrder.nativeOrder());
    for (int pattern = 0; pattern < ELEMENTS.length; pattern++) {
      for (int bit = 0; bit < Long.BYTES; bit++) {
        bytes.put(bit, (byte) ((pattern >> bit) & 1));
      }
      ELEMENTS[pattern] = bytes.getLong(0);
    }
  }

  private Booleans() {}

  /** Writes up to 64 elements, the lowest bit first. */
  public static void storeBits(long address, long bits, int count) {
    int at = 0;
    for (; at + Long.BYTES <= count; at += Long.BYTES) {
      Raw.setLong(address + at, ELEMENTS[(int) (bits >>> at) & 0xFF]);
    }
    for (; at < count; at++) {
      Raw.setByte(address + at, (byte) ((bits >>> at) & 1));
    }
  }

  /** Reads up to 64 elements, the first as the lowest bit. Any of them may be uninitialised. */
  public static long loadBits(long address, int count) {
    long bits = 0;
    int at = 0;
    for (; at + Long.BYTES <= count; at += Long.BYTES) {
      bits |=
          (((Raw.getLong(address + at) & LOWEST_BITS) * GATHER) >>> (Long.SIZE - Long.BYTES)) << at;
    }
    for (; at < count; at++) {
      bits |= (Raw.getByte(address + at) & 1L) << at;
    }
    return bits;
  }
}
