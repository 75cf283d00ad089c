package dev.tartan.array.internal;

import java.util.Arrays;

/** The indices {@code start, start + step, ...} of one axis, {@code count} of them. */
public record Slice(long start, long step, long count) {

  /** Resolves Python's {@code start:stop:step} on an axis: negative from the end, then clamped. */
  public static Slice resolve(long start, long stop, long step, long extent) {
    if (step == 0) {
      throw new IllegalArgumentException("a slice's step cannot be 0");
    }
    long low = step > 0 ? 0 : -1;
    long first = Math.clamp(start < 0 ? start + extent : start, low, low + extent);
    long end = Math.clamp(stop < 0 ? stop + extent : stop, low, low + extent);
    long count = Math.max(0, Math.ceilDiv(end - first, step));
    return new Slice(count == 0 ? 0 : first, count <= 1 ? 1 : step, count);
  }

  /** Returns the slices that take everything. */
  public static Slice[] all(long[] shape) {
    Slice[] slices = new Slice[shape.length];
    Arrays.setAll(slices, axis -> new Slice(0, 1, shape[axis]));
    return slices;
  }

  /** Returns the slices that take everything along all axes but one. */
  public static Slice[] allBut(long[] shape, int axis, Slice slice) {
    Slice[] slices = all(shape);
    slices[axis] = slice;
    return slices;
  }
}
