package dev.tartan.array.internal.copy;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Strided;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** Arrays whose axes lie in memory in any order, some with gaps and some backwards. */
public final class RandomViews {
  private RandomViews() {}

  /** Returns a view on a zeroed buffer of its own. */
  public static Strided of(Random random, DType dtype, long... shape) {
    List<Integer> order = new ArrayList<>(IntStream.range(0, shape.length).boxed().toList());
    if (random.nextInt(3) > 0) {
      Collections.shuffle(order, random);
    }
    long[] stored = new long[shape.length];
    int[] axes = new int[shape.length];
    int[] steps = new int[shape.length];
    for (int i = 0; i < shape.length; i++) {
      int axis = order.get(i);
      axes[axis] = i;
      steps[i] = shape[axis] == 0 || random.nextInt(8) > 0 ? 1 : random.nextBoolean() ? 2 : -1;
      stored[i] = shape[axis] * Math.abs(steps[i]) + (random.nextInt(8) == 0 ? 1 : 0);
    }
    Strided view = Strided.zeros(dtype, stored);
    for (int i = 0; i < shape.length; i++) {
      long extent = shape[order.get(i)];
      view =
          steps[i] > 0
              ? view.slice(i, 0, extent * steps[i], steps[i])
              : view.slice(i, -1, -extent - 1, -1);
    }
    return view.transpose(axes);
  }

  /** The address of an element, counted in row-major order. */
  public static long address(Strided array, long flat) {
    return array.buffer().address()
        + array.layout().positionOfFlat(flat) * array.dtype().byteSize();
  }
}
