package dev.tartan.array.internal.contract;

import dev.tartan.array.internal.copy.Axis;
import dev.tartan.array.internal.copy.Nests;
import dev.tartan.array.internal.copy.Odometer;
import java.util.ArrayList;
import java.util.List;

/**
 * The axes that an {@link OrderedProduct} sums, walked in blocks of {@link #DEPTH} points. The
 * blocks follow from the extents alone, whatever the strides. One thread uses an instance.
 */
final class OrderedSums {
  /** The terms that are added one after another before they join the total. It decides the bits. */
  static final int DEPTH = 256;

  /** The byte offsets of the current block's points, from {@link #startInA}. */
  final long[] inA;

  /** The same in the second operand. */
  final long[] inB;

  private final List<Axis> axes;
  private final long count;
  private long first;

  /** Prepares to walk axes that are given innermost first. */
  OrderedSums(List<Axis> summed) {
    axes = joined(summed);
    count = Nests.count(axes);
    inA = new long[(int) Math.min(DEPTH, count)];
    inB = new long[inA.length];
    tabulate();
  }

  /** The same points in the same order, with adjoining axes joined. */
  static List<Axis> joined(List<Axis> summed) {
    List<Axis> axes = new ArrayList<>();
    for (Axis axis : summed) {
      Axis last = axes.isEmpty() ? null : axes.getLast();
      if (last != null
          && last.a() * last.extent() == axis.a()
          && last.b() * last.extent() == axis.b()) {
        axes.set(axes.size() - 1, last.withExtent(last.extent() * axis.extent()));
      } else {
        axes.add(axis);
      }
    }
    return axes;
  }

  /** Moves to the next block, or returns false and starts again if this was the last. */
  boolean advance() {
    first = count - first > DEPTH ? first + DEPTH : 0;
    // Along a single axis, every block has the same offsets from its own start.
    if (axes.size() > 1 && count > DEPTH) {
      tabulate();
    }
    return first > 0;
  }

  /** The points in the current block. */
  int depth() {
    return (int) Math.min(DEPTH, count - first);
  }

  long startInA() {
    return axes.size() == 1 ? first * axes.getFirst().a() : 0;
  }

  long startInB() {
    return axes.size() == 1 ? first * axes.getFirst().b() : 0;
  }

  private void tabulate() {
    Odometer at = new Odometer(axes, first);
    for (int point = 0; point < depth(); point++, at.advance()) {
      inA[point] = at.a();
      inB[point] = at.b();
    }
  }
}
