package dev.tartan.spark.internal;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * Consecutive rows of one tensor, as bytes that any of Spark's serializers moves quickly.
 *
 * @param tensor the position of the input or result
 * @param widths the elements in each column of the DataFrame
 * @param data dense rows; or for each sparse entry its row in the block, its column and its value
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared or changed.
record RowBlock(int tensor, int rows, int[] widths, MemorySegment data) {
  /** Small enough that the collector does not treat a block as a large object. */
  static final int USUAL_BYTES = 256 << 10;

  static final int ENTRY_BYTES = 3 * Long.BYTES;

  byte[] encode() {
    int header = (3 + widths.length) * Integer.BYTES;
    ByteBuffer bytes = ByteBuffer.allocate(Math.toIntExact(header + data.byteSize()));
    bytes.putInt(tensor).putInt(rows).putInt(widths.length);
    Arrays.stream(widths).forEach(bytes::putInt);
    MemorySegment.ofBuffer(bytes).copyFrom(data);
    return bytes.array();
  }

  static RowBlock decode(byte[] encoded) {
    ByteBuffer bytes = ByteBuffer.wrap(encoded);
    int tensor = bytes.getInt();
    int rows = bytes.getInt();
    int[] widths = new int[bytes.getInt()];
    Arrays.setAll(widths, _ -> bytes.getInt());
    return new RowBlock(tensor, rows, widths, MemorySegment.ofBuffer(bytes));
  }

  ByteBuffer buffer() {
    return data.asByteBuffer().order(ByteOrder.nativeOrder());
  }
}
