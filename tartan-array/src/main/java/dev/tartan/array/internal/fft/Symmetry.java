package dev.tartan.array.internal.fft;

import dev.tartan.array.internal.Parallel;
import dev.tartan.array.internal.Slice;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.copy.Axis;
import dev.tartan.array.internal.copy.Nests;
import dev.tartan.array.internal.copy.Odometer;
import java.lang.ref.Reference;
import java.util.List;

/** Completes the spectrum of a real array, in which element -k is the conjugate of element k. */
final class Symmetry {
  private Symmetry() {}

  /** Fills the second half of the last of the transformed axes from the first half. */
  static void complete(Strided spectrum, int[] axes) {
    int last = axes[axes.length - 1];
    long n = spectrum.extent(last);
    Strided known = spectrum.slice(last, new Slice(1, 1, (n - 1) / 2));
    reflect(known, spectrum.slice(last, new Slice(n - 1, -1, (n - 1) / 2)), axes, 0);
  }

  /** Along each other axis, frequency zero is its own mirror image and the rest are reversed. */
  private static void reflect(Strided source, Strided target, int[] axes, int next) {
    if (source.size() == 0) {
      return;
    }
    int axis = axes[next];
    if (next == axes.length - 1) {
      conjugate(source, target, axis);
      return;
    }
    long rest = source.extent(axis) - 1;
    reflect(source.slice(axis, 0, 1), target.slice(axis, 0, 1), axes, next + 1);
    reflect(
        source.slice(axis, new Slice(1, 1, rest)),
        target.slice(axis, new Slice(rest, -1, rest)),
        axes,
        next + 1);
  }

  private static void conjugate(Strided source, Strided target, int axis) {
    List<Axis> lines = AxisFft.lines(source, target, axis);
    long length = source.extent(axis);
    Line first = Line.of(source, axis);
    Line mirror = Line.of(target, axis);
    try {
      Parallel.ranges(
          Nests.count(lines) * length,
          4 * AxisFft.GRAIN,
          (from, to) -> {
            Odometer line = new Odometer(lines, from / length);
            for (long start = from - from % length; start < to; start += length, line.advance()) {
              conjugate(
                  first.moved(line.a()),
                  mirror.moved(line.c()),
                  (int) Math.max(0, from - start),
                  (int) Math.min(length, to - start));
            }
          });
    } finally {
      Reference.reachabilityFence(target);
    }
  }

  private static void conjugate(Line source, Line target, int from, int to) {
    for (int k = from; k < to; k++) {
      target.set(k, source.re(k), 0 - source.im(k));
    }
  }
}
