package dev.tartan.array.internal.copy;

import dev.tartan.array.internal.Raw;
import dev.tartan.array.internal.Strided;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.List;

/** Copies between views of any strides: threaded, blocked for the caches, and SIMD. */
public final class Copy {
  private static final long SMALL_BYTES = 1 << 18;

  private Copy() {}

  /** Copies between two views of one type and shape that do not overlap. */
  public static void copy(Strided source, Strided target) {
    if (source.dtype() != target.dtype() || !source.layout().hasShapeOf(target.layout())) {
      throw new IllegalArgumentException("cannot copy " + source + " into " + target);
    }
    if (source.size() == 0) {
      return;
    }
    try {
      if (source.isContiguous() && target.isContiguous() && source.byteSize() <= SMALL_BYTES) {
        Raw.copy(source.address(), target.address(), source.byteSize());
        return;
      }
      int bytes = source.dtype().byteSize();
      List<Axis> axes = new ArrayList<>(source.ndim());
      for (int i = source.ndim() - 1; i >= 0; i--) {
        axes.add(new Axis(source.extent(i), source.stride(i) * bytes, 0, target.stride(i) * bytes));
      }
      CopyPlan.of(bytes, axes).run(source.address(), target.address());
    } finally {
      Reference.reachabilityFence(source);
      Reference.reachabilityFence(target);
    }
  }
}
