package dev.tartan.array.internal.stencil;

import dev.tartan.array.NdArray;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.Parallel;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.array.internal.elementwise.Ufunc;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The weights of a stencil that are not zero, each with its offset from the centre. */
public final class Taps {
  private static final long ELEMENTS_PER_TASK = 1 << 15;

  static final class Tap {
    final long[] offset;
    final double weight;

    Tap(long[] offset, double weight) {
      this.offset = offset;
      this.weight = weight;
    }
  }

  private final List<Tap> taps;
  private final long[] reach;

  private Taps(List<Tap> taps, long[] reach) {
    this.taps = taps;
    this.reach = reach;
  }

  public static Taps of(NdArray weights) {
    long[] shape = weights.shape();
    if (Arrays.stream(shape).anyMatch(extent -> extent % 2 == 0)) {
      throw new IllegalArgumentException(
          "a stencil needs odd extents, so that it has a middle, not shape " + Axes.format(shape));
    }
    long[] reach = Arrays.stream(shape).map(extent -> extent / 2).toArray();
    double[] values = weights.toDoubleArray();
    List<Tap> taps = new ArrayList<>();
    for (int flat = 0; flat < values.length; flat++) {
      long[] offset = new long[shape.length];
      long rest = flat;
      for (int axis = shape.length - 1; axis >= 0; rest /= shape[axis--]) {
        offset[axis] = rest % shape[axis] - reach[axis];
      }
      if (values[flat] != 0) {
        taps.add(new Tap(offset, values[flat]));
      }
    }
    return new Taps(List.copyOf(taps), reach);
  }

  /** Returns the stencil with every offset negated, which is this one's transpose. */
  public Taps mirrored() {
    return new Taps(
        taps.reversed().stream()
            .map(tap -> new Tap(Arrays.stream(tap.offset).map(at -> -at).toArray(), tap.weight))
            .toList(),
        reach);
  }

  public int ndim() {
    return reach.length;
  }

  /** Returns how far the stencil reaches along each axis. */
  public long[] reach() {
    return reach.clone();
  }

  /** Fills the contiguous {@code out} in one pass, taking all beyond {@code source} as zero. */
  public void correlate(Strided source, Strided out) {
    Strided in = source.contiguous();
    try {
      Parallel.ranges(
          in.size(), ELEMENTS_PER_TASK, (from, to) -> new Sweep(taps, in, out).run(from, to));
    } finally {
      Reference.reachabilityFence(in);
      Reference.reachabilityFence(out);
    }
  }

  /**
   * Adds what a box outside the array gives; {@code origin} is its place in the array's indices.
   */
  public void addFrom(Strided box, long[] origin, Strided out) {
    for (Tap tap : taps) {
      Strided source = box;
      Strided target = out;
      for (int axis = 0; axis < origin.length && target.size() > 0; axis++) {
        long shift = origin[axis] - tap.offset[axis];
        long start = Math.max(0, shift);
        long stop = Math.max(start, Math.min(out.extent(axis), shift + box.extent(axis)));
        target = target.slice(axis, start, stop);
        source = source.slice(axis, start - shift, stop - shift);
      }
      if (target.size() > 0) {
        Ufunc.applyInto(
            target, Op.ADD_SCALED, target, Strided.scalar(out.dtype(), tap.weight), source);
      }
    }
  }
}
