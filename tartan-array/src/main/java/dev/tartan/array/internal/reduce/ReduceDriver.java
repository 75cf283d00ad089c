package dev.tartan.array.internal.reduce;

import dev.tartan.array.internal.Interruption;
import dev.tartan.array.internal.Parallel;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.Strides;
import dev.tartan.array.internal.elementwise.Expression;
import dev.tartan.array.internal.elementwise.Nest;
import dev.tartan.array.internal.elementwise.Scratch;
import dev.tartan.array.internal.elementwise.TileCopy;
import dev.tartan.array.internal.elementwise.TileCursor;
import dev.tartan.array.internal.elementwise.Tiling;
import java.lang.ref.Reference;
import java.util.Arrays;

/**
 * Runs any accumulation over any axes of an expression, in tiles whose rows lie along reduced axes
 * and whose columns lie along kept ones. The order of the work follows from the shape and strides
 * alone, so the number of threads never changes a result.
 *
 * <p>The tiling's arrays are the operands, then the output, then the row-major position among the
 * reduced axes.
 */
final class ReduceDriver {
  /** The elements that are worth a thread of their own. */
  private static final int GRAIN = 1 << 15;

  /** With fewer chunks of columns than this, the rows are shared out too. */
  private static final int TASKS = 32;

  /** The elements in a tile that is read in place, and in one that passes through buffers. */
  private static final int DIRECT_TILE = 1 << 15;

  private static final int BUFFERED_TILE = 1 << 12;

  private static final int CHUNKS_BETWEEN_CHECKS = 256;

  private final Expression terms;
  private final Accumulation accumulation;
  private final Tiling tiling;
  private final int output;
  private final int stateBytes;

  private ReduceDriver(
      Expression terms,
      Accumulation accumulation,
      boolean[] reduced,
      long[] resultShape,
      int stateBytes) {
    this.terms = terms;
    this.accumulation = accumulation;
    this.stateBytes = stateBytes;
    output = terms.operands().size();
    long[] shape = terms.shape();
    long[] outputSteps = new long[shape.length];
    long[] positionSteps = new long[shape.length];
    long outputStep = stateBytes;
    long positionStep = 1;
    for (int axis = shape.length - 1; axis >= 0; axis--) {
      outputSteps[axis] = reduced[axis] ? 0 : outputStep;
      positionSteps[axis] = reduced[axis] ? positionStep : 0;
      outputStep *= resultShape[axis];
      positionStep *= shape[axis] / resultShape[axis];
    }
    long[][] steps = terms.steps(shape, outputSteps, positionSteps);
    tiling =
        tile(
            Nest.of(shape, steps, axis -> reduced[axis], 0),
            Nest.of(shape, steps, axis -> !reduced[axis], 0));
  }

  /**
   * Returns the states, with the reduced axes at extent 1 and one more axis for each state's parts.
   */
  static Strided reduce(Expression terms, Accumulation accumulation, int... axes) {
    long[] shape = terms.shape();
    boolean[] reduced = new boolean[shape.length];
    Strided empty = accumulation.emptyState();
    long[] resultShape = Arrays.copyOf(shape, shape.length + 1);
    resultShape[shape.length] = empty.size();
    for (int axis : axes) {
      reduced[axis] = true;
      resultShape[axis] = 1;
    }
    long size = Strides.rowMajor(shape).size();
    if (size == 0) {
      return empty.broadcastTo(resultShape).copy();
    }
    return new ReduceDriver(terms, accumulation, reduced, resultShape, (int) empty.byteSize())
        .run(empty, resultShape, size);
  }

  private Tiling tile(Nest rows, Nest columns) {
    if (rows.extent() * columns.extent() < Tiling.SHORT_ROW) {
      rows = rows.withLongestInside();
    }
    boolean alongRows = rows.distance(0) < columns.distance(0) && rows.extent() >= Tiling.SHORT_ROW;
    Tiling direct = cut(rows, columns, alongRows, DIRECT_TILE);
    Strided first = terms.operands().getFirst();
    boolean inPlace =
        terms.kernel().isIdentity()
            && first.dtype() == accumulation.input()
            && direct.hasUsableRows(0, first.dtype().byteSize());
    return inPlace ? direct : cut(rows, columns, alongRows, BUFFERED_TILE);
  }

  private Tiling cut(Nest rows, Nest columns, boolean alongRows, int tileSize) {
    Nest cut = columns.inChunksOf(alongRows ? 1 : tileSize / accumulation.preferredRows());
    return new Tiling(rows.inChunksOf(tileSize / cut.chunk()), cut);
  }

  private Strided run(Strided empty, long[] resultShape, long size) {
    long columnChunks = tiling.columns().chunks();
    long wanted = Math.min(TASKS, size / GRAIN) / columnChunks;
    // Each part writes a state for every column, which should stay small beside what it reads.
    long affordable = size / Strides.rowMajor(resultShape).size() / 256;
    int parts =
        Math.clamp(Math.min(wanted, Math.min(affordable, tiling.rows().chunks())), 1, TASKS);
    Strided states = Strided.empty(empty.dtype(), prepend(parts, resultShape));
    long tasks = parts * columnChunks;
    try {
      Parallel.ranges(
          tasks,
          Math.ceilDiv(GRAIN, Math.ceilDiv(size, tasks)),
          (from, to) -> accumulate(states, parts, from, to));
    } finally {
      Reference.reachabilityFence(terms);
      Reference.reachabilityFence(states);
    }
    return (parts == 1 ? states : accumulation.merge(states)).reshape(resultShape);
  }

  private void accumulate(Strided states, int parts, long from, long to) {
    long columnChunks = tiling.columns().chunks();
    long rowChunks = tiling.rows().chunks();
    long partBytes = states.byteSize() / parts;
    long address = states.address();
    try (Scratch scratch = new Scratch()) {
      TileCursor cursor = new TileCursor(terms, accumulation.input(), tiling, scratch);
      Accumulation.Accumulator accumulator = accumulation.open(tiling, scratch);
      for (long task = from; task < to; task++) {
        int part = parts == 1 ? 0 : (int) (task / columnChunks);
        cursor.moveToColumns(task - part * columnChunks);
        long end = parts == 1 ? rowChunks : Parallel.boundary(rowChunks, parts, part + 1);
        for (long chunk = part == 0 ? 0 : Parallel.boundary(rowChunks, parts, part);
            chunk < end;
            chunk++) {
          if (chunk % CHUNKS_BETWEEN_CHECKS == CHUNKS_BETWEEN_CHECKS - 1) {
            Interruption.check();
          }
          cursor.moveToRows(chunk);
          accumulator.add(cursor);
        }
        TileCopy.run(
            accumulator.finish(cursor.columns()),
            stateBytes,
            address + part * partBytes + cursor.offset(output),
            tiling.columns().step(output),
            cursor.columns(),
            stateBytes);
      }
    }
  }

  private static long[] prepend(long first, long[] rest) {
    long[] all = new long[rest.length + 1];
    all[0] = first;
    System.arraycopy(rest, 0, all, 1, rest.length);
    return all;
  }
}
