package dev.tartan.internal.trace.gradient;

import dev.tartan.array.internal.Axes;
import dev.tartan.internal.op.Value;
import java.util.Arrays;

/** Lays a tensor out as a matrix with a row for each lane along some axes, and back. */
final class Rows {
  private final int[] order;
  private final long[] moved;
  private final int kept;

  Rows(long[] shape, int... axes) {
    this.kept = shape.length - axes.length;
    this.order = Axes.moving(shape.length, kept, axes);
    this.moved = Arrays.stream(order).mapToLong(axis -> shape[axis]).toArray();
  }

  long count() {
    return Axes.size(Arrays.copyOf(moved, kept));
  }

  long length() {
    return Axes.size(Arrays.copyOfRange(moved, kept, moved.length));
  }

  Value of(Value x) {
    return x.transpose(order).reshape(count(), length());
  }

  Value restore(Value matrix) {
    return matrix.reshape(moved).transpose(Axes.inverse(order));
  }
}
