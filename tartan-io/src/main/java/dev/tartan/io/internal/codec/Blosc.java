package dev.tartan.io.internal.codec;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.tartan.array.internal.MemoryScope;
import dev.tartan.io.internal.BadFile;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.List;

/** Blosc's first format: blocks that are shuffled, perhaps split by byte plane, and compressed. */
public final class Blosc {
  private static final ValueLayout.OfInt INT = JAVA_INT_UNALIGNED.withOrder(LITTLE_ENDIAN);
  private static final int HEADER_BYTES = 16;
  private static final int VERSION = 2;
  private static final int BYTE_SHUFFLED = 1;
  private static final int COPIED = 2;
  private static final int BIT_SHUFFLED = 4;
  private static final int UNSPLIT = 16;
  private static final int COMPRESSOR_SHIFT = 5;
  private static final int MOST_SPLITS = 16;
  private static final int SHORTEST_SPLIT = 128;
  private static final int WRITTEN_BLOCK_BYTES = 1 << 18;
  private static final List<Codec> COMPRESSORS =
      List.of(BloscLz::decode, Compressor.LZ4, Compressor.SNAPPY, Compressor.ZLIB, Compressor.ZSTD);

  private Blosc() {}

  /** As {@link Codec#decode}. */
  public static MemorySegment decode(MemorySegment encoded, MemorySegment room) throws IOException {
    require(encoded.byteSize() >= HEADER_BYTES && encoded.get(INT, 12) <= encoded.byteSize());
    if (encoded.get(JAVA_BYTE, 0) > VERSION) {
      throw new BadFile("it is damaged, or compressed with Blosc2, which is not read");
    }
    int flags = Byte.toUnsignedInt(encoded.get(JAVA_BYTE, 2));
    int elementBytes = Byte.toUnsignedInt(encoded.get(JAVA_BYTE, 3));
    MemorySegment plain = Codec.within(room, encoded.get(INT, 4));
    if ((flags & COPIED) != 0 || plain.byteSize() == 0) {
      return Codec.within(encoded.asSlice(HEADER_BYTES), plain.byteSize());
    }
    int blockBytes = encoded.get(INT, 8);
    require(blockBytes > 0 && flags >> COMPRESSOR_SHIFT < COMPRESSORS.size());
    Shuffle shuffle = new Shuffle(elementBytes);
    try (MemoryScope _ = MemoryScope.open()) {
      MemorySegment scratch = Codec.scratch(Math.min(blockBytes, plain.byteSize()));
      for (long block = 0, at = 0; at < plain.byteSize(); block++, at += blockBytes) {
        long size = Math.min(blockBytes, plain.byteSize() - at);
        boolean isSplit =
            (flags & UNSPLIT) == 0
                && size == blockBytes
                && elementBytes <= MOST_SPLITS
                && size / elementBytes >= SHORTEST_SPLIT;
        boolean bytes = (flags & BYTE_SHUFFLED) != 0 && elementBytes > 1;
        boolean bits = !bytes && (flags & BIT_SHUFFLED) != 0 && size / elementBytes % 8 == 0;
        MemorySegment target = plain.asSlice(at, size);
        MemorySegment expanded = bytes || bits ? scratch.asSlice(0, size) : target;
        Codec compressor = COMPRESSORS.get(flags >> COMPRESSOR_SHIFT);
        long start = word(encoded, HEADER_BYTES + Integer.BYTES * block);
        expand(compressor, encoded, start, isSplit ? elementBytes : 1, expanded);
        if (bytes) {
          shuffle.decode(expanded, target);
        } else if (bits) {
          shuffle.decodeBits(expanded, target);
        }
      }
    }
    return plain;
  }

  /** Shuffles bytes and compresses with LZ4, into room as {@link Compressor#roomFor} gives it. */
  public static MemorySegment encode(MemorySegment plain, int elementBytes, MemorySegment room)
      throws IOException {
    int size = Math.toIntExact(plain.byteSize());
    int blockBytes = Math.min(size, WRITTEN_BLOCK_BYTES);
    int blocks = Math.ceilDiv(size, blockBytes);
    int end = HEADER_BYTES + Integer.BYTES * blocks;
    try (MemoryScope _ = MemoryScope.open()) {
      MemorySegment scratch = Codec.scratch(blockBytes);
      for (int block = 0; block < blocks; block++) {
        long at = (long) block * blockBytes;
        MemorySegment part = plain.asSlice(at, Math.min(blockBytes, size - at));
        MemorySegment shuffled = new Shuffle(elementBytes).encode(part, scratch);
        MemorySegment behind = room.asSlice(end + Integer.BYTES);
        long length = Compressor.LZ4.encode(shuffled, behind).byteSize();
        if (length >= shuffled.byteSize()) {
          behind.copyFrom(shuffled);
          length = shuffled.byteSize();
        }
        room.set(INT, HEADER_BYTES + (long) Integer.BYTES * block, end);
        room.set(INT, end, (int) length);
        end += Integer.BYTES + (int) length;
      }
    }
    int flags = BYTE_SHUFFLED | UNSPLIT | COMPRESSORS.indexOf(Compressor.LZ4) << COMPRESSOR_SHIFT;
    // Readers refuse more than the plain bytes and a header.
    if (end > size + HEADER_BYTES) {
      room.asSlice(HEADER_BYTES).copyFrom(plain);
      flags |= COPIED;
      end = size + HEADER_BYTES;
    }
    room.asSlice(0, HEADER_BYTES)
        .asByteBuffer()
        .order(LITTLE_ENDIAN)
        .put(new byte[] {VERSION, 1, (byte) flags, (byte) elementBytes})
        .putInt(size)
        .putInt(blockBytes)
        .putInt(end);
    return room.asSlice(0, end);
  }

  private static void expand(
      Codec compressor, MemorySegment encoded, long start, int splits, MemorySegment block)
      throws IOException {
    require(block.byteSize() % splits == 0);
    long size = block.byteSize() / splits;
    for (long split = 0, at = start; split < splits; split++) {
      long length = word(encoded, at);
      MemorySegment stored = Codec.within(encoded.asSlice(at + Integer.BYTES), length);
      MemorySegment target = block.asSlice(split * size, size);
      if (length == size) {
        target.copyFrom(stored);
      } else {
        require(compressor.decode(stored, target).byteSize() == size);
      }
      at += Integer.BYTES + length;
    }
  }

  private static long word(MemorySegment encoded, long at) {
    require(at <= encoded.byteSize() - Integer.BYTES);
    return Integer.toUnsignedLong(encoded.get(INT, at));
  }

  static void require(boolean condition) {
    if (!condition) {
      throw Codec.damaged("is not valid Blosc data");
    }
  }
}
