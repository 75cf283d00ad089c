package dev.tartan.io.internal.binary;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.io.EOFException;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;

/** Bytes that are read by position, in pieces below 2 GiB. */
public interface ByteSource {
  /** Fills {@code into}, or throws. */
  void read(long position, MemorySegment into) throws IOException;

  /** Whether threads may read at once and in any order; otherwise positions must ascend. */
  default boolean isSeekable() {
    return true;
  }

  /** Returns a few bytes that the source is known to hold, to be read as little-endian. */
  default ByteBuffer bytes(long position, long count) throws IOException {
    byte[] bytes = new byte[Math.toIntExact(count)];
    read(position, MemorySegment.ofArray(bytes));
    return ByteBuffer.wrap(bytes).order(LITTLE_ENDIAN);
  }

  static ByteSource of(FileChannel channel) {
    return (position, into) -> {
      ByteBuffer buffer = into.asByteBuffer();
      while (buffer.hasRemaining()) {
        if (channel.read(buffer, position + buffer.position()) < 0) {
          throw new EOFException();
        }
      }
    };
  }
}
