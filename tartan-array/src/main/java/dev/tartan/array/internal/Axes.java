package dev.tartan.array.internal;

import java.util.Arrays;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Checks and normalises axes, indices and shapes by NumPy's rules. */
public final class Axes {
  private Axes() {}

  /** Returns {@code axis} counted from the start. */
  public static int normalize(int axis, int ndim) {
    if (axis < -ndim || axis >= ndim) {
      throw new IllegalArgumentException(
          "axis " + axis + " is out of range for " + ndim + (ndim == 1 ? " axis" : " axes"));
    }
    return axis < 0 ? axis + ndim : axis;
  }

  /** Normalises each axis, keeping their order, and refuses one that is given twice. */
  public static int[] distinct(int[] axes, int ndim) {
    int[] normalized = new int[axes.length];
    boolean[] seen = new boolean[ndim];
    for (int i = 0; i < axes.length; i++) {
      int axis = normalize(axes[i], ndim);
      if (seen[axis]) {
        throw new IllegalArgumentException("axis " + axis + " repeats in " + Arrays.toString(axes));
      }
      seen[axis] = true;
      normalized[i] = axis;
    }
    return normalized;
  }

  /** Checks an order of all axes; none means reversed. */
  public static int[] permutation(int[] axes, int ndim) {
    if (axes.length == 0) {
      return IntStream.range(0, ndim).map(i -> ndim - 1 - i).toArray();
    }
    if (axes.length != ndim) {
      throw new IllegalArgumentException(
          Arrays.toString(axes) + " is not an order of all " + ndim + " axes");
    }
    return distinct(axes, ndim);
  }

  /** Returns {@code index} counted from the start of its axis. */
  public static long index(long index, long extent, int axis) {
    if (index < -extent || index >= extent) {
      throw new IndexOutOfBoundsException(
          "index " + index + " is out of range for axis " + axis + " of size " + extent);
    }
    return index < 0 ? index + extent : index;
  }

  /** Returns the number of elements, refusing negative extents and a count past 2^63. */
  public static long size(long... shape) {
    long size = 1;
    boolean empty = false;
    boolean overflow = false;
    for (long extent : shape) {
      if (extent < 0) {
        throw new IllegalArgumentException("shape " + format(shape) + " has a negative extent");
      }
      empty |= extent == 0;
      overflow |= Math.multiplyHigh(size, extent) != 0 || size * extent < 0;
      size *= extent;
    }
    if (overflow && !empty) {
      throw new IllegalArgumentException("shape " + format(shape) + " has over 2^63 elements");
    }
    return size;
  }

  /** Returns {@code shape} with its -1, if any, worked out so that it holds {@code size}. */
  public static long[] resolve(long[] shape, long size) {
    long[] resolved = shape.clone();
    for (int axis = 0; axis < shape.length; axis++) {
      if (shape[axis] == -1) {
        resolved[axis] = 1;
        long known = Arrays.stream(resolved).allMatch(extent -> extent > 0) ? size(resolved) : -1;
        resolved[axis] = known < 0 ? -1 : size / known;
        break;
      }
    }
    if (Arrays.stream(resolved).anyMatch(extent -> extent < 0) || size(resolved) != size) {
      throw new IllegalArgumentException(
          "cannot reshape " + size + " elements into shape " + format(shape));
    }
    return resolved;
  }

  /** Returns the shape to which two shapes broadcast. */
  public static long[] broadcast(long[] a, long[] b) {
    long[] result = (a.length >= b.length ? a : b).clone();
    for (int back = 1; back <= Math.min(a.length, b.length); back++) {
      long x = a[a.length - back];
      long y = b[b.length - back];
      if (x != y && x != 1 && y != 1) {
        throw new IllegalArgumentException(
            "shapes " + format(a) + " and " + format(b) + " do not broadcast together");
      }
      result[result.length - back] = x == 1 ? y : x;
    }
    return result;
  }

  /** Writes a shape as NumPy does: {@code (3, 4)}, {@code (3,)}, {@code ()}. */
  public static String format(long... shape) {
    return Arrays.stream(shape)
        .mapToObj(Long::toString)
        .collect(Collectors.joining(", ", "(", shape.length == 1 ? ",)" : ")"));
  }

  /** As {@link #distinct}, where none stands for all. */
  public static int[] namedOrAll(int[] axes, int ndim) {
    if (axes.length > 0) {
      return distinct(axes, ndim);
    }
    int[] all = new int[ndim];
    Arrays.setAll(all, axis -> axis);
    return all;
  }

  /** Returns the order that puts {@code axes} side by side from {@code position} on. */
  public static int[] moving(int ndim, int position, int... axes) {
    boolean[] moved = new boolean[ndim];
    int[] order = new int[ndim];
    for (int i = 0; i < axes.length; i++) {
      moved[axes[i]] = true;
      order[position + i] = axes[i];
    }
    for (int axis = 0, next = 0; axis < ndim; axis++) {
      if (!moved[axis]) {
        order[next < position ? next : next + axes.length] = axis;
        next++;
      }
    }
    return order;
  }

  /** Returns the order of axes that undoes another. */
  public static int[] inverse(int[] order) {
    int[] inverse = new int[order.length];
    for (int axis = 0; axis < order.length; axis++) {
      inverse[order[axis]] = axis;
    }
    return inverse;
  }

  /** Returns a shape with other extents in the place of the axes {@code from} up to {@code to}. */
  public static long[] splice(long[] shape, int from, int to, long... extents) {
    long[] result = Arrays.copyOf(shape, shape.length - (to - from) + extents.length);
    System.arraycopy(extents, 0, result, from, extents.length);
    System.arraycopy(shape, to, result, from + extents.length, shape.length - to);
    return result;
  }

  /** Returns the shape that is 1 but for one axis. */
  public static long[] alongOne(int ndim, int axis, long extent) {
    long[] shape = new long[ndim];
    Arrays.fill(shape, 1);
    shape[axis] = extent;
    return shape;
  }
}
