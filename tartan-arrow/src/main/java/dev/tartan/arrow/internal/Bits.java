package dev.tartan.arrow.internal;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Strided;
import java.lang.foreign.MemorySegment;

/** Arrow's bitmaps, whose lowest bit comes first. */
final class Bits {
  private Bits() {}

  static boolean get(MemorySegment bits, long index) {
    return (bits.get(JAVA_BYTE, index >> 3) >> (index & 7) & 1) != 0;
  }

  /** Returns the first index from {@code from} whose bit is 0, or else {@code to}. */
  static long nextClear(MemorySegment bits, long from, long to) {
    long at = from;
    while (at < to) {
      if (at % 64 == 0 && at + 64 <= to && bits.get(JAVA_LONG_UNALIGNED, at >> 3) == -1) {
        at += 64;
      } else if (get(bits, at)) {
        at++;
      } else {
        return at;
      }
    }
    return to;
  }

  static long countClear(MemorySegment bits, long length) {
    long count = 0;
    for (long at = nextClear(bits, 0, length); at < length; at = nextClear(bits, at + 1, length)) {
      count++;
    }
    return count;
  }

  /** Packs bytes of 0 and 1, after {@code skip} bits of 0. */
  static Strided pack(MemorySegment flags, long skip) {
    Strided packed = Strided.zeros(DType.UINT8, Math.ceilDiv(skip + flags.byteSize(), 8));
    MemorySegment bits = packed.segment();
    for (long i = 0, at = skip; i < flags.byteSize(); i++, at++) {
      int bit = flags.get(JAVA_BYTE, i) << (at & 7);
      bits.set(JAVA_BYTE, at >> 3, (byte) (bits.get(JAVA_BYTE, at >> 3) | bit));
    }
    return packed;
  }
}
