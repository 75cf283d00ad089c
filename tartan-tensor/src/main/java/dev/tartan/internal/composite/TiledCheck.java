package dev.tartan.internal.composite;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.MemoryScope;
import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.internal.op.ElementMap;
import dev.tartan.internal.op.Expr;
import dev.tartan.internal.op.Fold;
import dev.tartan.internal.op.Value;
import dev.tartan.layout.internal.Distributions;

/** Checks that storing a tensor in tiles lost nothing. Collective. */
final class TiledCheck {
  /** A large dense tensor is compared in so many parts, to keep the temporaries small. */
  private static final int PARTS = 16;

  private static final double LARGE = 1 << 20;

  private TiledCheck() {}

  /** Returns the greatest departure. The tolerance is a share of the largest finite entry. */
  static double requireClose(Value kept, Value x, double tolerance) {
    double elements = Distributions.elements(x.distribution());
    if (elements == 0) {
      return 0;
    }
    long rows = x.extent(0);
    long step = x.isTiled() || elements < LARGE ? rows : Math.ceilDiv(rows, PARTS);
    double allowed = tolerance == 0 ? 0 : tolerance * largestFinite(kept);
    double worst = 0;
    for (long start = 0; start < rows; start += step) {
      try (MemoryScope _ = MemoryScope.open()) {
        long count = Math.min(step, rows - start);
        Value given = x.isTiled() ? x : x.slice(0, start, count);
        worst =
            Math.max(
                worst,
                departure(x.isTiled() ? kept : kept.slice(0, start, count), given, allowed, start));
      }
    }
    return worst;
  }

  private static double departure(Value kept, Value given, double allowed, long firstRow) {
    if (kept.dtype().realType().isFloating()) {
      double plain = largest(kept.sub(given).map(Op.ABS));
      if (plain <= allowed) {
        return plain;
      }
    }
    Value distances = new ElementMap(distance(kept.dtype())).on(kept, given);
    double worst = largest(distances);
    if (worst > allowed) {
      String entry =
          distances.isTiled()
              ? "an entry"
              : "the entry at " + firstIndex(distances.map(Op.EQUAL, worst), firstRow);
      throw new IllegalArgumentException(
          ("the tensor lacks the declared structure: %s is off by %s from its image, or from the zero that it must be;"
                  + " give a larger tolerance, or call project to impose the structure")
              .formatted(entry, (float) worst));
    }
    return worst;
  }

  /** The distance of two entries, which is zero between equal infinities and between NaNs. */
  private static Expr distance(DType dtype) {
    Expr a = new Expr.Input(0, dtype);
    Expr b = new Expr.Input(1, dtype);
    DType wide = dtype.promote(DType.FLOAT64);
    Expr plain = Expr.call(Op.ABS, Expr.call(Op.SUBTRACT, a.as(wide), b.as(wide)));
    // Unequal integers may round to the same double.
    Expr apart = Expr.call(Op.MAXIMUM, plain, dtype.isInteger() ? 1 : 0);
    Expr ordered = Expr.call(Op.WHERE, Expr.call(Op.ISNAN, apart), Double.POSITIVE_INFINITY, apart);
    return Expr.call(Op.WHERE, Expr.call(Op.MATCHES, a, b), 0, ordered);
  }

  private static double largest(Value x) {
    return Aggregates.max(x, false).toDouble();
  }

  private static double largestFinite(Value x) {
    try (MemoryScope _ = MemoryScope.open()) {
      Value magnitudes = x.astype(x.dtype().promote(DType.FLOAT32)).map(Op.ABS);
      double largest = largest(magnitudes);
      return Double.isFinite(largest)
          ? largest
          : largest(magnitudes.map(Op.ISFINITE).map(Op.WHERE, magnitudes, 0));
    }
  }

  private static String firstIndex(Value truths, long firstRow) {
    Expr truth = new Expr.Input(0, DType.BOOL);
    long flat =
        (long)
            Fold.over(Fold.Kind.FIRST, "from", truth, truths.ndim(), false).on(truths).toDouble();
    long[] index = truths.shape();
    for (int axis = index.length - 1; axis >= 0; axis--) {
      index[axis] = flat % truths.extent(axis);
      flat /= truths.extent(axis);
    }
    index[0] += firstRow;
    return Axes.format(index);
  }
}
