package dev.tartan.linalg.internal;

import dev.tartan.array.internal.Raw;
import dev.tartan.array.internal.Strided;
import java.lang.ref.Reference;
import java.util.Arrays;

/** Moves small matrices between a stack in native memory and Java arrays. */
final class SmallStack {
  /** Products of four numbers within this range are neither infinite nor subnormal. */
  private static final double LARGEST = 0x1p120;

  private static final double SMALLEST = 0x1p-120;

  private final Strided array;
  private final long address;
  private final boolean complex;
  private final int bytes;

  /** The stack's axes, each as its extent and its step in bytes. */
  private final long[] extents;

  private final long[] steps;
  private final int rows;
  private final int columns;
  private final long rowStep;
  private final long columnStep;

  /** After {@code stackAxes} axes, the array has those of a matrix, a column or a number. */
  SmallStack(Strided array, int stackAxes) {
    this.array = array;
    address = array.address();
    complex = array.dtype().isComplex();
    bytes = array.dtype().byteSize();
    extents = Arrays.copyOf(array.shape(), stackAxes);
    steps = new long[stackAxes];
    for (int axis = 0; axis < stackAxes; axis++) {
      steps[axis] = array.stride(axis) * bytes;
    }
    int own = array.ndim() - stackAxes;
    rows = own > 0 ? (int) array.extent(stackAxes) : 1;
    columns = own > 1 ? (int) array.extent(stackAxes + 1) : 1;
    rowStep = own > 0 ? array.stride(stackAxes) * bytes : 0;
    columnStep = own > 1 ? array.stride(stackAxes + 1) * bytes : 0;
  }

  /** Reads a matrix. Returns whether all its elements are of ordinary size, or zero. */
  boolean load(long index, Small target) {
    long start = start(index);
    boolean ordinary = true;
    target.shaped(rows, columns);
    try {
      for (int i = 0; i < rows; i++) {
        for (int j = 0; j < columns; j++) {
          long at = (start + i * rowStep + j * columnStep) & Raw.ADDRESS;
          target.set(i, j, Raw.getDouble(at), complex ? Raw.getDouble(at + Double.BYTES) : 0);
          double size = target.size(i, j);
          ordinary &= size < LARGEST && (size > SMALLEST || size == 0);
        }
      }
    } finally {
      Reference.reachabilityFence(array);
    }
    return ordinary;
  }

  /** Writes as much of a matrix as fits, from a row and a column on. */
  void store(long index, Small source, int firstRow, int firstColumn) {
    long start = start(index);
    try {
      for (int i = 0; i < rows; i++) {
        for (int j = 0; j < columns; j++) {
          long at = (start + i * rowStep + j * columnStep) & Raw.ADDRESS;
          Raw.setDouble(at, source.re(firstRow + i, firstColumn + j) + 0.0);
          if (complex) {
            Raw.setDouble(at + Double.BYTES, source.im(firstRow + i, firstColumn + j) + 0.0);
          }
        }
      }
    } finally {
      Reference.reachabilityFence(array);
    }
  }

  void store(long index, Small source) {
    store(index, source, 0, 0);
  }

  private long start(long index) {
    long start = address;
    long rest = index;
    for (int axis = extents.length - 1; axis > 0; axis--) {
      start += rest % extents[axis] * steps[axis];
      rest /= extents[axis];
    }
    return extents.length == 0 ? start : start + rest * steps[0];
  }
}
