package dev.tartan.layout.internal.tiles;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A way to rearrange a tensor: transpose it by an order, and perhaps negate and conjugate it. It
 * takes the entry or tile at {@code x} to {@code image(x)}.
 */
public final class Mirror {
  private final int[] order;
  private final boolean negates;
  private final boolean conjugates;

  public Mirror(int[] order, boolean negates, boolean conjugates) {
    this.order = order.clone();
    this.negates = negates;
    this.conjugates = conjugates;
  }

  public static Mirror identity(int ndim) {
    return new Mirror(IntStream.range(0, ndim).toArray(), false, false);
  }

  /** Exchanges each of some axes with its counterpart among others. */
  public static Mirror exchange(
      int ndim, int[] some, int[] others, boolean negates, boolean conjugates) {
    int[] order = IntStream.range(0, ndim).toArray();
    for (int i = 0; i < some.length; i++) {
      order[some[i]] = others[i];
      order[others[i]] = some[i];
    }
    return new Mirror(order, negates, conjugates);
  }

  /** Returns the exchanges of neighbours among some axes, which imply all their orders. */
  public static List<Mirror> among(int ndim, int[] axes, boolean negates) {
    if (axes.length < 2) {
      throw new IllegalArgumentException(
          "a symmetry needs at least two axes, but got " + Arrays.toString(axes));
    }
    return IntStream.range(1, axes.length)
        .mapToObj(i -> exchange(ndim, new int[] {axes[i - 1]}, new int[] {axes[i]}, negates, false))
        .toList();
  }

  /** Refuses a shape that this would change. */
  public void requireFits(long[] shape) {
    for (int axis = 0; axis < order.length; axis++) {
      if (shape[axis] != shape[order[axis]]) {
        throw new IllegalArgumentException(
            "axes %d and %d cannot change places, as their extents are %d and %d"
                .formatted(axis, order[axis], shape[axis], shape[order[axis]]));
      }
    }
  }

  public int[] order() {
    return order.clone();
  }

  /** Returns the axis that becomes {@code axis}. */
  public int source(int axis) {
    return order[axis];
  }

  public boolean negates() {
    return negates;
  }

  public boolean conjugates() {
    return conjugates;
  }

  /** Returns whether it leaves the values as they are. */
  public boolean isPlain() {
    return !negates && !conjugates;
  }

  public boolean movesAxes() {
    for (int axis = 0; axis < order.length; axis++) {
      if (order[axis] != axis) {
        return true;
      }
    }
    return false;
  }

  public Mirror with(boolean negated, boolean conjugated) {
    return new Mirror(order, negated, conjugated);
  }

  public int[] image(int[] coordinates) {
    int[] image = new int[order.length];
    for (int axis = 0; axis < image.length; axis++) {
      image[axis] = coordinates[order[axis]];
    }
    return image;
  }

  /** Returns the mirror that does this one and then the next. */
  public Mirror then(Mirror next) {
    return new Mirror(next.image(order), negates != next.negates, conjugates != next.conjugates);
  }

  public Mirror inverse() {
    int[] inverse = new int[order.length];
    for (int axis = 0; axis < order.length; axis++) {
      inverse[order[axis]] = axis;
    }
    return new Mirror(inverse, negates, conjugates);
  }

  /** Returns what this becomes for a tensor that has been rearranged by {@code change}. */
  public Mirror after(Mirror change) {
    return change.inverse().then(this).then(change);
  }

  int compareOrders(Mirror other) {
    return Arrays.compare(order, other.order);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Mirror that
        && negates == that.negates
        && conjugates == that.conjugates
        && Arrays.equals(order, that.order);
  }

  @Override
  public int hashCode() {
    return 4 * Arrays.hashCode(order) + (negates ? 2 : 0) + (conjugates ? 1 : 0);
  }

  @Override
  public String toString() {
    return (negates ? "-" : "") + (conjugates ? "conj" : "") + Arrays.toString(order);
  }
}
