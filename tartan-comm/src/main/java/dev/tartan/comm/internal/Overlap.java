package dev.tartan.comm.internal;

import dev.tartan.array.DType;
import dev.tartan.array.internal.MemoryScope;
import dev.tartan.array.internal.Strided;
import java.lang.foreign.MemorySegment;
import java.util.stream.IntStream;

/** Tells views that share elements from views that only interleave. */
final class Overlap {
  private Overlap() {}

  /** Refuses a target, of the source's type, that shares some elements without being the source. */
  static void requireSameOrApart(Strided source, Strided target) {
    if (source.mayOverlap(target) && !isSameView(source, target) && shareElements(source, target)) {
      throw new IllegalArgumentException(
          "the target overlaps the source without being the same view; reduce in place or into"
              + " other memory");
    }
  }

  private static boolean isSameView(Strided source, Strided target) {
    return source.address() == target.address()
        && source.layout().hasShapeOf(target.layout())
        && IntStream.range(0, source.ndim())
            .allMatch(
                axis -> source.extent(axis) == 1 || source.stride(axis) == target.stride(axis));
  }

  private static boolean shareElements(Strided source, Strided target) {
    if (source.isContiguous() && target.isContiguous()) {
      return true;
    }
    try (MemoryScope _ = MemoryScope.open()) {
      long end = Math.max(source.layout().highest(), target.layout().highest()) + 1;
      Strided marks = Strided.zeros(DType.BOOL, end);
      marks.view(source.layout()).fill(1);
      MemorySegment seen = marks.view(target.layout()).copy().segment();
      return seen.mismatch(Strided.zeros(DType.BOOL, target.size()).segment()) >= 0;
    }
  }
}
