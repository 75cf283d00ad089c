package dev.tartan.array.internal.index;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.Parallel;
import dev.tartan.array.internal.Raw;
import dev.tartan.array.internal.Strided;
import java.lang.ref.Reference;
import java.util.Arrays;
import java.util.Objects;

/** Copies the elements at given indices, which count from 0, into a new array. */
public final class Take {
  private static final long GRAIN_BYTES = 1 << 17;

  /** Unless the source is this many times the result, it is faster to copy a view whole first. */
  private static final long SMALL_PART = 8;

  private Take() {}

  /** Returns the slices of {@code array} at 1-d {@code indices} of one axis. */
  public static Strided slices(Strided array, int axis, Strided indices) {
    long[] shape = array.shape();
    shape[axis] = indices.size();
    return take(array, axis, indices, shape, false);
  }

  /** As NumPy's {@code take_along_axis}, for indices whose other extents are the array's. */
  public static Strided alongAxis(Strided array, int axis, Strided indices) {
    long[] shape = array.shape();
    shape[axis] = indices.extent(axis);
    return take(array, axis, indices.broadcastTo(shape), shape, true);
  }

  private static Strided take(
      Strided array, int axis, Strided indices, long[] shape, boolean perElement) {
    Strided result = Strided.empty(array.dtype(), shape);
    if (result.size() == 0) {
      return result;
    }
    if (!array.isContiguous() && result.size() <= array.size() / SMALL_PART) {
      Strided spread =
          perElement ? indices : indices.reshape(Axes.alongOne(shape.length, axis, shape[axis]));
      new StridedTake(array, axis, spread.as(DType.INT64).broadcastTo(shape), result).run();
      return result;
    }
    Strided source = array.contiguous();
    Strided positions = indices.as(DType.INT64).contiguous();
    long inner = Axes.size(Arrays.copyOfRange(shape, axis + 1, shape.length));
    int size = array.dtype().byteSize();
    Loop loop =
        new Loop(
            source.address(),
            positions.address(),
            result.address(),
            array.extent(axis),
            shape[axis],
            inner * size);
    try {
      Parallel.ranges(
          result.size() / inner,
          Math.ceilDiv(GRAIN_BYTES, inner * size),
          perElement ? (from, to) -> loop.elements(from, to, size) : loop::rows);
    } finally {
      Reference.reachabilityFence(source);
      Reference.reachabilityFence(positions);
    }
    return result;
  }

  /** Copies a few bytes without the set-up of a bulk copy. */
  static void move(long from, long to, long bytes) {
    if (bytes == Long.BYTES) {
      Raw.setLong(to, Raw.getLong(from));
    } else if (bytes == Integer.BYTES) {
      Raw.setInt(to, Raw.getInt(from));
    } else if (bytes == 1) {
      Raw.setByte(to, Raw.getByte(from));
    } else {
      Raw.copy(from, to, bytes);
    }
  }

  /**
   * Sees the source as blocks of {@code extent} rows, and the result as blocks of {@code taken}.
   */
  private record Loop(long in, long indices, long out, long extent, long taken, long rowBytes) {
    void rows(long from, long to) {
      for (long row = from; row < to; ) {
        long block = in + row / taken * extent * rowBytes;
        long first = row % taken;
        long end = Math.min(taken, first + to - row);
        if (rowBytes == Long.BYTES) {
          longs(block, first, end, out + (row - first) * Long.BYTES);
          row += end - first;
          continue;
        }
        for (long i = first; i < end; i++, row++) {
          move(block + index(i) * rowBytes, out + row * rowBytes, rowBytes);
        }
      }
    }

    /** The shorter the loop, the more cache misses the processor overlaps. */
    private void longs(long block, long from, long to, long target) {
      long list = indices;
      long limit = extent;
      for (long at = from * Long.BYTES; at < to * Long.BYTES; at += Long.BYTES) {
        long index = Objects.checkIndex(Raw.getLong(list + at), limit);
        Raw.setLong(target + at, Raw.getLong(block + index * Long.BYTES));
      }
    }

    void elements(long from, long to, int size) {
      long element = from * rowBytes / size;
      for (long row = from; row < to; ) {
        long block = in + row / taken * extent * rowBytes;
        for (long end = Math.min(to, (row / taken + 1) * taken); row < end; row++) {
          for (long column = 0; column < rowBytes; column += size, element++) {
            move(block + index(element) * rowBytes + column, out + element * size, size);
          }
        }
      }
    }

    private long index(long at) {
      return Objects.checkIndex(Raw.getLong(indices + at * Long.BYTES), extent);
    }
  }
}
