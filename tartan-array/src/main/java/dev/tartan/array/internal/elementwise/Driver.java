package dev.tartan.array.internal.elementwise;

import dev.tartan.array.internal.Parallel;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.copy.Copy;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Runs any elementwise kernel over operands of any strides and types, on this rank's threads. */
final class Driver {
  /** The elements that are worth a thread of their own. */
  static final int GRAIN = 1 << 14;

  /** The elements in a tile, few enough that its buffers stay in the first-level cache. */
  static final int TILE = 1024;

  /** The side of a tile that some operand crosses the other way. */
  private static final int CROSSED_SIDE = 64;

  private Driver() {}

  /** Stores an expression's values. The output overlaps no operand, unless it is the same view. */
  static void evaluate(Expression expression, Strided out) {
    try {
      if (out.dtype() == expression.dtype()
          && out.isContiguous()
          && expression.isFlat(out.layout())) {
        FlatRun.evaluate(expression, out);
      } else if (!evaluateAfterTransposing(expression, out)) {
        evaluateTiles(expression, out);
      }
    } finally {
      Reference.reachabilityFence(expression);
      Reference.reachabilityFence(out);
    }
  }

  /**
   * Stages an operand that lies across the output in the output itself, if it can: the copy kernels
   * transpose several times faster than tiles are gathered.
   */
  private static boolean evaluateAfterTransposing(Expression expression, Strided out) {
    if (out.size() < GRAIN || out.ndim() < 2 || !out.isContiguous()) {
      return false;
    }
    List<Strided> operands = new ArrayList<>(expression.operands());
    if (operands.stream().anyMatch(out::mayOverlap)) {
      return false;
    }
    for (int i = 0; i < operands.size(); i++) {
      Strided operand = operands.get(i);
      if (operand.dtype() == out.dtype()
          && operand.layout().hasShapeOf(out.layout())
          && liesAcross(operand)) {
        Copy.copy(operand, out);
        operands.set(i, out);
        evaluate(new Expression(expression.kernel(), operands), out);
        return true;
      }
    }
    return false;
  }

  private static boolean liesAcross(Strided array) {
    int last = array.ndim() - 1;
    return array.extent(last) > 1
        && Math.abs(array.stride(last)) > 1
        && IntStream.range(0, last).anyMatch(axis -> array.stride(axis) == 1);
  }

  private static void evaluateTiles(Expression expression, Strided out) {
    long[] shape = out.shape();
    long[][] steps = expression.steps(shape, Expression.byteSteps(out, shape));
    if (out.size() == 0) {
      return;
    }
    Tiling tiling = tile(Nest.of(shape, steps, _ -> true, steps.length - 1));
    Parallel.ranges(
        tiling.rows().chunks() * tiling.columns().chunks(),
        Math.ceilDiv(GRAIN, tiling.tileSize()),
        (from, to) -> evaluateTiles(expression, out, tiling, from, to));
  }

  private static Tiling tile(Nest nest) {
    Nest columns = nest.innermost();
    Nest rows = nest.outer();
    for (int array = 0; array < nest.arrays() - 1 && rows.extent() > 1; array++) {
      Nest across = rows.withNearestInside(array);
      if (columns.step(array) != 0 && across.distance(array) < columns.distance(array)) {
        columns = columns.inChunksOf(CROSSED_SIDE);
        return new Tiling(
            across.inChunksOf(CROSSED_SIDE * CROSSED_SIDE / columns.chunk()), columns);
      }
    }
    if (rows.extent() * columns.extent() < Tiling.SHORT_ROW) {
      rows = rows.withLongestInside();
    }
    columns = columns.inChunksOf(TILE);
    return new Tiling(rows.inChunksOf(TILE / columns.chunk()), columns);
  }

  private static void evaluateTiles(
      Expression expression, Strided out, Tiling tiling, long from, long to) {
    int array = expression.operands().size();
    int bytes = out.dtype().byteSize();
    boolean inPlace = out.dtype() == expression.dtype() && tiling.hasUsableRows(array, bytes);
    long rowStep = tiling.rows().step(array);
    long perRow = tiling.columns().chunks();
    try (Scratch scratch = new Scratch()) {
      TileCursor cursor = new TileCursor(expression, out.dtype(), tiling, scratch);
      for (long tile = from; tile < to; tile++) {
        cursor.moveToRows(tile / perRow);
        cursor.moveToColumns(tile % perRow);
        long target = out.address() + cursor.offset(array);
        if (inPlace) {
          cursor.writeUncast(target, rowStep);
          continue;
        }
        long values = cursor.read();
        for (long row = 0; row < cursor.rows(); row++) {
          TileCopy.run(
              values + row * cursor.rowStep(),
              bytes,
              target + row * rowStep,
              tiling.columns().step(array),
              cursor.columns(),
              bytes);
        }
      }
    }
  }
}
