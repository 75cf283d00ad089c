package dev.tartan.io.internal.zarr;

import dev.tartan.io.internal.Part;
import dev.tartan.layout.IndexRuns;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** The corners of some boxes: all combinations of a few indices for each axis, row by row. */
record Grid(List<long[]> starts) {
  /** Covers the box with that corner and shape, in steps. */
  static Grid over(long[] corner, long[] shape, long[] step) {
    return new Grid(
        IntStream.range(0, shape.length)
            .mapToObj(
                axis ->
                    LongStream.range(0, Math.ceilDiv(shape[axis], step[axis]))
                        .map(i -> corner[axis] + i * step[axis])
                        .toArray())
            .toList());
  }

  /** Returns the boxes of a shape that hold any of a rank's elements. */
  static Grid touching(Part part, long[] step) {
    return new Grid(
        IntStream.range(0, step.length)
            .mapToObj(axis -> touching(part.held(axis), step[axis]))
            .toList());
  }

  private static long[] touching(IndexRuns held, long step) {
    LongStream.Builder starts = LongStream.builder();
    for (long local = 0; local < held.size(); ) {
      long start = held.global(local) / step * step;
      starts.add(start);
      local = held.countBelow(start + step);
    }
    return starts.build().toArray();
  }

  int size() {
    return starts.stream().mapToInt(axis -> axis.length).reduce(1, Math::multiplyExact);
  }

  long[] corner(int number) {
    long[] corner = new long[starts.size()];
    for (int axis = corner.length - 1, rest = number; axis >= 0; axis--) {
      long[] along = starts.get(axis);
      corner[axis] = along[rest % along.length];
      rest /= along.length;
    }
    return corner;
  }
}
