package dev.tartan.array.internal;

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
}
