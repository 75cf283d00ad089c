package dev.tartan.array.internal.index;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Parallel;
import dev.tartan.array.internal.Raw;
import dev.tartan.array.internal.Strided;
import java.lang.ref.Reference;

/** Finds the histogram bin of each value. A bin includes its left edge, and the last one both. */
public final class Bins {
  private static final long GRAIN = 1 << 14;

  private Bins() {}

  /** Returns each value's bin, or the number of bins for NaN and values beyond the edges. */
  public static Strided of(Strided values, double[] edges) {
    Strided source = values.as(DType.FLOAT64).contiguous();
    Strided bins = Strided.emptyLike(source, DType.INT64);
    long in = source.address();
    long out = bins.address();
    double scale = (edges.length - 1) / (edges[edges.length - 1] - edges[0]);
    try {
      Parallel.ranges(
          source.size(),
          GRAIN,
          (from, to) -> {
            for (long at = from * Long.BYTES; at < to * Long.BYTES; at += Long.BYTES) {
              Raw.setLong(out + at, find(Raw.getDouble(in + at), edges, scale));
            }
          });
    } finally {
      Reference.reachabilityFence(source);
    }
    return bins;
  }

  private static int find(double value, double[] edges, double scale) {
    int bins = edges.length - 1;
    if (!(value >= edges[0] && value <= edges[bins])) {
      return bins;
    }
    // Evenly spaced edges need no search, but for rounding.
    int guess = Math.min(bins - 1, (int) ((value - edges[0]) * scale));
    if (value >= edges[guess] && value < edges[guess + 1]) {
      return guess;
    }
    int low = 0;
    for (int high = bins - 1; low < high; ) {
      int middle = (low + high + 1) >>> 1;
      if (edges[middle] <= value) {
        low = middle;
      } else {
        high = middle - 1;
      }
    }
    return low;
  }
}
