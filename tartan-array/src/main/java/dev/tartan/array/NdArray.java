package dev.tartan.array;

import dev.tartan.array.internal.JavaArrays;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.Strides;
import dev.tartan.array.internal.Wrapping;
import java.lang.foreign.MemorySegment;
import java.nio.Buffer;

/**
 * An N-dimensional array in one process's off-heap memory, or a strided view of one.
 *
 * <p>Nothing here communicates. A view shares memory with the array it came from, so a write to one
 * shows in the other. Memory is freed when the last view is collected, or earlier by the scope in
 * which it was made; any use after that throws {@link IllegalStateException}. Negative axes and
 * indices count from the end. Threads may share an array for reading.
 */
public sealed interface NdArray permits Strided {

  /** Returns a new array of zeros. */
  static NdArray zeros(DType dtype, long... shape) {
    return Strided.zeros(dtype, shape);
  }

  /** Copies row-major values into a new FLOAT64 array, which is 1-d if no shape is given. */
  static NdArray of(double[] values, long... shape) {
    return JavaArrays.copyOf(values, shape);
  }

  /** Copies row-major values into a new FLOAT32 array, which is 1-d if no shape is given. */
  static NdArray of(float[] values, long... shape) {
    return JavaArrays.copyOf(values, shape);
  }

  /** Copies row-major values into a new INT64 array, which is 1-d if no shape is given. */
  static NdArray of(long[] values, long... shape) {
    return JavaArrays.copyOf(values, shape);
  }

  /** Copies row-major values into a new INT32 array, which is 1-d if no shape is given. */
  static NdArray of(int[] values, long... shape) {
    return JavaArrays.copyOf(values, shape);
  }

  /** Copies row-major values into a new INT16 array, which is 1-d if no shape is given. */
  static NdArray of(short[] values, long... shape) {
    return JavaArrays.copyOf(values, shape);
  }

  /** Copies row-major values into a new INT8 array, which is 1-d if no shape is given. */
  static NdArray of(byte[] values, long... shape) {
    return JavaArrays.copyOf(values, shape);
  }

  /** Copies row-major values into a new BOOL array, which is 1-d if no shape is given. */
  static NdArray of(boolean[] values, long... shape) {
    return JavaArrays.copyOf(values, shape);
  }

  /**
   * Returns a view of the row-major elements at the start of native memory, without copying. With
   * no shape it is 1-d and covers the whole segment. The elements are in this machine's byte order.
   *
   * <p>The view is read-only if the segment is. Its memory belongs to no scope and does not count
   * against {@code tartan.memory}. While an operation uses it, closing the segment's arena throws
   * {@link IllegalStateException}; once the arena is closed, any use of the view does.
   *
   * @throws IllegalArgumentException if the segment is on the heap, confined to one thread or not
   *     aligned for the type, or if a BOOL is neither 0 nor 1; only BOOL elements are read here
   * @throws IndexOutOfBoundsException if the elements do not fit in the segment
   */
  static NdArray wrap(MemorySegment memory, DType dtype, long... shape) {
    return Wrapping.wrap(memory, dtype, shape);
  }

  /**
   * As {@link #wrap(MemorySegment, DType, long...)}, in any layout. The view is read-only, too, if
   * its axes overlap or interleave, as with a stride of 0.
   *
   * @param strides the step along each axis, in elements, of either sign
   * @param offset where the element at index 0 lies, in elements from the segment's start
   */
  static NdArray wrap(
      MemorySegment memory, DType dtype, long[] shape, long[] strides, long offset) {
    return Wrapping.wrap(memory, dtype, Strides.of(shape, strides, offset));
  }

  /**
   * As {@link #wrap(MemorySegment, DType, long...)}, for a direct buffer from its position to its
   * limit. It must have this machine's byte order, and hold bytes or elements of the type.
   */
  static NdArray wrap(Buffer buffer, DType dtype, long... shape) {
    return wrap(Wrapping.segmentOf(buffer, dtype), dtype, shape);
  }

  /** As {@link #wrap(MemorySegment, DType, long[], long[], long)}, for a direct buffer. */
  static NdArray wrap(Buffer buffer, DType dtype, long[] shape, long[] strides, long offset) {
    return wrap(Wrapping.segmentOf(buffer, dtype), dtype, shape, strides, offset);
  }

  /** Returns the element type. */
  DType dtype();

  /** Returns a copy of the extents. */
  long[] shape();

  /** Returns the number of axes. */
  int ndim();

  /** Returns the extent of one axis. */
  long extent(int axis);

  /** Returns the number of elements. */
  long size();

  /** Returns whether the elements lie side by side in row-major order. */
  boolean isContiguous();

  /** Returns whether writes through this view are refused. */
  boolean isReadOnly();

  /** Returns a view that refuses writes. */
  NdArray asReadOnly();

  /** Reads one element. For a complex array, read {@link #real} and {@link #imag} instead. */
  double getDouble(long... index);

  /** Reads one element, cutting off any fraction. BOOL reads as 0 or 1. */
  long getLong(long... index);

  /** Writes one element, cast to this array's type. */
  void setDouble(double value, long... index);

  /** Writes one element, cast to this array's type. */
  void setLong(long value, long... index);

  /** Writes {@code value}, cast to this array's type, to every element. */
  void fill(double value);

  /** Writes {@code source} here, broadcasting and casting it. The two may overlap. */
  void copyFrom(NdArray source);

  /** Returns a view of the indices from {@code start} up to {@code stop}, clamped as in Python. */
  NdArray slice(int axis, long start, long stop);

  /**
   * Returns a view as Python's {@code start:stop:step} on one axis. Bounds are clamped, so {@code
   * slice(0, -1, Long.MIN_VALUE, -1)} reverses axis 0.
   */
  NdArray slice(int axis, long start, long stop, long step);

  /** Returns the view at one index of an axis, without that axis. */
  NdArray select(int axis, long index);

  /** Returns a view whose axis i is this array's {@code axes[i]}; reversed if none are given. */
  NdArray transpose(int... axes);

  /**
   * Returns the elements in another shape, of which one extent may be -1. The result is a view if
   * the strides allow, and else a copy.
   */
  NdArray reshape(long... shape);

  /** Returns a read-only view that repeats this array to a larger shape. */
  NdArray broadcastTo(long... shape);

  /** Returns a view of the real parts, which is the array itself unless it is complex. */
  NdArray real();

  /** Returns a view of a complex array's imaginary parts. */
  NdArray imag();

  /**
   * Returns the elements in row-major order as a read-only segment, which any thread may read. It
   * is a view if this array is contiguous, and else of a new copy. The segment keeps the memory
   * from the collector. Once a scope has freed the memory, reading the segment throws {@link
   * IllegalStateException}.
   */
  MemorySegment asSegment();

  /** Returns a contiguous, writable copy. */
  NdArray copy();

  /** Returns a contiguous, writable copy of another type, cast as NumPy casts. */
  NdArray astype(DType dtype);

  /** Copies the elements out in row-major order. A complex array is refused. */
  default double[] toDoubleArray() {
    return (double[]) JavaArrays.toArray((Strided) this, DType.FLOAT64);
  }

  /** Copies the elements out in row-major order, cast to FLOAT32. */
  default float[] toFloatArray() {
    return (float[]) JavaArrays.toArray((Strided) this, DType.FLOAT32);
  }

  /** Copies the elements out in row-major order, cast to INT64. */
  default long[] toLongArray() {
    return (long[]) JavaArrays.toArray((Strided) this, DType.INT64);
  }

  /** Copies the elements out in row-major order, cast to INT32. */
  default int[] toIntArray() {
    return (int[]) JavaArrays.toArray((Strided) this, DType.INT32);
  }

  /** Copies the elements out in row-major order, cast to INT16. */
  default short[] toShortArray() {
    return (short[]) JavaArrays.toArray((Strided) this, DType.INT16);
  }

  /** Copies the elements out in row-major order, cast to INT8. */
  default byte[] toByteArray() {
    return (byte[]) JavaArrays.toArray((Strided) this, DType.INT8);
  }

  /** Copies the elements out in row-major order, cast to BOOL. */
  default boolean[] toBooleanArray() {
    return (boolean[]) JavaArrays.toArray((Strided) this, DType.BOOL);
  }
}
