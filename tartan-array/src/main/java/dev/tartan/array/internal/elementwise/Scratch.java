package dev.tartan.array.internal.elementwise;

import dev.tartan.array.internal.Buffer;
import java.util.ArrayList;
import java.util.List;

/** The small buffers of one task, by address, which all go back to the pool when it ends. */
public final class Scratch implements AutoCloseable {
  private final List<Buffer> buffers = new ArrayList<>();

  /** Returns the address of that many bytes, with arbitrary contents. */
  public long take(long bytes) {
    Buffer buffer = Buffer.allocate(bytes);
    buffers.add(buffer);
    return buffer.address();
  }

  @Override
  public void close() {
    buffers.forEach(Buffer::release);
  }
}
