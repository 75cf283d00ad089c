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

  /** The tolerance is a share of the largest finite entry. */
  static void requireClose(Value kept, Value x, double tolerance) {
    double elements = Distributions.elements(x.distribution());
    if (elements == 0) {
      return;
    }
    long rows = x.extent(0);
    long step = x.isTiled() || elements < LARGE ? rows : Math.ceilDiv(rows, PARTS);
    double largest = 0;
    Departure worst = new Departure(0, "");
    for (long start = 0; start < rows; start += step) {
      try (MemoryScope _ = MemoryScope.open()) {
        long count = Math.min(step, rows - start);
        Value given = x.isTiled() ? x : x.slice(0, start, count);
        Departure departure =
            Departure.of(x.isTiled() ? kept : kept.slice(0, start, count), given, start);
        worst = departure.size > worst.size ? departure : worst;
        largest = tolerance > 0 ? Math.max(largest, largestFinite(given)) : 0;
      }
    }
    if (worst.size > tolerance * largest) {
      throw new IllegalArgumentException(
          ("the tensor lacks the declared structure: %s is off by %.3g from its image, or from the zero that it must be;"
                  + " give a larger tolerance, or call project to impose the structure")
              .formatted(worst.entry, worst.size));
    }
  }

  private record Departure(double size, String entry) {
    static Departure of(Value kept, Value given, long firstRow) {
      Expr a = new Expr.Input(0, kept.dtype());
      Expr b = new Expr.Input(1, kept.dtype());
      DType wide = kept.dtype().promote(DType.FLOAT64);
      Expr distance = Expr.call(Op.ABS, Expr.call(Op.SUBTRACT, a.as(wide), b.as(wide)));
      // Unequal integers may round to the same double, and a NaN is as far off as can be.
      Expr nonZero = Expr.call(Op.MAXIMUM, distance, kept.dtype().isInteger() ? 1 : 0);
      Expr ordered =
          Expr.call(Op.WHERE, Expr.call(Op.ISNAN, nonZero), Double.POSITIVE_INFINITY, nonZero);
      Value sizes =
          new ElementMap(Expr.call(Op.WHERE, Expr.call(Op.MATCHES, a, b), 0, ordered))
              .on(kept, given);
      double size = Aggregates.max(sizes, false).toDouble();
      return new Departure(
          size,
          size == 0 || sizes.isTiled()
              ? "an entry"
              : "the entry at " + firstIndex(sizes.map(Op.EQUAL, size), firstRow));
    }
  }

  private static double largestFinite(Value x) {
    Value magnitudes = x.astype(x.dtype().promote(DType.FLOAT32)).map(Op.ABS);
    return Aggregates.max(magnitudes.map(Op.ISFINITE).map(Op.WHERE, magnitudes, 0), false)
        .toDouble();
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
