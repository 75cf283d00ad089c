package dev.tartan.io.internal.codec;

import dev.tartan.array.DType;
import dev.tartan.array.internal.MemoryScope;
import dev.tartan.array.internal.Strided;
import dev.tartan.io.internal.BadFile;
import dev.tartan.io.internal.binary.ByteSource;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** One step in undoing how a chunk or page was stored. Thread-safe. */
public interface Codec {
  /** The most bytes that are decoded at once. */
  long LARGEST = Integer.MAX_VALUE - (1 << 16);

  /**
   * Returns the decoded bytes, which start {@code room} or lie within {@code encoded}. Data that
   * would need more room is refused.
   */
  MemorySegment decode(MemorySegment encoded, MemorySegment room) throws IOException;

  /** Applies the steps in order, and refuses a result that does not fill {@code into} exactly. */
  static void decodeAll(List<Codec> steps, MemorySegment encoded, MemorySegment into)
      throws IOException {
    MemorySegment bytes = encoded;
    try (MemoryScope _ = MemoryScope.open()) {
      for (int i = 0; i < steps.size(); i++) {
        // Between two steps the data may carry a checksum, or have grown in a compressor.
        long roomy = Math.min(Integer.MAX_VALUE - 8, into.byteSize() * 9 / 8 + 1024);
        bytes = steps.get(i).decode(bytes, i == steps.size() - 1 ? into : scratch(roomy));
      }
      if (bytes.byteSize() != into.byteSize()) {
        throw damaged("holds " + bytes.byteSize() + " bytes in place of " + into.byteSize());
      }
      if (!bytes.isNative() || bytes.address() != into.address()) {
        into.copyFrom(bytes);
      }
    }
  }

  /** Reads {@code length} stored bytes, and decodes them as {@link #decodeAll} does. */
  static void readAll(
      List<Codec> steps, ByteSource source, long position, long length, MemorySegment into)
      throws IOException {
    if (steps.isEmpty() && length == into.byteSize()) {
      source.read(position, into);
      return;
    }
    if (length > Math.min(LARGEST, 2 * into.byteSize() + (1 << 16))) {
      throw damaged("takes " + length + " bytes, to hold only " + into.byteSize());
    }
    try (MemoryScope _ = MemoryScope.open()) {
      MemorySegment encoded = scratch(length);
      source.read(position, encoded);
      decodeAll(steps, encoded, into);
    }
  }

  /** Returns bytes with arbitrary contents, which the current scope frees. */
  static MemorySegment scratch(long bytes) {
    return Strided.empty(DType.UINT8, bytes).segment();
  }

  /** Returns the start of {@code room}, refusing a size that it cannot hold. */
  static MemorySegment within(MemorySegment room, long size) {
    if (size < 0 || size > room.byteSize()) {
      throw damaged("claims " + size + " bytes, where at most " + room.byteSize() + " belong");
    }
    return room.asSlice(0, size);
  }

  static BadFile damaged(String fault) {
    return new BadFile("it is damaged: a block of its data " + fault);
  }
}
