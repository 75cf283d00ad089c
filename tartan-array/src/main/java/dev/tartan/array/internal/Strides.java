package dev.tartan.array.internal;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Where each element of a view lies, counted in elements. An immutable value with no storage. */
public final class Strides {
  private final long[] shape;
  private final long[] strides;
  private final long offset;
  private final long size;
  private final boolean contiguous;

  private Strides(long[] shape, long[] strides, long offset) {
    this.shape = shape;
    this.strides = strides;
    this.offset = offset;
    this.size = Axes.size(shape);
    boolean dense = true;
    long expected = 1;
    for (int axis = shape.length - 1; axis >= 0; axis--) {
      dense &= shape[axis] == 1 || strides[axis] == expected;
      expected *= shape[axis];
    }
    this.contiguous = dense || size == 0;
  }

  public static Strides of(long[] shape, long[] strides, long offset) {
    if (shape.length != strides.length) {
      throw new IllegalArgumentException(shape.length + " axes, " + strides.length + " strides");
    }
    return new Strides(shape.clone(), strides.clone(), offset);
  }

  public static Strides rowMajor(long... shape) {
    return new Strides(shape.clone(), rowMajorSteps(shape), 0);
  }

  private static long[] rowMajorSteps(long[] shape) {
    long[] strides = new long[shape.length];
    long step = 1;
    for (int axis = shape.length - 1; axis >= 0; axis--) {
      strides[axis] = step;
      step *= Math.max(1, shape[axis]);
    }
    return strides;
  }

  public int ndim() {
    return shape.length;
  }

  public long[] shape() {
    return shape.clone();
  }

  public long[] strides() {
    return strides.clone();
  }

  public long extent(int axis) {
    return shape[axis];
  }

  public long stride(int axis) {
    return strides[axis];
  }

  /** Returns where the element at index 0 of every axis lies. */
  public long offset() {
    return offset;
  }

  public long size() {
    return size;
  }

  public boolean isContiguous() {
    return contiguous;
  }

  public boolean hasShapeOf(Strides other) {
    return Arrays.equals(shape, other.shape);
  }

  /** Returns the lowest position that a non-empty view touches. */
  public long lowest() {
    long lowest = offset;
    for (int axis = 0; axis < shape.length; axis++) {
      lowest += Math.min(0, strides[axis] * (shape[axis] - 1));
    }
    return lowest;
  }

  /** Returns the highest position that a non-empty view touches. */
  public long highest() {
    long highest = offset;
    for (int axis = 0; axis < shape.length; axis++) {
      highest += Math.max(0, strides[axis] * (shape[axis] - 1));
    }
    return highest;
  }

  /** Returns the position of one element, checking its index. */
  public long positionOf(long... index) {
    if (index.length != shape.length) {
      throw new IllegalArgumentException(
          "index " + Axes.format(index) + " does not fit shape " + Axes.format(shape));
    }
    long position = offset;
    for (int axis = 0; axis < shape.length; axis++) {
      position += Axes.index(index[axis], shape[axis], axis) * strides[axis];
    }
    return position;
  }

  /** Returns the position of the element that comes {@code flat}-th in row-major order. */
  public long positionOfFlat(long flat) {
    if (contiguous) {
      return offset + flat;
    }
    long position = offset;
    for (int axis = shape.length - 1; axis >= 0; axis--) {
      position += flat % shape[axis] * strides[axis];
      flat /= shape[axis];
    }
    return position;
  }

  public Strides slice(int axis, Slice slice) {
    long last = slice.start() + slice.step() * (slice.count() - 1);
    if (slice.count() > 0
        && (Math.min(slice.start(), last) < 0 || Math.max(slice.start(), last) >= shape[axis])) {
      throw new IndexOutOfBoundsException(slice + " leaves axis " + axis + " of " + this);
    }
    long[] newShape = shape.clone();
    long[] newStrides = strides.clone();
    newShape[axis] = slice.count();
    newStrides[axis] *= slice.step();
    return new Strides(newShape, newStrides, offset + slice.start() * strides[axis]);
  }

  public Strides select(int axis, long index) {
    long start = offset + Axes.index(index, shape[axis], axis) * strides[axis];
    return new Strides(without(shape, axis), without(strides, axis), start);
  }

  /** Adds an axis of extent 1 that becomes axis {@code axis}. */
  public Strides insertAxis(int axis) {
    return new Strides(with(shape, axis, 1), with(strides, axis, 0), offset);
  }

  public Strides permute(int[] order) {
    long[] newShape = new long[order.length];
    long[] newStrides = new long[order.length];
    for (int axis = 0; axis < order.length; axis++) {
      newShape[axis] = shape[order[axis]];
      newStrides[axis] = strides[order[axis]];
    }
    return new Strides(newShape, newStrides, offset);
  }

  public Strides broadcastTo(long... target) {
    if (Arrays.equals(shape, target)) {
      return this;
    }
    int added = target.length - shape.length;
    long[] newStrides = new long[target.length];
    for (int axis = 0; axis < shape.length; axis++) {
      if (added < 0 || (shape[axis] != 1 && shape[axis] != target[axis + added])) {
        throw new IllegalArgumentException(
            "shape " + Axes.format(shape) + " does not broadcast to " + Axes.format(target));
      }
      newStrides[axis + added] = shape[axis] == 1 ? 0 : strides[axis];
    }
    return new Strides(target.clone(), newStrides, offset);
  }

  /** Returns the same elements in a shape of equal size, or null if that takes a copy. */
  public @Nullable Strides reshape(long... target) {
    if (contiguous) {
      return new Strides(target.clone(), rowMajorSteps(target), offset);
    }
    long[] newStrides = new long[target.length];
    int next = shape.length - 1;
    long runExtent = 1;
    long runStride = 0;
    for (int axis = target.length - 1; axis >= 0; axis--) {
      // Grow the current run of evenly spaced elements until the new axis divides it.
      for (; runExtent % target[axis] != 0; next--) {
        if (runExtent == 1) {
          runStride = strides[next];
        } else if (shape[next] != 1 && strides[next] != runStride * runExtent) {
          return null;
        }
        runExtent *= shape[next];
      }
      newStrides[axis] = runStride;
      runStride *= target[axis];
      runExtent /= target[axis];
    }
    return new Strides(target.clone(), newStrides, offset);
  }

  /** Addresses part {@code part} of elements that are each cut into {@code parts}. */
  Strides part(int part, int parts) {
    return new Strides(
        shape,
        Arrays.stream(strides).map(stride -> stride * parts).toArray(),
        offset * parts + part);
  }

  private static long[] without(long[] values, int at) {
    long[] result = Arrays.copyOf(values, values.length - 1);
    System.arraycopy(values, at + 1, result, at, result.length - at);
    return result;
  }

  private static long[] with(long[] values, int at, long value) {
    long[] result = Arrays.copyOf(values, values.length + 1);
    System.arraycopy(values, at, result, at + 1, values.length - at);
    result[at] = value;
    return result;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Strides that
        && offset == that.offset
        && hasShapeOf(that)
        && Arrays.equals(strides, that.strides);
  }

  @Override
  public int hashCode() {
    return 31 * (31 * Arrays.hashCode(shape) + Arrays.hashCode(strides)) + Long.hashCode(offset);
  }

  @Override
  public String toString() {
    return "shape " + Axes.format(shape) + " by " + Axes.format(strides) + " from " + offset;
  }
}
