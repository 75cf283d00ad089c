package dev.tartan.array.internal.sparse;

import java.util.ArrayList;
import java.util.List;

/** Builds patterns from other patterns. */
public final class Patterns {
  private Patterns() {}

  /** Every entry of a pattern at every index of some new axes before it and after it. */
  public static Pattern surround(long[] before, Pattern middle, long[] after) {
    if (before.length + after.length == 0) {
      return middle;
    }
    long[] steps = AxisLists.join(AxisLists.join(before, new long[] {middle.count()}), after);
    long count = AxisLists.product(steps);
    List<Indices> axes = new ArrayList<>();
    for (int axis = 0; axis < steps.length; axis++) {
      long extent = steps[axis];
      long stride =
          AxisLists.product(AxisLists.extents(steps, AxisLists.range(axis + 1, steps.length)));
      Indices counter = Indices.compute(count, extent, i -> i / stride % extent);
      axes.addAll(axis == before.length ? middle.tuples().take(counter).axes() : List.of(counter));
    }
    long[] shape = AxisLists.join(AxisLists.join(before, middle.tuples().shape()), after);
    return new Pattern(new Tuples(shape, axes, count));
  }

  /** The positions that either of two patterns of one shape has. */
  public static Pattern union(Pattern first, Pattern second) {
    if (first.equals(second)) {
      return first;
    }
    if (first.count() < second.count()) {
      return union(second, first);
    }
    Indices found = first.find(second.tuples());
    Indices added = Indices.where(found.size(), i -> found.get(i) < 0);
    if (added.size() == 0) {
      return first;
    }
    // The k-th added entry lands k places after where it would be inserted on its own.
    long count = first.count() + added.size();
    Indices landings = Indices.compute(added.size(), count, k -> ~found.get(added.get(k)) + k);
    List<Indices> axes = new ArrayList<>();
    for (int axis = 0; axis < first.tuples().ndim(); axis++) {
      Indices merged = Indices.empty(count, first.tuples().extent(axis));
      interleave(
          first.tuples().axis(axis), second.tuples().axis(axis).take(added), landings, merged);
      axes.add(merged);
    }
    return new Pattern(new Tuples(first.tuples().shape(), axes, count));
  }

  private static void interleave(Indices old, Indices added, Indices landings, Indices merged) {
    Chunks.each(
        merged.size(),
        (from, to) -> {
          long next = landings.lowerBound(from);
          for (long i = from; i < to; i++) {
            boolean lands = next < added.size() && landings.get(next) == i;
            merged.set(i, lands ? added.get(next++) : old.get(i - next));
          }
        });
  }
}
