package dev.tartan.io.internal.binary;

import dev.tartan.layout.Distribution;
import dev.tartan.layout.IndexRuns;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Where a shard's elements lie in the whole array, both in row-major order. They form runs that are
 * consecutive in both.
 */
final class Runs {
  private final long[] shape;
  private final List<IndexRuns> indices;

  /** The last axis that is not held whole, or -1. */
  private final int cutAxis;

  /** The elements under one index of that axis. */
  private final long rowSize;

  Runs(long[] shape, List<IndexRuns> indices) {
    this.shape = shape;
    this.indices = indices;
    int axis = shape.length - 1;
    long size = 1;
    for (; axis >= 0 && indices.get(axis).size() == shape[axis]; axis--) {
      size *= shape[axis];
    }
    cutAxis = axis;
    rowSize = size;
  }

  static Runs of(Distribution distribution, int rank) {
    return new Runs(
        distribution.shape(),
        IntStream.range(0, distribution.ndim())
            .mapToObj(axis -> distribution.indices(rank, axis))
            .toList());
  }

  /** Returns the runs of the same shard of the transposed array. */
  Runs reversed() {
    long[] reversed =
        IntStream.range(0, shape.length).mapToLong(i -> shape[shape.length - 1 - i]).toArray();
    return new Runs(reversed, indices.reversed());
  }

  long[] localShape() {
    return indices.stream().mapToLong(IndexRuns::size).toArray();
  }

  long size() {
    return indices.stream().mapToLong(IndexRuns::size).reduce(1, (a, b) -> a * b);
  }

  /** Returns the index in the whole array of the shard's element {@code local}. */
  long global(long local) {
    long global = local % rowSize;
    long rest = local / rowSize;
    long stride = rowSize;
    for (int axis = cutAxis; axis >= 0; axis--) {
      IndexRuns held = indices.get(axis);
      global += held.global(rest % held.size()) * stride;
      rest /= held.size();
      stride *= shape[axis];
    }
    return global;
  }

  /** Returns how many elements, from {@code local} on, are consecutive in the whole array. */
  long lengthFrom(long local) {
    if (cutAxis < 0) {
      return rowSize - local;
    }
    IndexRuns held = indices.get(cutAxis);
    long row = local / rowSize % held.size();
    long rows = held.size() - row;
    if (!held.isContiguous()) {
      rows = Math.min(rows, held.runLength() - row % held.runLength());
    }
    return rows * rowSize - local % rowSize;
  }
}
