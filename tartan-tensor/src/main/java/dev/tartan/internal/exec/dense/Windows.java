package dev.tartan.internal.exec.dense;

import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.Strides;
import dev.tartan.layout.internal.Box;
import dev.tartan.layout.internal.Stretch;
import java.util.Arrays;
import java.util.function.Function;

/** Views a box within a shard. A stretch of several runs takes two axes of the view. */
final class Windows {
  private Windows() {}

  /** The box in the sender's shard, whose axes are already in the target's order. */
  static Strided source(Box box, Strided shard) {
    return window(box, shard, Stretch::source);
  }

  /** The box in the receiver's shard. */
  static Strided target(Box box, Strided shard) {
    return window(box, shard, Stretch::target);
  }

  /** Flat, packed elements in the shape that the other views have. */
  static Strided packed(Box box, Strided flat) {
    return flat.reshape(shape(box));
  }

  private static long[] shape(Box box) {
    long[] shape = new long[2 * box.axes().size()];
    int ndim = 0;
    for (Stretch stretch : box.axes()) {
      if (stretch.repeats() > 1) {
        shape[ndim++] = stretch.repeats();
      }
      shape[ndim++] = stretch.length();
    }
    return Arrays.copyOf(shape, ndim);
  }

  private static Strided window(Box box, Strided shard, Function<Stretch, Stretch.Side> sideOf) {
    long[] shape = shape(box);
    long[] strides = new long[shape.length];
    long offset = shard.layout().offset();
    int at = 0;
    for (int axis = 0; axis < shard.ndim(); axis++) {
      Stretch stretch = box.axes().get(axis);
      Stretch.Side side = sideOf.apply(stretch);
      if (stretch.repeats() > 1) {
        strides[at++] = side.period() * shard.stride(axis);
      }
      strides[at++] = side.step() * shard.stride(axis);
      offset += side.start() * shard.stride(axis);
    }
    return shard.view(Strides.of(shape, strides, offset));
  }
}
