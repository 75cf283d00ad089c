package dev.tartan.array.internal.elementwise;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Elements;
import dev.tartan.array.internal.Strided;
import java.lang.ref.Reference;

/** Converts elements from one type to another. */
public final class Cast {
  private Cast() {}

  /** Casts between two views of one shape that do not overlap. */
  public static void cast(Strided source, Strided target) {
    DType from = source.dtype();
    DType to = target.dtype();
    if (from.isComplex() && to.isComplex()) {
      cast(source.real(), target.real());
      cast(source.imag(), target.imag());
      return;
    }
    try {
      for (long i = 0; i < source.size(); i++) {
        long in = source.buffer().address() + source.layout().positionOfFlat(i) * from.byteSize();
        long out = target.buffer().address() + target.layout().positionOfFlat(i) * to.byteSize();
        if (from.isInteger()) {
          Elements.setLong(to, out, Elements.getLong(from, in));
        } else {
          Elements.setDouble(to, out, Elements.getDouble(from, in));
        }
      }
    } finally {
      Reference.reachabilityFence(source);
      Reference.reachabilityFence(target);
    }
  }
}
