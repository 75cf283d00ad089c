package dev.tartan.array.internal.fft;

import static dev.tartan.array.internal.fft.Lanes.COUNT;
import static dev.tartan.array.internal.fft.Lanes.SLOT;

import dev.tartan.array.internal.Parallel;

/**
 * Sees a line as a matrix, whose columns fill the lanes. The first step transforms the columns,
 * multiplies element (k, j) by root kj, and writes the transpose. The second transforms its columns
 * in place.
 */
final class TwoSteps implements LongPlan {
  private final int rows;
  private final int columns;
  private final LanePlan first;
  private final LanePlan second;
  private final Roots roots;

  /** Root k times the lane, in slot k. */
  private final double[] laneFactors;

  TwoSteps(int length) {
    rows = rows(length);
    columns = length / rows;
    first = LanePlan.of(rows);
    second = LanePlan.of(columns);
    roots = new Roots(length);
    laneFactors = new double[rows * SLOT];
    double[] root = new double[2];
    for (int k = 0; k < rows; k++) {
      for (int lane = 0; lane < COUNT; lane++) {
        Roots.compute((long) k * lane, length, root, 0);
        laneFactors[k * SLOT + lane] = root[0];
        laneFactors[k * SLOT + COUNT + lane] = root[1];
      }
    }
  }

  /** Returns the largest factor up to the square root. */
  static int rows(int length) {
    int rows = (int) Math.sqrt(length);
    while (length % rows != 0) {
      rows--;
    }
    return rows;
  }

  @Override
  public void run(Kind kind, Line source, Line target) {
    Parallel.ranges(
        Math.ceilDiv(columns, COUNT),
        Math.ceilDiv(AxisFft.GRAIN, rows * COUNT),
        (from, to) -> firstStep(kind, source, target, (int) from * COUNT, (int) to * COUNT));
    Parallel.ranges(
        Math.ceilDiv(rows, COUNT),
        Math.ceilDiv(AxisFft.GRAIN, columns * COUNT),
        (from, to) -> secondStep(kind, target, (int) from * COUNT, (int) to * COUNT));
  }

  private void firstStep(Kind kind, Line source, Line target, int from, int to) {
    double[] data = Lanes.workspace(first.workspace());
    double[] factors = new double[2 * rows];
    long[] offsets = new long[COUNT];
    for (int column = from; column < to; column += COUNT) {
      space(offsets, column, columns, source.step());
      LineLoops.load(source.every(columns), offsets, rows, kind.sign(), data);
      first.run(data);
      for (int k = 0; k < rows; k++) {
        roots.lookUp((long) k * column, factors, 2 * k);
      }
      Kernel.TWIST.loops(rows).twist(data, first.slots(), factors, laneFactors);
      space(offsets, column, columns, rows * target.step());
      LineLoops.store(data, first.slots(), rows, kind.scale(rows), 1, target, offsets);
    }
  }

  private void secondStep(Kind kind, Line target, int from, int to) {
    double[] data = Lanes.workspace(second.workspace());
    long[] offsets = new long[COUNT];
    Line column = target.every(rows);
    for (int row = from; row < to; row += COUNT) {
      space(offsets, row, rows, target.step());
      LineLoops.load(column, offsets, columns, 1, data);
      second.run(data);
      LineLoops.store(
          data, second.slots(), columns, kind.scale(columns), kind.sign(), column, offsets);
    }
  }

  private static void space(long[] offsets, int first, int end, long bytes) {
    for (int lane = 0; lane < COUNT; lane++) {
      offsets[lane] = Math.min(first + lane, end - 1) * bytes;
    }
  }
}
