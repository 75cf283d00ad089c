package dev.tartan.io.internal.binary;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.MemorySegment;

/** Bytes that can only be read from front to back, such as those being inflated. */
public final class StreamSource implements ByteSource {
  /** Deflate cannot shrink data further, so a header that claims more is lying. */
  public static final long BEST_DEFLATE_RATIO = 1100;

  private final InputStream in;
  private final byte[] buffer = new byte[1 << 16];
  private long position;

  /** Starts with {@code in} at {@code position}. */
  public StreamSource(InputStream in, long position) {
    this.in = in;
    this.position = position;
  }

  @Override
  public void read(long from, MemorySegment into) throws IOException {
    in.skipNBytes(from - position);
    for (long done = 0; done < into.byteSize(); ) {
      int count = in.read(buffer, 0, (int) Math.min(buffer.length, into.byteSize() - done));
      if (count < 0) {
        throw new EOFException();
      }
      MemorySegment.copy(MemorySegment.ofArray(buffer), 0, into, done, count);
      done += count;
    }
    position = from + into.byteSize();
  }

  @Override
  public boolean isSeekable() {
    return false;
  }
}
