package dev.tartan.array.internal.copy;

import dev.tartan.array.internal.Raw;
import dev.tartan.array.internal.Strided;
import java.lang.ref.Reference;

/** Copies between two arrays at listed places of each axis, as with {@code numpy.ix_}. */
public final class IndexedCopy {
  private final long[][] from;
  private final long[][] to;
  private final int bytes;

  private IndexedCopy(long[][] from, long[][] to, int bytes) {
    this.from = from;
    this.to = to;
    this.bytes = bytes;
  }

  /** The arrays have one type and at least one axis, and the places lie within them. */
  public static void copy(Strided source, long[][] from, Strided target, long[][] to) {
    try {
      new IndexedCopy(offsets(source, from), offsets(target, to), source.dtype().byteSize())
          .along(0, source.address(), target.address());
    } finally {
      Reference.reachabilityFence(source);
      Reference.reachabilityFence(target);
    }
  }

  private static long[][] offsets(Strided array, long[][] places) {
    long[][] offsets = new long[places.length][];
    for (int axis = 0; axis < places.length; axis++) {
      long step = array.stride(axis) * array.dtype().byteSize();
      offsets[axis] = places[axis].clone();
      for (int i = 0; i < offsets[axis].length; i++) {
        offsets[axis][i] *= step;
      }
    }
    return offsets;
  }

  private void along(int axis, long source, long target) {
    long[] reads = from[axis];
    long[] writes = to[axis];
    for (int i = 0; i < reads.length; i++) {
      if (axis < from.length - 1) {
        along(axis + 1, source + reads[i], target + writes[i]);
      } else if (bytes == Long.BYTES) {
        Raw.setLong(target + writes[i], Raw.getLong(source + reads[i]));
      } else {
        Raw.copy(source + reads[i], target + writes[i], bytes);
      }
    }
  }
}
