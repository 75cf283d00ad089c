package dev.tartan.io.internal.codec;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/**
 * Byte shuffling, which stores the first byte of every element, then every second byte, and so on.
 * Bytes behind the last whole element stay where they are.
 */
public record Shuffle(int elementBytes) implements Codec {
  private static final ValueLayout.OfLong WORD = JAVA_LONG_UNALIGNED.withOrder(LITTLE_ENDIAN);
  private static final long BYTES = 0x00FF00FF00FF00FFL;
  private static final long SHORTS = 0x0000FFFF0000FFFFL;
  private static final long INTS = 0x00000000FFFFFFFFL;

  /** Refuses a size that no element has. */
  public Shuffle {
    if (elementBytes < 1) {
      throw Codec.damaged("is shuffled in elements of " + elementBytes + " bytes");
    }
  }

  @Override
  public MemorySegment decode(MemorySegment encoded, MemorySegment room) {
    MemorySegment plain = Codec.within(room, encoded.byteSize());
    long count = encoded.byteSize() / elementBytes;
    long done = elementBytes == 4 || elementBytes % 8 == 0 ? count & ~7 : 0;
    if (elementBytes == 4) {
      joinFourPlanes(encoded, count, plain, (int) done / 8);
    }
    for (int plane = 0; elementBytes % 8 == 0 && plane < elementBytes; plane += 8) {
      transpose(
          encoded,
          plane * count,
          count,
          8,
          plain,
          plane,
          elementBytes,
          8L * elementBytes,
          (int) done / 8);
    }
    for (int plane = 0; plane < elementBytes; plane++) {
      for (long i = done; i < count; i++) {
        plain.set(JAVA_BYTE, i * elementBytes + plane, encoded.get(JAVA_BYTE, plane * count + i));
      }
    }
    plain.asSlice(count * elementBytes).copyFrom(encoded.asSlice(count * elementBytes));
    return plain;
  }

  /** Shuffles into the start of {@code room}. */
  public MemorySegment encode(MemorySegment plain, MemorySegment room) {
    MemorySegment encoded = room.asSlice(0, plain.byteSize());
    long count = plain.byteSize() / elementBytes;
    for (int plane = 0; plane < elementBytes; plane++) {
      for (long i = 0; i < count; i++) {
        encoded.set(JAVA_BYTE, plane * count + i, plain.get(JAVA_BYTE, i * elementBytes + plane));
      }
    }
    encoded.asSlice(count * elementBytes).copyFrom(plain.asSlice(count * elementBytes));
    return encoded;
  }

  /** Undoes bit shuffling, which stores planes of bits. It needs a multiple of eight elements. */
  void decodeBits(MemorySegment encoded, MemorySegment plain) {
    long count = encoded.byteSize() / elementBytes;
    long row = count / 8;
    for (int plane = 0; plane < elementBytes; plane++) {
      for (long group = 0; group < row; group++) {
        long bits = 0;
        for (int bit = 0; bit < 8; bit++) {
          bits |= (encoded.get(JAVA_BYTE, (8L * plane + bit) * row + group) & 0xFFL) << (8 * bit);
        }
        bits = swapBits(swapBits(bits, 7, 0x00AA00AA00AA00AAL), 14, 0x0000CCCC0000CCCCL);
        bits = swapBits(bits, 28, 0x00000000F0F0F0F0L);
        for (int i = 0; i < 8; i++) {
          plain.set(JAVA_BYTE, (8 * group + i) * elementBytes + plane, (byte) (bits >>> (8 * i)));
        }
      }
    }
    plain.asSlice(count * elementBytes).copyFrom(encoded.asSlice(count * elementBytes));
  }

  private static long swapBits(long bits, int distance, long mask) {
    long changed = (bits ^ (bits >>> distance)) & mask;
    return bits ^ changed ^ (changed << distance);
  }

  /** Transposes squares of 8 by 8 bytes, a word to a row. */
  private static void transpose(
      MemorySegment from,
      long start,
      long row,
      long next,
      MemorySegment to,
      long toStart,
      long toRow,
      long toNext,
      int squares) {
    for (int square = 0; square < squares; square++) {
      long at = start + square * next;
      long a = from.get(WORD, at);
      long b = from.get(WORD, at + row);
      long c = from.get(WORD, at + 2 * row);
      long d = from.get(WORD, at + 3 * row);
      long e = from.get(WORD, at + 4 * row);
      long f = from.get(WORD, at + 5 * row);
      long g = from.get(WORD, at + 6 * row);
      long h = from.get(WORD, at + 7 * row);
      long out = toStart + square * toNext;
      storeFour(
          evens(a, b, 8, BYTES),
          evens(c, d, 8, BYTES),
          evens(e, f, 8, BYTES),
          evens(g, h, 8, BYTES),
          to,
          out,
          2 * toRow);
      storeFour(
          odds(a, b, 8, BYTES),
          odds(c, d, 8, BYTES),
          odds(e, f, 8, BYTES),
          odds(g, h, 8, BYTES),
          to,
          out + toRow,
          2 * toRow);
    }
  }

  /** Stores the transpose of a square of 4 by 4 shorts. */
  private static void storeFour(
      long a, long b, long c, long d, MemorySegment to, long at, long row) {
    long evenTop = evens(a, b, 16, SHORTS);
    long evenBottom = evens(c, d, 16, SHORTS);
    long oddTop = odds(a, b, 16, SHORTS);
    long oddBottom = odds(c, d, 16, SHORTS);
    to.set(WORD, at, evens(evenTop, evenBottom, 32, INTS));
    to.set(WORD, at + row, evens(oddTop, oddBottom, 32, INTS));
    to.set(WORD, at + 2 * row, odds(evenTop, evenBottom, 32, INTS));
    to.set(WORD, at + 3 * row, odds(oddTop, oddBottom, 32, INTS));
  }

  private static void joinFourPlanes(MemorySegment from, long row, MemorySegment to, int words) {
    for (int word = 0; word < words; word++) {
      long a = from.get(WORD, 8L * word);
      long b = from.get(WORD, 8L * word + row);
      long c = from.get(WORD, 8L * word + 2 * row);
      long d = from.get(WORD, 8L * word + 3 * row);
      storeFour(
          evens(a, b, 8, BYTES),
          evens(c, d, 8, BYTES),
          odds(a, b, 8, BYTES),
          odds(c, d, 8, BYTES),
          to,
          32L * word,
          8);
    }
  }

  /** Interleaves the even fields of two words. */
  private static long evens(long low, long high, int bits, long mask) {
    return (low & mask) | (high & mask) << bits;
  }

  private static long odds(long low, long high, int bits, long mask) {
    return (low >>> bits & mask) | (high & ~mask);
  }
}
