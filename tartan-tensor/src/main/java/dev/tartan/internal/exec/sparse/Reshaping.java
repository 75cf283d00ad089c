package dev.tartan.internal.exec.sparse;

import dev.tartan.array.internal.sparse.AxisLists;
import dev.tartan.array.internal.sparse.Chunks;
import dev.tartan.array.internal.sparse.Indices;
import dev.tartan.array.internal.sparse.Tuples;
import dev.tartan.internal.op.View;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Maps coordinates from one shape to another of the same size, which may pass 2^63. */
final class Reshaping {
  private final long[] from;
  private final long[] to;
  private final int[] survivors;

  Reshaping(long[] from, long[] to) {
    this.from = from;
    this.to = to;
    this.survivors = new int[to.length];
    Arrays.fill(survivors, -1);
    for (int axis = 0, old = 0; axis < to.length; axis++) {
      for (int candidate = old; candidate < from.length && survivors[axis] < 0; candidate++) {
        if (from[candidate] == to[axis]
            && View.Reshape.size(from, candidate).equals(View.Reshape.size(to, axis))) {
          survivors[axis] = candidate;
          old = candidate + 1;
        }
      }
    }
  }

  /** For each new axis, the old one that has the same coordinates, or -1. */
  int[] survivors() {
    return survivors.clone();
  }

  Tuples apply(Tuples tuples) {
    Tuples lost = tuples.select(AxisLists.without(AxisLists.range(0, from.length), survivors));
    long[] gained =
        Arrays.stream(AxisLists.range(0, to.length))
            .filter(axis -> survivors[axis] < 0)
            .mapToLong(axis -> to[axis])
            .toArray();
    Tuples regrouped =
        lost.capacity() < Long.MAX_VALUE
            ? Tuples.ofLinear(gained, lost.linear())
            : regroupBeyondLong(lost, gained);
    List<Indices> axes = new ArrayList<>();
    int next = 0;
    for (int survivor : survivors) {
      axes.add(survivor < 0 ? regrouped.axis(next++) : tuples.axis(survivor));
    }
    return new Tuples(to, axes, tuples.count());
  }

  private static Tuples regroupBeyondLong(Tuples tuples, long[] shape) {
    List<Indices> axes =
        Arrays.stream(shape).mapToObj(extent -> Indices.empty(tuples.count(), extent)).toList();
    Chunks.each(
        tuples.count(),
        (first, end) -> {
          for (long i = first; i < end; i++) {
            BigInteger position = BigInteger.ZERO;
            for (int axis = 0; axis < tuples.ndim(); axis++) {
              position =
                  position
                      .multiply(BigInteger.valueOf(tuples.extent(axis)))
                      .add(BigInteger.valueOf(tuples.axis(axis).get(i)));
            }
            for (int axis = shape.length - 1; axis >= 0; axis--) {
              BigInteger[] split = position.divideAndRemainder(BigInteger.valueOf(shape[axis]));
              axes.get(axis).set(i, split[1].longValue());
              position = split[0];
            }
          }
        });
    return new Tuples(shape, axes, tuples.count());
  }
}
