package dev.tartan.array.internal.reduce;

import static dev.tartan.array.internal.elementwise.Fold.WAYS;
import static java.util.Objects.requireNonNull;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Parallel;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.elementwise.Fold;
import dev.tartan.array.internal.elementwise.Kernels;
import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.array.internal.elementwise.RowFold;
import dev.tartan.array.internal.elementwise.Scratch;
import java.lang.ref.Reference;
import org.jspecify.annotations.Nullable;

/**
 * Folds the last axes of a contiguous array, where a tile for each row would cost too much. Longer
 * rows are read eight at a time, a piece of each in turn: memory serves several streams faster.
 */
final class LastAxes {
  private static final int PIECE_BYTES = 1024;
  private static final int MOST_PIECES = WAYS * WAYS;

  /** The elements that are worth a thread of their own. */
  private static final int GRAIN = 1 << 15;

  private final RowFold along;
  private final Fold down;
  private final long bytes;
  private final int length;
  private final long step;

  private LastAxes(Op op, DType dtype, int length) {
    along = Kernels.rowFold(op, dtype);
    down = requireNonNull(Kernels.of(op, dtype).fold());
    bytes = dtype.byteSize();
    this.length = length;
    step = length * bytes;
  }

  /** Returns the results with the folded axes at extent 1, or null if the rows do not qualify. */
  static @Nullable Strided fold(Op op, Strided array, int... axes) {
    if (array.dtype().isComplex() || !array.isContiguous() || array.size() == 0) {
      return null;
    }
    long[] shape = array.shape();
    long length = 1;
    for (int axis : axes) {
      if (axis < shape.length - axes.length) {
        return null;
      }
      length *= shape[axis];
      shape[axis] = 1;
    }
    if (length * array.dtype().byteSize() > MOST_PIECES * PIECE_BYTES) {
      return null;
    }
    Strided results = Strided.empty(array.dtype(), shape);
    try {
      new LastAxes(op, array.dtype(), (int) length)
          .run(results.address(), array.address(), results.size());
    } finally {
      Reference.reachabilityFence(array);
    }
    return results;
  }

  private void run(long out, long rows, long count) {
    Parallel.ranges(
        count,
        Math.ceilDiv(GRAIN, length),
        (from, to) -> {
          if (step <= 2 * PIECE_BYTES) {
            wholeRows(out + from * bytes, rows + from * step, to - from);
          } else {
            inPieces(out + from * bytes, rows + from * step, to - from);
          }
        });
  }

  private void wholeRows(long out, long rows, long count) {
    int batch = GRAIN / length;
    for (long row = 0; row < count; row += batch) {
      along.run(
          out + row * bytes, rows + row * step, step, (int) Math.min(batch, count - row), length);
    }
  }

  private void inPieces(long out, long rows, long count) {
    int piece = (int) (PIECE_BYTES / bytes);
    long partStep = WAYS * bytes;
    try (Scratch scratch = new Scratch()) {
      long parts = scratch.take(MOST_PIECES * partStep);
      for (long row = 0; row < count; row += WAYS) {
        int together = (int) Math.min(WAYS, count - row);
        int pieces = 0;
        for (int done = 0; done < length; done += piece) {
          long start = rows + row * step + done * bytes;
          along.run(
              parts + pieces++ * partStep, start, step, together, Math.min(piece, length - done));
        }
        int groups = 0;
        for (int done = 0; done < pieces; done += WAYS) {
          long first = parts + done * partStep;
          down.run(
              parts + groups++ * partStep,
              first,
              partStep,
              Math.min(WAYS, pieces - done),
              together);
        }
        down.run(out + row * bytes, parts, partStep, groups, together);
      }
    }
  }
}
