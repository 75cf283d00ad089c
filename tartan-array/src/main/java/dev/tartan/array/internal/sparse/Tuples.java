package dev.tartan.array.internal.sparse;

import dev.tartan.array.internal.Strided;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongUnaryOperator;

/** The coordinates of some entries, axis by axis, in any order and possibly repeated. */
public final class Tuples {
  private final long[] shape;
  private final Indices[] axes;
  private final long count;

  /** Tuples whose coordinates the caller knows to lie within the shape. */
  public Tuples(long[] shape, List<Indices> axes, long count) {
    if (axes.size() != shape.length || axes.stream().anyMatch(axis -> axis.size() != count)) {
      throw new IllegalArgumentException(
          "shape %s needs %d lists of %d coordinates"
              .formatted(Arrays.toString(shape), shape.length, count));
    }
    this.shape = shape.clone();
    this.axes = axes.toArray(Indices[]::new);
    this.count = count;
  }

  /** The extents that bound the coordinates. */
  public long[] shape() {
    return shape.clone();
  }

  /** The extent of one axis. */
  public long extent(int axis) {
    return shape[axis];
  }

  /** The number of axes. */
  public int ndim() {
    return shape.length;
  }

  /** The number of tuples. */
  public long count() {
    return count;
  }

  /** Every tuple's coordinate on one axis. */
  public Indices axis(int axis) {
    Values.requireLive(axes[axis].array());
    return axes[axis];
  }

  /** The coordinates of every axis. */
  public List<Indices> axes() {
    requireLive();
    return List.of(axes);
  }

  /** The same tuples with only the chosen axes, in that order. Nothing is copied. */
  public Tuples select(int... chosen) {
    return new Tuples(
        Arrays.stream(chosen).mapToLong(axis -> shape[axis]).toArray(),
        Arrays.stream(chosen).mapToObj(this::axis).toList(),
        count);
  }

  /** The tuples at the given positions. */
  public Tuples take(Indices positions) {
    return new Tuples(
        shape, axes().stream().map(axis -> axis.take(positions)).toList(), positions.size());
  }

  /** A view of the tuples from {@code from} up to {@code to}. */
  public Tuples range(long from, long to) {
    return new Tuples(shape, axes().stream().map(axis -> axis.range(from, to)).toList(), to - from);
  }

  /** The same tuples with one axis replaced. */
  public Tuples withAxis(int axis, long extent, Indices coordinates) {
    long[] newShape = shape();
    newShape[axis] = extent;
    Indices[] newAxes = axes.clone();
    newAxes[axis] = coordinates;
    return new Tuples(newShape, List.of(newAxes), count);
  }

  /** The same tuples with the coordinates on one axis mapped into a new extent. */
  public Tuples mapAxis(int axis, long extent, LongUnaryOperator move) {
    Indices old = axis(axis);
    return withAxis(
        axis, extent, Indices.compute(count, extent, i -> move.applyAsLong(old.get(i))));
  }

  /** The same tuples with each axis in the type that its extent calls for. */
  public Tuples narrowed() {
    Indices[] narrow = new Indices[axes.length];
    Arrays.setAll(narrow, a -> Indices.of(axis(a).array().as(Indices.typeFor(shape[a]))));
    return new Tuples(shape, List.of(narrow), count);
  }

  /** The number of tuples that the shape has room for, or {@code Long.MAX_VALUE} if more. */
  public long capacity() {
    return AxisLists.product(shape);
  }

  /** Each tuple's row-major position within the shape, whose size must fit a long. */
  public Indices linear() {
    if (axes.length == 1) {
      return axis(0);
    }
    List<Indices> live = axes();
    Indices result = Indices.empty(count, capacity());
    Chunks.each(
        count,
        (from, to) -> {
          for (long i = from; i < to; i++) {
            long position = 0;
            for (int axis = 0; axis < shape.length; axis++) {
              position = position * shape[axis] + live.get(axis).get(i);
            }
            result.set(i, position);
          }
        });
    return result;
  }

  /** The tuples that have the given row-major positions within a shape. */
  public static Tuples ofLinear(long[] shape, Indices positions) {
    if (shape.length == 1) {
      Indices narrow = Indices.of(positions.array().as(Indices.typeFor(shape[0])));
      return new Tuples(shape, List.of(narrow), positions.size());
    }
    Indices[] axes = new Indices[shape.length];
    for (int axis = 0; axis < shape.length; axis++) {
      long extent = shape[axis];
      long stride = AxisLists.product(Arrays.copyOfRange(shape, axis + 1, shape.length));
      axes[axis] =
          Indices.compute(positions.size(), extent, i -> positions.get(i) / stride % extent);
    }
    return new Tuples(shape, List.of(axes), positions.size());
  }

  boolean isReleased() {
    return Arrays.stream(axes).anyMatch(axis -> axis.array().buffer().isReleased());
  }

  /** The arrays that hold the coordinates, released or not. */
  List<Strided> buffers() {
    return Arrays.stream(axes).map(Indices::array).toList();
  }

  /** Throws if a scope has released the coordinates. */
  void requireLive() {
    for (Indices axis : axes) {
      Values.requireLive(axis.array());
    }
  }

  /** Compares tuple {@code i} with tuple {@code j} of {@code other}, in row-major order. */
  int compare(long i, Tuples other, long j) {
    for (int axis = 0; axis < axes.length; axis++) {
      int order = Long.compare(axes[axis].get(i), other.axes[axis].get(j));
      if (order != 0) {
        return order;
      }
    }
    return 0;
  }

  /** One tuple's coordinates. */
  public long[] get(long position) {
    return axes().stream().mapToLong(axis -> axis.get(position)).toArray();
  }
}
