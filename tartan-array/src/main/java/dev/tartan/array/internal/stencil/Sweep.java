package dev.tartan.array.internal.stencil;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Raw;
import dev.tartan.array.internal.Simd;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.simd.WeightedSums;
import dev.tartan.array.internal.stencil.Taps.Tap;
import java.util.List;

/** One thread's pass over a range of elements, row by row. Complex numbers are pairs of reals. */
final class Sweep {
  private final List<Tap> taps;
  private final Strided in;
  private final long source;
  private final long target;
  private final int last;
  private final long rowLength;
  private final int elementBytes;
  private final boolean single;
  private final long[] index;

  // The taps whose rows exist, as seen from the present row.
  private final long[] distances;
  private final long[] shifts;
  private final double[] weights;
  private int count;

  Sweep(List<Tap> taps, Strided in, Strided out) {
    this.taps = taps;
    this.in = in;
    source = in.address();
    target = out.address();
    last = in.ndim() - 1;
    rowLength = in.extent(last);
    elementBytes = in.dtype().byteSize();
    single = in.dtype().realType() == DType.FLOAT32;
    index = new long[last];
    distances = new long[taps.size()];
    shifts = new long[taps.size()];
    weights = new double[taps.size()];
  }

  void run(long from, long to) {
    long reach = taps.stream().mapToLong(tap -> Math.abs(tap.offset[last])).max().orElse(0);
    for (long at = from; at < to; ) {
      long row = at / rowLength;
      long rowStart = row * rowLength;
      long stop = Math.min(to, rowStart + rowLength);
      chooseTaps(row);
      long innerStart = Math.clamp(rowStart + reach, at, stop);
      long innerStop = Math.clamp(rowStart + rowLength - reach, innerStart, stop);
      boolean vectorised =
          sumInVectors(innerStart * elementBytes, (innerStop - innerStart) * elementBytes);
      sumOneByOne(rowStart, at, innerStart);
      sumOneByOne(rowStart, vectorised ? innerStop : innerStart, stop);
      at = stop;
    }
  }

  private void chooseTaps(long row) {
    long rest = row;
    for (int axis = last - 1; axis >= 0; rest /= in.extent(axis--)) {
      index[axis] = rest % in.extent(axis);
    }
    count = 0;
    for (Tap tap : taps) {
      long rows = 0;
      boolean inside = true;
      for (int axis = 0; axis < last; axis++) {
        long neighbour = index[axis] + tap.offset[axis];
        inside &= neighbour >= 0 && neighbour < in.extent(axis);
        rows = rows * in.extent(axis) + tap.offset[axis];
      }
      if (inside) {
        distances[count] = (rows * rowLength + tap.offset[last]) * elementBytes;
        shifts[count] = tap.offset[last];
        weights[count++] = tap.weight;
      }
    }
  }

  private boolean sumInVectors(long start, long bytes) {
    if (!Simd.AVAILABLE || bytes < Simd.VECTOR_BYTES) {
      return false;
    }
    if (single) {
      WeightedSums.floats(target + start, source + start, bytes, distances, weights, count);
    } else {
      WeightedSums.doubles(target + start, source + start, bytes, distances, weights, count);
    }
    return true;
  }

  private void sumOneByOne(long rowStart, long from, long to) {
    int partBytes = single ? Float.BYTES : Double.BYTES;
    for (long element = from; element < to; element++) {
      for (long at = element * elementBytes; at < (element + 1) * elementBytes; at += partBytes) {
        double sum = 0;
        for (int tap = 0; tap < count; tap++) {
          long column = element - rowStart + shifts[tap];
          if (column >= 0 && column < rowLength) {
            long address = source + at + distances[tap];
            sum += weights[tap] * (single ? Raw.getFloat(address) : Raw.getDouble(address));
          }
        }
        if (single) {
          Raw.setFloat(target + at, (float) sum);
        } else {
          Raw.setDouble(target + at, sum);
        }
      }
    }
  }
}
