package dev.tartan.internal.trace.gradient;

import dev.tartan.array.internal.Slice;
import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.internal.composite.Rearrangements;
import dev.tartan.internal.op.Scan;
import dev.tartan.internal.op.Update;
import dev.tartan.internal.op.Value;
import java.util.List;

/** The slopes of running sums and products. */
final class ScanSlopes {
  private ScanSlopes() {}

  static Value of(Scan scan, Step step) {
    Value x = step.operand(0);
    int axis = scan.axis();
    Value g = scan.includeInitial() ? step.slope().slice(axis, 1, x.extent(axis)) : step.slope();
    if (scan.op() == Op.ADD) {
      return flipped(new Scan(Op.ADD, axis, false).on(flipped(g, axis)), axis);
    }
    Value factors = Slopes.conjugate(x);
    return productsBefore(factors, axis).mul(weightedTails(g, factors, axis));
  }

  static Value flipped(Value x, int axis) {
    return Rearrangements.flip(x, new int[] {axis});
  }

  static Value productsBefore(Value x, int axis) {
    return new Scan(Op.MULTIPLY, axis, true).on(x).slice(axis, 0, x.extent(axis));
  }

  /**
   * Solves {@code s[i] = g[i] + x[i + 1] s[i + 1]} by doubling the reach of each partial sum. The
   * usual formula divides by x, which fails at a zero.
   */
  private static Value weightedTails(Value g, Value x, int axis) {
    long extent = x.extent(axis);
    Value sums = g;
    Value weights = extent > 1 ? x.slice(axis, 1, extent - 1) : x;
    for (long reach = 1; reach < extent; reach *= 2) {
      long count = extent - reach;
      Value head = sums.slice(axis, 0, count).add(weights.mul(sums.slice(axis, reach, count)));
      sums = new Update(List.of(Slice.all(head.shape()))).on(sums, head);
      if (count > reach) {
        long next = count - reach;
        weights = weights.slice(axis, 0, next).mul(weights.slice(axis, reach, next));
      }
    }
    return sums;
  }
}
