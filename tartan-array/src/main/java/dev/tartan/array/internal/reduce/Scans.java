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

  /** Returns a new contiguous array of the running results, in the type that a sum would have. */
  public static Strided scan(Op op, Strided x, int axis) {
    DType dtype = Reducer.accumulatorType(x.dtype());
    boolean readable = x.dtype() == dtype && x.isContiguous();
    Strided out = readable ? Strided.emptyLike(x, dtype) : x.astype(dtype);
    if (out.size() > 0) {
      long columns = Axes.size(Arrays.copyOfRange(x.shape(), axis + 1, x.ndim()));
      try {
        new Scans(op, dtype, x.extent(axis), columns)
            .run((readable ? x : out).address(), out.address(), out.size());
      } finally {
        Reference.reachabilityFence(x);
        Reference.reachabilityFence(out);
      }
    }
    return out;
  }

  private void run(long source, long target, long size) {
    long strips = Math.ceilDiv(columns, COLUMNS);
    Parallel.ranges(
        size / (length * columns) * strips,
        Math.ceilDiv(GRAIN, length * Math.min(columns, COLUMNS)),
        (from, to) -> {
          for (long task = from; task < to; task++) {
            long column = task % strips * COLUMNS;
            long start = (task / strips * length * columns + column) * bytes;
            scanStrip(source + start, target + start, (int) Math.min(COLUMNS, columns - column));
          }
        });
  }

  private void scanStrip(long source, long target, int width) {
    long step = columns * bytes;
    TileCopy.run(source, bytes, target, bytes, width, bytes);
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
