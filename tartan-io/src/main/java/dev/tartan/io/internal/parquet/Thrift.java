package dev.tartan.io.internal.parquet;

import dev.hardwood.internal.thrift.ThriftCompactReader;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;

/** Refuses a list or text that claims more than the bytes hold, before room is made for it. */
final class Thrift extends ThriftCompactReader {
  private final int length;

  Thrift(ByteBuffer bytes) {
    super(bytes);
    length = bytes.remaining();
  }

  @Override
  public CollectionHeader readListHeader() throws IOException {
    CollectionHeader header = super.readListHeader();
    requireLeft(header.size());
    return header;
  }

  @Override
  public byte[] readBinary() throws IOException {
    byte[] bytes = new byte[requireLeft(readVarint())];
    readBytes(bytes);
    return bytes;
  }

  private int requireLeft(long count) throws EOFException {
    if (count < 0 || count > length - getBytesRead()) {
      throw new EOFException();
    }
    return (int) count;
  }
}
