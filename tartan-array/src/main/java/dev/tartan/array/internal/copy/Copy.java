package dev.tartan.array.internal.copy;

import dev.tartan.array.internal.Raw;
import dev.tartan.array.internal.Strided;
import java.lang.ref.Reference;

/** Copies between views of any strides. */
public final class Copy {
  private Copy() {}

  /** Copies between two views of one type and shape that do not overlap. */
  public static void copy(Strided source, Strided target) {
    int bytes = source.dtype().byteSize();
    long from = source.buffer().address();
    long to = target.buffer().address();
    try {
      for (long i = 0; i < source.size(); i++) {
        Raw.copy(
            from + source.layout().positionOfFlat(i) * bytes,
            to + target.layout().positionOfFlat(i) * bytes,
            bytes);
      }
    } finally {
      Reference.reachabilityFence(source);
      Reference.reachabilityFence(target);
    }
  }
}
