package dev.tartan.array.internal.index;

import dev.tartan.array.internal.Parallel;
import dev.tartan.array.internal.Raw;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.copy.Axis;
import dev.tartan.array.internal.copy.Odometer;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.List;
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
    Axis row = loop(result.ndim() - 1);
    List<Axis> nest = new ArrayList<>();
    for (int outer = result.ndim() - 2; outer >= 0; outer--) {
      nest.add(loop(outer));
    }
    try {
      Parallel.ranges(
          result.size() / row.extent(),
          Math.ceilDiv(GRAIN_ELEMENTS, row.extent()),
          (from, to) -> {
            Odometer at = new Odometer(nest, from);
            for (long done = from; done < to; done++, at.advance()) {
              take(
                  row,
                  source.address() + at.a(),
                  indices.address() + at.b(),
                  result.address() + at.c());
            }
          });
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  /**
   * Steps through the source, the indices and the result. On the taken axis an index moves the
   * source.
   */
  private Axis loop(int along) {
    return new Axis(
        result.extent(along),
        along == axis ? 0 : step(source, along),
        step(indices, along),
        step(result, along));
  }

  private void take(Axis row, long in, long list, long out) {
    int size = result.dtype().byteSize();
    long extent = source.extent(axis);
    long indexStep = step(source, axis);
    if (row.b() == 0 && row.a() == size) {
      long index = Objects.checkIndex(Raw.getLong(list), extent);
      Take.move(in + index * indexStep, out, row.extent() * size);
      return;
    }
    for (long i = 0; i < row.extent(); i++) {
      long index = Objects.checkIndex(Raw.getLong(list + i * row.b()), extent);
      Take.move(in + i * row.a() + index * indexStep, out + i * size, size);
    }
  }

  private static long step(Strided array, int axis) {
    return array.stride(axis) * array.dtype().byteSize();
  }
}
