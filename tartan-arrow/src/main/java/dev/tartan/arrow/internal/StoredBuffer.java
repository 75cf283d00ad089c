package dev.tartan.arrow.internal;

import static dev.tartan.arrow.internal.IpcFile.require;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import dev.tartan.array.DType;
import dev.tartan.array.internal.Strided;
import dev.tartan.io.internal.BadFile;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.MemorySegment;
import org.apache.arrow.flatbuf.BodyCompression;
import org.apache.arrow.flatbuf.CompressionType;
import org.apache.commons.compress.compressors.lz4.FramedLZ4CompressorInputStream;
import org.jspecify.annotations.Nullable;

/** One buffer of a batch. If the batch is compressed, it starts with its plain length. */
record StoredBuffer(MemorySegment bytes, @Nullable BodyCompression compression) {
  /** The plain length of a buffer that was left as it is. */
  private static final long NOT_COMPRESSED = -1;

  // No input of these formats expands further.
  private static final long LZ4_RATIO = 256;
  private static final long ZSTD_RATIO = 1 << 15;

  boolean isEmpty() {
    return plainLength() == 0;
  }

  void requireRoomFor(long needed) {
    require(needed <= plainLength(), "a buffer is shorter than its column");
    require(
        !isCompressed() || needed / (isLz4() ? LZ4_RATIO : ZSTD_RATIO) <= bytes.byteSize(),
        "a compressed buffer claims more than it can hold");
  }

  /** Returns the first plain bytes, and decompresses no more than those. */
  MemorySegment first(long needed) {
    requireRoomFor(needed);
    if (!isCompressed()) {
      return payload().asSlice(0, needed);
    }
    MemorySegment plain = Strided.empty(DType.UINT8, needed).segment();
    byte[] piece = new byte[(int) Math.min(needed, 1 << 16)];
    InputStream packed = streamOf(payload());
    try (InputStream in =
        isLz4()
            ? new FramedLZ4CompressorInputStream(packed)
            : new ZstdInputStreamNoFinalizer(packed)) {
      for (long done = 0; done < needed; done += piece.length) {
        int length = (int) Math.min(piece.length, needed - done);
        require(in.readNBytes(piece, 0, length) == length, "a compressed buffer ends early");
        MemorySegment.copy(piece, 0, plain, JAVA_BYTE, done, length);
      }
    } catch (IOException fault) {
      throw new BadFile("it is damaged: a buffer does not decompress (" + fault.getMessage() + ")");
    }
    return plain;
  }

  private boolean hasPrefix() {
    return compression != null && bytes.byteSize() > 0;
  }

  private boolean isCompressed() {
    return hasPrefix() && bytes.get(JAVA_LONG_UNALIGNED, 0) != NOT_COMPRESSED;
  }

  private boolean isLz4() {
    return compression != null && compression.codec() == CompressionType.LZ4_FRAME;
  }

  private MemorySegment payload() {
    return hasPrefix() ? bytes.asSlice(Long.BYTES) : bytes;
  }

  private long plainLength() {
    return isCompressed() ? bytes.get(JAVA_LONG_UNALIGNED, 0) : payload().byteSize();
  }

  private static InputStream streamOf(MemorySegment source) {
    return new InputStream() {
      private long at;

      @Override
      public int read() {
        return at < source.byteSize() ? Byte.toUnsignedInt(source.get(JAVA_BYTE, at++)) : -1;
      }

      @Override
      public int read(byte[] into, int offset, int length) {
        int count = (int) Math.min(length, source.byteSize() - at);
        MemorySegment.copy(source, JAVA_BYTE, at, into, offset, count);
        at += count;
        return count == 0 && length > 0 ? -1 : count;
      }
    };
  }
}
