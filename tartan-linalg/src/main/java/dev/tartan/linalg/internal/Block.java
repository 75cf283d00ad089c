package dev.tartan.linalg.internal;

import static dev.tartan.array.DType.COMPLEX128;
import static dev.tartan.array.DType.FLOAT64;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Parallel;
import dev.tartan.array.internal.Raw;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.Strides;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.ref.Reference;
import java.util.Objects;
import java.util.function.IntConsumer;

/**
 * A window on a column-major matrix of FLOAT64 or COMPLEX128 numbers, as BLAS takes it. A vector is
 * one column.
 *
 * @param storage keeps the memory alive
 * @param leading the elements from one column to the next
 */
record Block(Strided storage, long address, int rows, int columns, int leading, boolean complex) {
  /** The fewest elements that are worth a thread of their own. */
  private static final int GRAIN = 1 << 15;

  static DType dtype(boolean complex) {
    return complex ? COMPLEX128 : FLOAT64;
  }

  static Block empty(boolean complex, int rows, int columns) {
    return of(Strided.empty(dtype(complex), columns, rows).transpose());
  }

  static Block zeros(boolean complex, int rows, int columns) {
    return of(Strided.zeros(dtype(complex), columns, rows).transpose());
  }

  static Block copyOf(Strided matrix, boolean complex) {
    return of(matrix.transpose().astype(dtype(complex)).transpose());
  }

  static Block vector(double... values) {
    Block vector = empty(false, values.length, 1);
    vector.write(0, values);
    return vector;
  }

  /** Whether {@link #of} takes the matrix. */
  static boolean fits(Strided matrix, boolean complex) {
    return matrix.dtype() == dtype(complex) && matrix.transpose().isContiguous();
  }

  /** Wraps a matrix whose transpose is contiguous. */
  static Block of(Strided matrix) {
    int rows = Math.toIntExact(matrix.extent(0));
    int columns = Math.toIntExact(matrix.extent(1));
    return new Block(
        matrix, matrix.address(), rows, columns, Math.max(1, rows), matrix.dtype().isComplex());
  }

  Strided array() {
    long offset = (address - storage.buffer().address()) / elementBytes();
    return storage.view(Strides.of(new long[] {rows, columns}, new long[] {1, leading}, offset));
  }

  void release() {
    storage.release();
  }

  boolean isEmpty() {
    return rows == 0 || columns == 0;
  }

  /** How many doubles make one element. */
  int parts() {
    return complex ? 2 : 1;
  }

  Block rows(int from, int to) {
    Objects.checkFromToIndex(from, to, rows);
    return new Block(storage, at(from, 0), to - from, columns, leading, complex);
  }

  Block rowsFrom(int from) {
    return rows(from, rows);
  }

  Block columns(int from, int to) {
    Objects.checkFromToIndex(from, to, columns);
    return new Block(storage, at(0, from), rows, to - from, leading, complex);
  }

  Block column(int column) {
    return columns(column, column + 1);
  }

  /** Reads the start of a contiguous block's memory as a contiguous block of another shape. */
  Block reshaped(int newRows, int newColumns) {
    Objects.checkFromIndexSize(0, (long) newRows * newColumns, (long) rows * columns);
    return new Block(storage, address, newRows, newColumns, Math.max(1, newRows), complex);
  }

  double re(int row, int column) {
    return load(at(row, column));
  }

  double im(int row, int column) {
    return complex ? load(at(row, column) + Double.BYTES) : 0;
  }

  double abs(int row, int column) {
    return complex ? Magnitudes.of(re(row, column), im(row, column)) : Math.abs(re(row, column));
  }

  /** A real block drops the imaginary part. */
  void set(int row, int column, double re, double im) {
    try {
      Raw.setDouble(at(row, column), re);
      if (complex) {
        Raw.setDouble(at(row, column) + Double.BYTES, im);
      }
    } finally {
      Reference.reachabilityFence(storage);
    }
  }

  /** Copies a column to the start of an array, with the parts of complex numbers interleaved. */
  double[] read(int column, double[] target) {
    try {
      MemorySegment.copy(
          Raw.MEMORY, ValueLayout.JAVA_DOUBLE, at(0, column), target, 0, rows * parts());
      return target;
    } finally {
      Reference.reachabilityFence(storage);
    }
  }

  double[] read(int column) {
    return read(column, new double[rows * parts()]);
  }

  /** The inverse of {@link #read}. */
  void write(int column, double[] source) {
    try {
      MemorySegment.copy(
          source, 0, Raw.MEMORY, ValueLayout.JAVA_DOUBLE, at(0, column), rows * parts());
    } finally {
      Reference.reachabilityFence(storage);
    }
  }

  /** Copies a block of this shape, which may be real where this one is complex. */
  void copyFrom(Block source) {
    if (source.complex != complex) {
      array().copyFrom(source.array());
      return;
    }
    try {
      for (int j = 0; j < columns; j++) {
        Raw.copy(source.at(0, j), at(0, j), rows * elementBytes());
      }
    } finally {
      Reference.reachabilityFence(storage);
      Reference.reachabilityFence(source);
    }
  }

  void clear() {
    try {
      for (int j = 0; j < columns && rows > 0; j++) {
        Raw.MEMORY.asSlice(at(0, j), rows * elementBytes()).fill((byte) 0);
      }
    } finally {
      Reference.reachabilityFence(storage);
    }
  }

  void conjugate() {
    for (int j = 0; complex && j < columns; j++) {
      for (int i = 0; i < rows; i++) {
        set(i, j, re(i, j), -im(i, j));
      }
    }
  }

  /** Visits every column, on the rank's threads. */
  void forColumns(IntConsumer visit) {
    forColumnRanges(
        (from, to) -> {
          for (int j = (int) from; j < to; j++) {
            visit.accept(j);
          }
        });
  }

  void forColumnRanges(Parallel.RangeTask visit) {
    Parallel.ranges(columns, 1 + GRAIN / (1 + rows), visit);
  }

  private long elementBytes() {
    return complex ? 2 * Double.BYTES : Double.BYTES;
  }

  private long at(int row, int column) {
    return address + ((long) column * leading + row) * elementBytes();
  }

  private double load(long at) {
    try {
      return Raw.getDouble(at);
    } finally {
      Reference.reachabilityFence(storage);
    }
  }
}
