package dev.tartan.comm.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.JavaArrays;
import dev.tartan.array.internal.Strided;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** The type and shape of data, which travel ahead of it. */
@SuppressWarnings("ArrayRecordComponent") // Never compared or changed.
public record Descriptor(String element, DType dtype, long[] shape) {
  /** Small enough that every transport sends it without waiting for the receiver. */
  public static final int MAX_BYTES = 2048;

  /** The rows along axis 0; a single value counts as one. */
  public long rows() {
    return shape.length == 0 ? 1 : shape[0];
  }

  public long[] rowShape() {
    return Arrays.copyOfRange(shape, Math.min(1, shape.length), shape.length);
  }

  boolean hasRowsLike(Descriptor other) {
    return shape.length == other.shape.length && Arrays.equals(rowShape(), other.rowShape());
  }

  public long rowBytes() {
    return Axes.size(rowShape()) * dtype.byteSize();
  }

  public long bytes() {
    return rows() * rowBytes();
  }

  public Descriptor withRows(long rows) {
    long[] resized = shape.length == 0 ? new long[1] : shape.clone();
    resized[0] = rows;
    return new Descriptor(element, dtype, resized);
  }

  /** Encodes this together with a number of the sender's choice. */
  @SuppressWarnings("EnumOrdinal") // All ranks run the same code.
  public Strided encode(int label) {
    byte[] name = element.getBytes(UTF_8);
    int size = 4 * Integer.BYTES + shape.length * Long.BYTES + name.length;
    if (size > MAX_BYTES) {
      throw new IllegalArgumentException("an array of " + shape.length + " axes cannot be sent");
    }
    ByteBuffer bytes = ByteBuffer.allocate(size);
    bytes.putInt(label).putInt(dtype.ordinal()).putInt(shape.length).putInt(name.length);
    Arrays.stream(shape).forEach(bytes::putLong);
    return JavaArrays.copyOf(bytes.put(name).array());
  }

  public static int labelOf(MemorySegment encoded) {
    return encoded.asByteBuffer().getInt();
  }

  @SuppressWarnings("EnumOrdinal")
  public static Descriptor decode(MemorySegment encoded) {
    ByteBuffer bytes = encoded.asByteBuffer().position(Integer.BYTES);
    DType dtype = DType.values()[bytes.getInt()];
    long[] shape = new long[bytes.getInt()];
    byte[] name = new byte[bytes.getInt()];
    Arrays.setAll(shape, _ -> bytes.getLong());
    bytes.get(name);
    return new Descriptor(new String(name, UTF_8), dtype, shape);
  }

  /** Whether the last axis only holds the bytes of one record or string. */
  private boolean isOpaque() {
    return !element.equals(dtype.numpyName());
  }

  /** The shape as the caller sees it. */
  public long[] visibleShape() {
    return isOpaque() ? Arrays.copyOf(shape, shape.length - 1) : shape;
  }

  @Override
  public String toString() {
    return element + " of shape " + Axes.format(visibleShape());
  }
}
