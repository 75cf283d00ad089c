package dev.tartan.io.internal.binary;

import dev.tartan.array.internal.Axes;
import dev.tartan.io.internal.BadFile;

/**
 * A dense array that lies in one piece in a file.
 *
 * @param columnMajor whether the first axis is the fastest, as in Fortran
 * @param offset the position of its first byte
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and the shape is never written to.
public record StoredArray(ElementType type, long[] shape, boolean columnMajor, long offset) {
  private static final int MOST_AXES = 64;

  /** Refuses a shape that no array has. */
  public StoredArray {
    requirePlausible(shape, type);
  }

  public static void requirePlausible(long[] shape, ElementType type) {
    if (shape.length > MOST_AXES) {
      throw new BadFile("its header claims " + shape.length + " axes; the limit is " + MOST_AXES);
    }
    double bytes = type.size();
    for (long extent : shape) {
      bytes *= extent < 0 ? Double.POSITIVE_INFINITY : (double) Math.max(1, extent);
    }
    if (bytes >= 0x1p62) {
      throw new BadFile("its header claims the impossible shape " + Axes.format(shape));
    }
  }

  public long byteSize() {
    return Axes.size(shape) * type.size();
  }

  /** Returns this array if a file of {@code length} bytes holds all of it. */
  public StoredArray within(long length) {
    if (offset < 0 || byteSize() > length - offset) {
      throw new BadFile(
          "it is cut off: %s needs %s bytes of data, and it holds %s"
              .formatted(this, byteSize(), Math.max(0, length - offset)));
    }
    return this;
  }

  @Override
  public String toString() {
    return Axes.format(shape) + " " + type.name();
  }
}
