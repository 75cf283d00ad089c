package dev.tartan.array.internal.reduce;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Raw;
import dev.tartan.array.internal.Strided;
import java.lang.ref.Reference;

/** Looks over the results of a reduction for those that may have left their type's range. */
public final class Magnitudes {
  private Magnitudes() {}

  /**
   * Returns whether an element of a contiguous array is NaN, or has a magnitude outside the bounds.
   * That of a complex number is its larger part's.
   */
  public static boolean anyOutside(Strided array, double least, double greatest) {
    int step = array.dtype().byteSize();
    int lastPart = array.dtype().isComplex() ? step / 2 : 0;
    boolean single = array.dtype().realType() == DType.FLOAT32;
    boolean inside = true;
    try {
      long start = array.address();
      for (long at = start, end = start + array.byteSize(); at < end; at += step) {
        double size = magnitude(at, single);
        size = lastPart == 0 ? size : Math.max(size, magnitude(at + lastPart, single));
        inside &= size >= least && size <= greatest;
      }
    } finally {
      Reference.reachabilityFence(array);
    }
    return !inside;
  }

  private static double magnitude(long address, boolean single) {
    return Math.abs(single ? Raw.getFloat(address) : Raw.getDouble(address));
  }
}
