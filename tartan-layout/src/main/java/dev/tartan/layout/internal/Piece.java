package dev.tartan.layout.internal;

import dev.tartan.layout.IndexRuns;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * The elements that one rank passes to another: the Cartesian product of the stretches of each
 * target axis. Sender and receiver derive equal pieces, and so agree on the order of the elements.
 */
public record Piece(int sender, int receiver, List<List<Stretch>> axes) {
  /** What {@code copies} takes from a shard with indices {@code has} to one with {@code wants}. */
  public static Piece between(
      int sender, List<IndexRuns> has, int receiver, List<IndexRuns> wants, List<AxisCopy> copies) {
    List<List<Stretch>> axes = new ArrayList<>();
    for (int axis = 0; axis < copies.size(); axis++) {
      AxisCopy copy = copies.get(axis);
      axes.add(Overlap.of(has.get(copy.sourceAxis()), wants.get(axis), copy));
    }
    return new Piece(sender, receiver, List.copyOf(axes));
  }

  /** Whether there are no elements. */
  public boolean isEmpty() {
    return axes.stream().anyMatch(List::isEmpty);
  }

  /** The elements in their agreed order, as boxes that {@link Box#cut} has cut. */
  public Stream<Box> boxes(long limit, int fastAxis) {
    return Box.product(axes).flatMap(box -> box.cut(limit, fastAxis));
  }

  /** The number of elements. */
  public long elements() {
    long elements = isEmpty() ? 0 : 1;
    for (List<Stretch> stretches : axes) {
      elements = Math.multiplyExact(elements, Overlap.size(stretches));
    }
    return elements;
  }
}
