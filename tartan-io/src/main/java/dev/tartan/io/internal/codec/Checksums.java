package dev.tartan.io.internal.codec;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;
import static java.nio.ByteOrder.BIG_ENDIAN;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.zip.CRC32C;

/** Codecs that test and remove the four bytes behind the data. */
public enum Checksums implements Codec {
  CRC_32C,
  FLETCHER_32;

  public static final int BYTES = Integer.BYTES;

  private static final ValueLayout.OfInt STORED = JAVA_INT_UNALIGNED.withOrder(LITTLE_ENDIAN);
  private static final ValueLayout.OfShort HALF = JAVA_SHORT_UNALIGNED.withOrder(BIG_ENDIAN);

  @Override
  public MemorySegment decode(MemorySegment encoded, MemorySegment room) {
    MemorySegment data = Codec.within(encoded, encoded.byteSize() - BYTES);
    int stored = encoded.get(STORED, data.byteSize());
    int found = of(data);
    // Before version 1.6.3, HDF5 swapped the bytes of each half.
    int swapped = Integer.rotateLeft(Integer.reverseBytes(found), Short.SIZE);
    if (stored != found && !(this == FLETCHER_32 && stored == swapped)) {
      throw Codec.damaged("has a wrong checksum");
    }
    return data;
  }

  /** Puts the checksum of the first {@code size} bytes behind them, and returns both. */
  public MemorySegment append(MemorySegment room, long size) {
    room.set(STORED, size, of(room.asSlice(0, size)));
    return room.asSlice(0, size + BYTES);
  }

  private int of(MemorySegment data) {
    if (this == FLETCHER_32) {
      return fletcher(data);
    }
    CRC32C checksum = new CRC32C();
    checksum.update(data.asByteBuffer());
    return (int) checksum.getValue();
  }

  private static int fletcher(MemorySegment data) {
    long sum = 0;
    long sumOfSums = 0;
    for (long at = 0; at < data.byteSize(); at += 2) {
      sum +=
          at + 1 < data.byteSize()
              ? Short.toUnsignedInt(data.get(HALF, at))
              : Byte.toUnsignedInt(data.get(JAVA_BYTE, at)) << 8;
      sumOfSums += sum;
      if (sumOfSums >= 1L << 60) {
        sumOfSums = folded(sumOfSums);
      }
    }
    return folded(sumOfSums) << Short.SIZE | folded(sum);
  }

  /** Reduces modulo 65535, where only an empty sum is 0. */
  private static int folded(long sum) {
    return sum == 0 ? 0 : (int) ((sum - 1) % 0xFFFF + 1);
  }
}
