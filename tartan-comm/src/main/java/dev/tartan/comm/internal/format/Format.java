package dev.tartan.comm.internal.format;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Strided;
import java.lang.reflect.Array;

/** How values of one class travel. Records are rows of bytes. */
public interface Format<A> {
  /** The name of the elements, when they travel as {@code dtype}. */
  default String element(DType dtype) {
    return dtype.numpyName();
  }

  /** Whether values have rows, and so can be joined, cut, empty and written to. */
  boolean isArray();

  /** Whether data that travels with this type and number of axes can be such a value. */
  boolean holds(DType dtype, int ndim);

  Descriptor describe(A value);

  /** The value itself if it is an {@code NdArray}, and else a contiguous copy. */
  Strided pack(A value);

  /** The array itself if an {@code NdArray} is wanted, and else a copy. */
  A unpack(Strided array);

  /** Writes rows to the start of an array value. */
  default void store(Strided rows, A target) {
    Object values = unpack(rows);
    System.arraycopy(values, 0, target, 0, Array.getLength(values));
  }

  /** Describes an array that {@link #pack} made. */
  default Descriptor describePacked(Strided array) {
    return new Descriptor(element(array.dtype()), array.dtype(), array.shape());
  }

  default void requireArray() {
    if (!isArray()) {
      throw new IllegalArgumentException("this call needs an array, not a single " + this);
    }
  }

  default void requireHolds(Descriptor sent) {
    if (!holds(sent.dtype(), sent.shape().length)
        || !element(sent.dtype()).equals(sent.element())) {
      throw new IllegalArgumentException(sent + " cannot be received as " + this);
    }
  }
}
