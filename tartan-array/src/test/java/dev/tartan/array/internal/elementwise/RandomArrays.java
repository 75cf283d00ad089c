package dev.tartan.array.internal.elementwise;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Strided;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** Seeded arrays for the tests of elementwise operations and reductions. */
public final class RandomArrays {
  private static final double[] EDGES = {
    0.0,
    -0.0,
    1,
    -1,
    1e-310,
    1e-40,
    1e30,
    -800,
    Double.NaN,
    Double.POSITIVE_INFINITY,
    Double.NEGATIVE_INFINITY
  };

  private RandomArrays() {}

  /** Returns small whole numbers, in a view whose axes may be permuted, stepped or reversed. */
  public static Strided view(Random random, DType dtype, long... shape) {
    List<Integer> order = new ArrayList<>(IntStream.range(0, shape.length).boxed().toList());
    if (random.nextBoolean()) {
      Collections.shuffle(order, random);
    }
    long[] steps = new long[shape.length];
    long[] stored = new long[shape.length];
    int[] back = new int[shape.length];
    for (int axis = 0; axis < shape.length; axis++) {
      steps[axis] = random.nextInt(5) > 0 ? 1 : random.nextBoolean() ? 2 : -1;
      stored[order.get(axis)] = shape[axis] * Math.abs(steps[axis]) + random.nextInt(4) / 3;
      back[axis] = order.get(axis);
    }
    Strided flat = Strided.empty(dtype, stored).reshape(-1);
    for (long i = 0; i < flat.size(); i++) {
      flat.setLong(random.nextInt(-9, 10), i);
    }
    Strided view = flat.reshape(stored).transpose(back);
    for (int axis = 0; axis < shape.length; axis++) {
      view =
          view.slice(axis, steps[axis] > 0 ? 0 : -1, steps[axis] * Integer.MAX_VALUE, steps[axis])
              .slice(axis, 0, shape[axis]);
    }
    return view;
  }

  /** Returns up to four axes of a few elements, some longer than a short row or a tile. */
  public static long[] shape(Random random, long mostElements) {
    long[] extents = {1, 2, 3, 5, 8, 17, 33, 70, 300, 1100, 5000, 70_000};
    long[] shape = new long[random.nextInt(5)];
    long room = mostElements;
    for (int axis = 0; axis < shape.length; axis++) {
      shape[axis] = Math.min(room, extents[random.nextInt(extents.length)]);
      room /= shape[axis];
      int other = random.nextInt(axis + 1);
      long swapped = shape[other];
      shape[other] = shape[axis];
      shape[axis] = swapped;
    }
    return shape;
  }

  /** Returns positive values near 1, which lie inside the range of every SIMD formula. */
  public static Strided tameValues(Random random, DType dtype, int n) {
    Strided array = Strided.empty(dtype, n);
    for (int i = 0; i < n; i++) {
      array.real().setDouble(random.nextDouble(0.1, 5), i);
      if (dtype.isComplex()) {
        array.imag().setDouble(random.nextDouble(0.1, 5), i);
      }
    }
    return array;
  }

  /** Returns values from all over a type's range, with repeats and edge cases. */
  public static Strided anyValues(Random random, DType dtype, int n) {
    Strided array = Strided.empty(dtype, n);
    if (dtype.isComplex()) {
      array.real().copyFrom(anyValues(random, dtype.realType(), n));
      array.imag().copyFrom(anyValues(random, dtype.realType(), n));
      return array;
    }
    for (int i = 0; i < n; i++) {
      if (!dtype.isFloating()) {
        array.setLong(random.nextBoolean() ? random.nextLong() : random.nextInt(2), i);
      } else if (random.nextInt(8) == 0) {
        array.setDouble(EDGES[random.nextInt(EDGES.length)], i);
      } else {
        array.setDouble(Math.scalb(random.nextGaussian(), random.nextInt(-8, 9)), i);
      }
    }
    return array;
  }

  /** Returns the index of the element that comes {@code flat}-th in row-major order. */
  public static long[] index(long flat, long[] shape) {
    long[] index = new long[shape.length];
    for (int axis = shape.length - 1; axis >= 0; axis--) {
      index[axis] = flat % shape[axis];
      flat /= shape[axis];
    }
    return index;
  }
}
