package dev.tartan.array.internal.reduce;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.Parallel;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.elementwise.Kernels;
import dev.tartan.array.internal.elementwise.Loop;
import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.array.internal.elementwise.TileCopy;
import dev.tartan.array.internal.elementwise.Tiling;
import java.lang.ref.Reference;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Running sums and products along one axis, taken strictly in order, as NumPy takes them. */
public final class Scans {
  private static final int GRAIN = 1 << 15;

  /** The most columns that are scanned together, so that the previous row stays in cache. */
  private static final int COLUMNS = 2048;

  private final Loop wide;
  private final Loop inOrder;
  private final int bytes;
  private final long length;
  private final long columns;

  private Scans(Op op, DType dtype, long length, long columns) {
    wide = Kernels.of(op, dtype).loop();
    inOrder = Kernels.scalar(op, dtype).loop();
    bytes = dtype.byteSize();
    this.length = length;
    this.columns = columns;
  }

  /**
   * Writes the running results to {@code out}, which is contiguous and has the shape of x.
   *
   * @param carry what came before x, if anything: contiguous, of out's type, one long on the axis
   */
  public static void scan(Op op, Strided x, int axis, @Nullable Strided carry, Strided out) {
    if (out.size() == 0) {
      return;
    }
    boolean readable = x.dtype() == out.dtype() && x.isContiguous();
    if (!readable) {
      out.copyFrom(x);
    }
    long columns = Axes.size(Arrays.copyOfRange(x.shape(), axis + 1, x.ndim()));
    try {
      new Scans(op, out.dtype(), x.extent(axis), columns)
          .run((readable ? x : out).address(), carry == null ? 0 : carry.address(), out);
    } finally {
      Reference.reachabilityFence(x);
      Reference.reachabilityFence(carry);
      Reference.reachabilityFence(out);
    }
  }

  private void run(long source, long carry, Strided out) {
    long target = out.address();
    long strips = Math.ceilDiv(columns, COLUMNS);
    Parallel.ranges(
        out.size() / (length * columns) * strips,
        Math.ceilDiv(GRAIN, length * Math.min(columns, COLUMNS)),
        (from, to) -> {
          for (long task = from; task < to; task++) {
            long column = task % strips * COLUMNS;
            int width = (int) Math.min(COLUMNS, columns - column);
            long start = (task / strips * length * columns + column) * bytes;
            if (carry == 0) {
              TileCopy.run(source + start, bytes, target + start, bytes, width, bytes);
            } else {
              long before = carry + (task / strips * columns + column) * bytes;
              wide.run(target + start, before, source + start, 0, width);
            }
            scanAfterFirstRow(source + start, target + start, width);
          }
        });
  }

  private void scanAfterFirstRow(long source, long target, int width) {
    long step = columns * bytes;
    if (columns >= Tiling.SHORT_ROW) {
      for (long at = step; at < length * step; at += step) {
        wide.run(target + at, target + at - step, source + at, 0, width);
      }
      return;
    }
    // The scalar loop reads, one row back, what it has just written.
    long end = length * step;
    for (long at = step; at < end; at += (long) GRAIN * bytes) {
      int n = (int) Math.min(GRAIN, (end - at) / bytes);
      inOrder.run(target + at, target + at - step, source + at, 0, n);
    }
  }
}
