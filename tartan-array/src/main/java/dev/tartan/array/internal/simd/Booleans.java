package dev.tartan.array.internal.simd;

import dev.tartan.array.internal.Raw;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Turns the bits of vector masks into BOOL elements. */
final class Booleans {
  /** For each pattern of eight bits, its eight elements. */
  private static final long[] ELEMENTS = new long[256];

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

  /** Writes 64 elements, the lowest bit first. */
  static void storeBits(long address, long bits) {
    for (int at = 0; at < Long.SIZE; at += Long.BYTES) {
      Raw.setLong(address + at, ELEMENTS[(int) (bits >>> at) & 0xFF]);
    }
  }
}
