package dev.tartan.array.internal.fft;

import static dev.tartan.array.internal.fft.Lanes.COUNT;
import static dev.tartan.array.internal.fft.Lanes.SLOT;

import java.util.Arrays;

/**
 * Does any {@link Kind} of transform to eight lines at once, by a forward complex one. An inverse
 * conjugates before and after. A real signal of even length is read as half as many complex pairs.
 * Two real lines never share a complex one, where the larger would swamp the smaller.
 */
final class Batch {
  /** What the real transforms of an even length add to the plan for its half. */
  @SuppressWarnings("ArrayRecordComponent") // Tables, which nothing compares.
  private record Pairs(double[] factors, int[] inOrder, int[] results) {
    static Pairs create(int length) {
      int half = length / 2;
      double[] factors = new double[2 * (half / 2 + 1)];
      for (int k = 0; k <= half / 2; k++) {
        Roots.compute(k, length, factors, 2 * k);
      }
      int[] results = Arrays.copyOf(LanePlan.of(half).slots(), half + 1);
      results[half] = half * SLOT;
      return new Pairs(factors, Lanes.inOrder(half), results);
    }
  }

  private final Kind kind;
  private final int length;
  private final LanePlan plan;
  private final Pairs pairs;

  Batch(Kind kind, int length) {
    this.kind = kind;
    this.length = length;
    plan = LanePlan.of((int) kind.complexLength(length));
    pairs = Plans.kept(Pairs.class, kind.isPaired(length) ? length : 2, Pairs::create);
  }

  /** Returns an array for {@link #run}. */
  double[] workspace() {
    return Lanes.workspace(plan.workspace());
  }

  /** All lines are read before any is written, so the two may be the same. */
  void run(Line source, long[] sources, Line target, long[] targets, double[] data) {
    if (!kind.isPaired(length)) {
      int read = (int) kind.sourceExtent(length);
      LineLoops.load(source, sources, read, kind.sign(), data);
      if (kind == Kind.TO_REAL) {
        mirror(data);
      }
      plan.run(data);
      if (kind == Kind.FROM_REAL) {
        Arrays.fill(data, COUNT, SLOT, 0);
      }
      int written = (int) kind.resultExtent(length);
      LineLoops.store(
          data, plan.slots(), written, kind.scale(length), kind.sign(), target, targets);
    } else if (kind == Kind.FROM_REAL) {
      fromPairs(source, sources, target, targets, data);
    } else {
      toPairs(source, sources, target, targets, data);
    }
  }

  /** Completes the spectrum of a real signal of odd length. */
  private void mirror(double[] data) {
    Arrays.fill(data, COUNT, SLOT, 0);
    for (int from = SLOT, to = (length - 1) * SLOT; from < to; from += SLOT, to -= SLOT) {
      for (int lane = 0; lane < COUNT; lane++) {
        data[to + lane] = data[from + lane];
        data[to + COUNT + lane] = -data[from + COUNT + lane];
      }
    }
  }

  private void fromPairs(Line source, long[] sources, Line target, long[] targets, double[] data) {
    int half = length / 2;
    LineLoops.load(source.pairs(), sources, half, 1, data);
    plan.run(data);
    Kernel.UNTANGLE.loops(half).untangle(data, pairs.results, half, pairs.factors);
    for (int lane = 0, last = half * SLOT; lane < COUNT; lane++) {
      data[last + lane] = data[lane] - data[COUNT + lane];
      data[lane] += data[COUNT + lane];
      data[COUNT + lane] = data[last + COUNT + lane] = 0;
    }
    LineLoops.store(data, pairs.results, half + 1, 1, 1, target, targets);
  }

  private void toPairs(Line source, long[] sources, Line target, long[] targets, double[] data) {
    int half = length / 2;
    LineLoops.load(source, sources, half + 1, -1, data);
    for (int lane = 0, last = half * SLOT; lane < COUNT; lane++) {
      data[COUNT + lane] = data[last + lane] / 2 - data[lane] / 2;
      data[lane] = data[last + lane] / 2 + data[lane] / 2;
    }
    Kernel.UNTANGLE.loops(half).untangle(data, pairs.inOrder, half, pairs.factors);
    plan.run(data);
    LineLoops.store(data, plan.slots(), half, 1.0 / half, -1, target.pairs(), targets);
  }
}
