package dev.tartan.array.internal.index;

import dev.tartan.array.internal.Parallel;
import dev.tartan.array.internal.Raw;
import dev.tartan.array.internal.Strided;
import java.lang.ref.Reference;
import java.util.Objects;

/** Takes elements from a view where they lie, one row of the result's last axis at a time. */
final class StridedTake {
  private static final long GRAIN_ELEMENTS = 1 << 14;

  private final Strided source;
  private final int axis;
  private final Strided indices;
  private final Strided result;

  /** The INT64 indices have the shape of the result, which is contiguous and not empty. */
  StridedTake(Strided source, int axis, Strided indices, Strided result) {
    this.source = source;
    this.axis = axis;
    this.indices = indices;
    this.result = result;
  }

  void run() {
    long length = result.extent(result.ndim() - 1);
    try {
      Parallel.ranges(result.size() / length, Math.ceilDiv(GRAIN_ELEMENTS, length), this::rows);
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  private void rows(long from, long to) {
    int last = result.ndim() - 1;
    long rowBytes = result.extent(last) * result.dtype().byteSize();
    for (long row = from; row < to; row++) {
      long in = source.address();
      long list = indices.address();
      long rest = row;
      for (int outer = last - 1; outer >= 0; outer--) {
        long position = rest % result.extent(outer);
        rest /= result.extent(outer);
        in += outer == axis ? 0 : position * step(source, outer);
        list += position * step(indices, outer);
      }
      row(in, list, result.address() + row * rowBytes);
    }
  }

  private void row(long in, long list, long out) {
    int last = result.ndim() - 1;
    int size = result.dtype().byteSize();
    long length = result.extent(last);
    long extent = source.extent(axis);
    long indexStep = step(source, axis);
    long inStep = last == axis ? 0 : step(source, last);
    long listStep = step(indices, last);
    if (listStep == 0 && inStep == size) {
      Take.move(in + Objects.checkIndex(Raw.getLong(list), extent) * indexStep, out, length * size);
      return;
    }
    for (long i = 0; i < length; i++) {
      long index = Objects.checkIndex(Raw.getLong(list + i * listStep), extent);
      Take.move(in + i * inStep + index * indexStep, out + i * size, size);
    }
  }

  private static long step(Strided array, int axis) {
    return array.stride(axis) * array.dtype().byteSize();
  }
}
