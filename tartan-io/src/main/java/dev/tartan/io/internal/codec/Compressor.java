package dev.tartan.io.internal.codec;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.tartan.io.internal.BadFile;
import io.airlift.compress.v3.Decompressor;
import io.airlift.compress.v3.MalformedInputException;
import io.airlift.compress.v3.lz4.Lz4Compressor;
import io.airlift.compress.v3.lz4.Lz4Decompressor;
import io.airlift.compress.v3.snappy.SnappyDecompressor;
import io.airlift.compress.v3.zstd.ZstdCompressor;
import io.airlift.compress.v3.zstd.ZstdDecompressor;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.foreign.MemorySegment;
import java.util.Locale;
import java.util.zip.DataFormatException;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.Inflater;
import java.util.zip.ZipException;

/** The general compressors. LZ4 and Snappy are bare blocks, without their frame formats. */
public enum Compressor implements Codec {
  ZSTD,
  LZ4,
  SNAPPY,
  ZLIB,
  GZIP;

  private static final int BUFFER_BYTES = 1 << 16;

  @Override
  public MemorySegment decode(MemorySegment encoded, MemorySegment room) throws IOException {
    try {
      return switch (this) {
        case ZSTD -> expand(ZstdDecompressor.create(), encoded, room);
        case LZ4 -> expand(Lz4Decompressor.create(), encoded, room);
        case SNAPPY -> expand(SnappyDecompressor.create(), encoded, room);
        case ZLIB -> inflate(encoded, room);
        case GZIP -> gunzip(encoded, room);
      };
    } catch (MalformedInputException
        | IllegalArgumentException
        | DataFormatException
        | ZipException
        | EOFException _) {
      throw invalid(room);
    }
  }

  /** Returns room enough for what any of these makes of {@code size} bytes. */
  public static long roomFor(long size) {
    return size + size / 64 + 1024;
  }

  /** Compresses into the start of {@code room}. Only zstd, LZ4 and gzip are written. */
  public MemorySegment encode(MemorySegment plain, MemorySegment room) throws IOException {
    return switch (this) {
      case ZSTD -> room.asSlice(0, ZstdCompressor.create().compress(plain, room));
      case LZ4 -> room.asSlice(0, Lz4Compressor.create().compress(plain, room));
      case GZIP -> {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(bytes, BUFFER_BYTES)) {
          out.write(plain.toArray(JAVA_BYTE));
        }
        yield room.asSlice(0, bytes.size()).copyFrom(MemorySegment.ofArray(bytes.toByteArray()));
      }
      case SNAPPY, ZLIB -> throw new UnsupportedOperationException(this + " is only read");
    };
  }

  private static MemorySegment expand(Decompressor codec, MemorySegment from, MemorySegment room) {
    return room.asSlice(0, codec.decompress(from, room));
  }

  private MemorySegment inflate(MemorySegment encoded, MemorySegment room)
      throws DataFormatException {
    try (Inflater inflater = new Inflater()) {
      inflater.setInput(encoded.asByteBuffer());
      int size = inflater.inflate(room.asByteBuffer());
      // Full room can hide the end of the stream, and with it the checksum.
      if (!inflater.finished() && (inflater.inflate(new byte[1]) > 0 || !inflater.finished())) {
        throw invalid(room);
      }
      return room.asSlice(0, size);
    }
  }

  private MemorySegment gunzip(MemorySegment encoded, MemorySegment room) throws IOException {
    InputStream bytes = new ByteArrayInputStream(encoded.toArray(JAVA_BYTE));
    try (InputStream in = new GZIPInputStream(bytes, BUFFER_BYTES)) {
      byte[] buffer = new byte[BUFFER_BYTES];
      long size = 0;
      for (int count; (count = in.read(buffer)) >= 0; size += count) {
        if (count > room.byteSize() - size) {
          throw invalid(room);
        }
        MemorySegment.copy(buffer, 0, room, JAVA_BYTE, size, count);
      }
      return room.asSlice(0, size);
    }
  }

  private BadFile invalid(MemorySegment room) {
    return Codec.damaged(
        "is not valid %s data of at most %d bytes"
            .formatted(name().toLowerCase(Locale.ROOT), room.byteSize()));
  }
}
