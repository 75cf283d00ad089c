package dev.tartan.internal.composite;

import static dev.tartan.array.DType.BOOL;
import static dev.tartan.array.DType.FLOAT64;
import static dev.tartan.array.DType.INT64;

import dev.tartan.array.internal.IntegerLimits;
import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.internal.op.Expr;
import dev.tartan.internal.op.Fold;
import dev.tartan.internal.op.Interpreters;
import dev.tartan.internal.op.Lists;
import dev.tartan.internal.op.Value;
import dev.tartan.internal.op.Worlds;
import dev.tartan.layout.internal.Distributions;
import java.util.List;

/**
 * NumPy's reductions, for every storage. Each takes the axes to reduce, or all if there are none.
 * Elements that cannot be NaN skip the NaN forms.
 */
public final class Aggregates {
  private Aggregates() {}

  public static Value sum(Value x, boolean keepDims, int... axes) {
    return fold(Fold.Kind.SUM, "sum", Fold.widened(x), x, keepDims, axes);
  }

  public static Value nansum(Value x, boolean keepDims, int... axes) {
    return fold(Fold.Kind.SUM, "nansum", replacingNan(x, 0), x, keepDims, axes);
  }

  public static Value prod(Value x, boolean keepDims, int... axes) {
    return fold(Fold.Kind.PRODUCT, "prod", Fold.widened(x), x, keepDims, axes);
  }

  public static Value nanprod(Value x, boolean keepDims, int... axes) {
    return fold(Fold.Kind.PRODUCT, "nanprod", replacingNan(x, 1), x, keepDims, axes);
  }

  public static Value min(Value x, boolean keepDims, int... axes) {
    return extreme(Fold.Kind.MIN, "min", x, keepDims, axes);
  }

  public static Value max(Value x, boolean keepDims, int... axes) {
    return extreme(Fold.Kind.MAX, "max", x, keepDims, axes);
  }

  public static Value nanmin(Value x, boolean keepDims, int... axes) {
    return extreme(Fold.Kind.NANMIN, "nanmin", x, keepDims, axes);
  }

  public static Value nanmax(Value x, boolean keepDims, int... axes) {
    return extreme(Fold.Kind.NANMAX, "nanmax", x, keepDims, axes);
  }

  public static Value argmin(Value x, boolean keepDims, int... axes) {
    return position(Fold.Kind.MIN, "argmin", x, keepDims, axes);
  }

  public static Value argmax(Value x, boolean keepDims, int... axes) {
    return position(Fold.Kind.MAX, "argmax", x, keepDims, axes);
  }

  public static Value nanargmin(Value x, boolean keepDims, int... axes) {
    return position(Fold.Kind.NANMIN, "nanargmin", x, keepDims, axes);
  }

  public static Value nanargmax(Value x, boolean keepDims, int... axes) {
    return position(Fold.Kind.NANMAX, "nanargmax", x, keepDims, axes);
  }

  public static Value any(Value x, boolean keepDims, int... axes) {
    return fold(Fold.Kind.ANY, "any", element(x).as(BOOL), x, keepDims, axes);
  }

  public static Value all(Value x, boolean keepDims, int... axes) {
    return fold(Fold.Kind.ALL, "all", element(x).as(BOOL), x, keepDims, axes);
  }

  public static Value countNonzero(Value x, boolean keepDims, int... axes) {
    return fold(Fold.Kind.COUNT, "countNonzero", element(x).as(BOOL).as(INT64), x, keepDims, axes);
  }

  public static Value norm(Value x, boolean keepDims, int... axes) {
    return fold(
        Fold.Kind.ROOT_MEAN_SQUARE,
        "norm",
        Expr.call(Op.ABS_SQUARED, element(x)),
        x,
        keepDims,
        axes);
  }

  public static Value mean(Value x, boolean keepDims, int... axes) {
    Fold fold =
        Fold.over(
            Fold.Kind.MEAN,
            "mean",
            element(x).as(isExact(x) ? FLOAT64 : x.dtype()),
            x.ndim(),
            keepDims,
            axes);
    return fold.dividedBy(Expr.real(length(x, fold))).on(x);
  }

  public static Value nanmean(Value x, boolean keepDims, int... axes) {
    return isExact(x)
        ? mean(x, keepDims, axes)
        : Interpreters.steps(x, () -> nanmean(x, numbers(x, axes), keepDims, axes));
  }

  private static Value nanmean(Value x, Value counts, boolean keepDims, int[] axes) {
    return Fold.over(Fold.Kind.MEAN, "nanmean", replacingNan(x, 0), x.ndim(), keepDims, axes)
        .dividedBy(new Expr.Input(1, FLOAT64))
        .on(x, counts);
  }

  /** Returns the variance, or with {@code root} the standard deviation. */
  public static Value spread(boolean root, Value x, double ddof, boolean keepDims, int... axes) {
    return Interpreters.steps(
        x,
        () -> {
          Value mean = mean(x, true, axes);
          Fold fold = distances(root, Op.SQUARED_DISTANCE, x, mean, keepDims, axes);
          return fold.dividedBy(Expr.real(Math.max(0, length(x, fold) - ddof))).on(x, mean);
        });
  }

  /** As {@link #spread}, of the elements that are not NaN. */
  public static Value nanSpread(boolean root, Value x, double ddof, boolean keepDims, int... axes) {
    if (isExact(x)) {
      return spread(root, x, ddof, keepDims, axes);
    }
    return Interpreters.steps(
        x,
        () -> {
          Value counts = numbers(x, axes);
          Value mean = nanmean(x, counts, true, axes);
          Expr freedom = Expr.call(Op.SUBTRACT, new Expr.Input(2, FLOAT64), ddof);
          return distances(root, Op.NAN_SQUARED_DISTANCE, x, mean, keepDims, axes)
              .dividedBy(
                  Expr.call(Op.WHERE, Expr.call(Op.GREATER, freedom, 0), freedom, Double.NaN))
              .on(x, mean, counts);
        });
  }

  /** Sums x * y, or conj(x) * y, over axes of their broadcast shape, in their common type. */
  public static Value dot(Value x, Value y, boolean conjugate, boolean keepDims, int... axes) {
    boolean conjugates = conjugate && x.dtype().isComplex();
    List<Value> both = Worlds.common(List.of(x, y));
    if (x.isSparse() || y.isSparse()) {
      return Interpreters.steps(
          both.getFirst(),
          () -> {
            Value products =
                (conjugates ? both.getFirst().map(Op.CONJ) : both.getFirst()).mul(both.getLast());
            return sum(products, keepDims, axes).astype(products.dtype());
          });
    }
    Expr product =
        Expr.call(
            conjugates ? Op.CONJ_MULTIPLY : Op.MULTIPLY, element(x), new Expr.Input(1, y.dtype()));
    return Fold.over(Fold.Kind.SUM, "dot", product, Math.max(x.ndim(), y.ndim()), keepDims, axes)
        .on(both.getFirst(), both.getLast());
  }

  private static Value fold(
      Fold.Kind kind, String name, Expr term, Value x, boolean keepDims, int[] axes) {
    return Fold.over(kind, name, term, x.ndim(), keepDims, axes).on(x);
  }

  private static Value extreme(Fold.Kind kind, String name, Value x, boolean keepDims, int[] axes) {
    Fold.Kind plain =
        kind == Fold.Kind.NANMIN ? Fold.Kind.MIN : kind == Fold.Kind.NANMAX ? Fold.Kind.MAX : kind;
    Fold fold = Fold.over(isExact(x) ? plain : kind, name, element(x), x.ndim(), keepDims, axes);
    if (length(x, fold) == 0) {
      throw new IllegalArgumentException(
          name + " needs at least one element, but axes " + fold.axes() + " hold none");
    }
    return fold.on(x);
  }

  private static Value position(
      Fold.Kind kind, String name, Value x, boolean keepDims, int[] axes) {
    boolean skipsNan = !isExact(x) && (kind == Fold.Kind.NANMIN || kind == Fold.Kind.NANMAX);
    Expr found =
        Expr.call(skipsNan ? Op.EQUAL : Op.MATCHES, element(x), new Expr.Input(1, x.dtype()));
    Fold first =
        Fold.over(
            skipsNan ? Fold.Kind.FIRST_NUMBER : Fold.Kind.FIRST,
            name,
            found,
            x.ndim(),
            keepDims,
            axes);
    return Interpreters.steps(
        x,
        () -> {
          // Sparse lanes are searched whole, and it is cheaper to move them before both folds.
          boolean moves = x.isSparse() && first.axes().size() < x.ndim();
          Value lanes =
              moves
                  ? x.redistribute(
                      Distributions.makeWhole(x.distribution(), Lists.ints(first.axes())))
                  : x;
          return first.on(lanes, extreme(kind, name, lanes, true, axes));
        });
  }

  private static Fold distances(
      boolean root, Op distance, Value x, Value mean, boolean keepDims, int[] axes) {
    Expr squares = Expr.call(distance, element(x), new Expr.Input(1, mean.dtype()));
    return Fold.over(
        root ? Fold.Kind.ROOT_MEAN_SQUARE : Fold.Kind.MEAN_SQUARE,
        root ? "std" : "var",
        squares,
        x.ndim(),
        keepDims,
        axes);
  }

  /** Counts the elements that are not NaN; doubles do that exactly. */
  private static Value numbers(Value x, int[] axes) {
    return fold(
        Fold.Kind.SUM, "count", Expr.call(Op.PRESENCE, element(x)).as(FLOAT64), x, true, axes);
  }

  private static Expr replacingNan(Value x, int replacement) {
    return isExact(x) ? Fold.widened(x) : Expr.call(Op.REPLACE_NAN, element(x), replacement);
  }

  private static Expr element(Value x) {
    return new Expr.Input(0, x.dtype());
  }

  private static boolean isExact(Value x) {
    return IntegerLimits.isIntegral(x.dtype());
  }

  private static double length(Value x, Fold fold) {
    double length = 1;
    for (int axis : fold.axes()) {
      length *= (double) x.extent(axis);
    }
    return length;
  }
}
