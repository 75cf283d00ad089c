package dev.tartan.array.internal.reduce;

import dev.tartan.array.DType;
import dev.tartan.array.internal.IntegerLimits;
import dev.tartan.array.internal.MemoryScope;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.elementwise.Expression;
import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.array.internal.elementwise.Ufunc;
import java.util.Arrays;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * NumPy's reductions over chosen axes, each written once for an array alone and for one part of a
 * larger whole. Every result is a new contiguous array.
 */
public final class Reducer {
  private final int[] axes;
  private final boolean keepDims;
  private final Peers peers;

  /**
   * Prepares to reduce together with peers, who make the same calls.
   *
   * @param axes distinct, non-negative and ascending; none reduces nothing
   */
  public Reducer(int[] axes, boolean keepDims, Peers peers) {
    this.axes = axes.clone();
    this.keepDims = keepDims;
    this.peers = peers;
  }

  /** Reduces an array alone. {@code ddof} counts only for variances and standard deviations. */
  public static Strided reduce(
      Reduction reduction, Strided x, int[] axes, boolean keepDims, double ddof) {
    return new Reducer(axes, keepDims, Peers.none(x.shape())).reduce(reduction, x, ddof);
  }

  /** Returns the type in which sums and products of {@code dtype} are taken. */
  public static DType accumulatorType(DType dtype) {
    return IntegerLimits.isIntegral(dtype) ? DType.INT64 : dtype;
  }

  public Strided reduce(Reduction reduction, Strided x, double ddof) {
    if (reduction.picksElement() && count() == 0) {
      throw new IllegalArgumentException(
          reduction.label()
              + " needs at least one element, but axes "
              + Arrays.toString(axes)
              + " hold none");
    }
    boolean exact = IntegerLimits.isIntegral(x.dtype());
    return finished(() -> compute(exact ? reduction.withoutNanSkipping() : reduction, x, ddof));
  }

  /** Sums a kind of product of x and y, in the type to which they promote. */
  public Strided sumOf(Op product, Strided x, Strided y) {
    Expression products = Expression.of(product, x, y);
    return finished(() -> sum(products, products.dtype()));
  }

  private Strided finished(Supplier<Strided> work) {
    try (MemoryScope scope = MemoryScope.open()) {
      Strided result = scope.keep(work.get());
      for (int i = axes.length - 1; i >= 0 && !keepDims; i--) {
        result = result.select(axes[i], 0);
      }
      return result;
    }
  }

  private Strided compute(Reduction reduction, Strided x, double ddof) {
    DType wide = accumulatorType(x.dtype());
    return switch (reduction) {
      case SUM -> sum(Expression.of(x, wide), wide);
      case NANSUM -> sum(replacingNan(x, 0), wide);
      case PROD -> product(Expression.of(x, wide));
      case NANPROD -> product(replacingNan(x, 1));
      case MIN -> fold(Op.MINIMUM, x);
      case MAX -> fold(Op.MAXIMUM, x);
      case NANMIN -> fold(Op.FMIN, x);
      case NANMAX -> fold(Op.FMAX, x);
      case ANY -> fold(Op.LOGICAL_OR, Expression.of(x, DType.BOOL));
      case ALL -> fold(Op.LOGICAL_AND, Expression.of(x, DType.BOOL));
      case COUNT_NONZERO -> sum(Expression.of(x, DType.BOOL), DType.INT64);
      case ARGMIN ->
          FirstMatch.find(Expression.of(Op.MATCHES, x, fold(Op.MINIMUM, x)), axes, peers);
      case ARGMAX ->
          FirstMatch.find(Expression.of(Op.MATCHES, x, fold(Op.MAXIMUM, x)), axes, peers);
      case NANARGMIN -> positionOfNumber(reduction, x, fold(Op.FMIN, x));
      case NANARGMAX -> positionOfNumber(reduction, x, fold(Op.FMAX, x));
      case MEAN -> mean(x);
      case NANMEAN -> nanMean(x, countNumbers(x));
      case VAR -> variance(x, ddof);
      case NANVAR -> nanVariance(x, ddof);
      case STD -> root(variance(x, ddof));
      case NANSTD -> root(nanVariance(x, ddof));
      case NORM -> root(sum(Expression.of(Op.ABS_SQUARED, x), inexact(x.dtype()).realType()));
    };
  }

  private Strided fold(Op op, Strided x) {
    return fold(op, Expression.of(x, x.dtype()));
  }

  private Strided fold(Op op, Expression terms) {
    return peers.combine(op, Folds.fold(op, terms, terms.dtype(), axes));
  }

  private Strided sum(Expression terms, DType dtype) {
    if (IntegerLimits.isIntegral(dtype)) {
      return peers.combine(Op.ADD, Folds.fold(Op.ADD, terms, dtype, axes));
    }
    if (ReproducibleSum.isEnabled()) {
      return ReproducibleSum.sum(terms, dtype, axes, peers);
    }
    Strided sum = Folds.fold(Op.ADD, terms, dtype, axes);
    // NumPy starts from +0, so its sum of negative zeros is positive.
    Ufunc.applyInto(sum, Op.ADD, sum, Strided.scalar(dtype, 0));
    return peers.combine(Op.ADD, sum);
  }

  /** A zero among finite factors gives zero, even if the others overflow before they meet it. */
  private Strided product(Expression factors) {
    Strided product = fold(Op.MULTIPLY, factors);
    if (!product.dtype().isFloating() || !hasNanAnywhere(product)) {
      return product;
    }
    Strided x = Ufunc.evaluate(factors);
    Strided signs = fold(Op.MULTIPLY, Expression.of(Op.SIGN, x));
    Strided finite = fold(Op.LOGICAL_AND, Expression.of(Op.ISFINITE, x));
    Strided zero = Ufunc.apply(Op.LOGICAL_AND, finite, Ufunc.apply(Op.LOGICAL_NOT, signs));
    Strided spoilt = Ufunc.apply(Op.LOGICAL_AND, zero, Ufunc.apply(Op.ISNAN, product));
    return Ufunc.apply(Op.WHERE, spoilt, signs, product);
  }

  private boolean hasNanAnywhere(Strided results) {
    int[] all = IntStream.range(0, results.ndim()).toArray();
    Strided found = Folds.fold(Op.LOGICAL_OR, Expression.of(Op.ISNAN, results), DType.BOOL, all);
    return peers.anywhere(found.reshape().getLong() != 0);
  }

  private Strided mean(Strided x) {
    DType dtype = inexact(x.dtype());
    return divided(sum(Expression.of(x, dtype), dtype), real(count()));
  }

  private Strided nanMean(Strided x, Strided counts) {
    return divided(sum(replacingNan(x, 0), x.dtype()), counts);
  }

  private Strided variance(Strided x, double ddof) {
    Expression squares = Expression.of(Op.SQUARED_DISTANCE, x, mean(x));
    return divided(sum(squares, squares.dtype()), real(Math.max(0, count() - ddof)));
  }

  private Strided nanVariance(Strided x, double ddof) {
    Strided counts = countNumbers(x);
    Expression squares = Expression.of(Op.NAN_SQUARED_DISTANCE, x, nanMean(x, counts));
    Strided freedom = Ufunc.apply(Op.SUBTRACT, counts, real(ddof));
    Strided positive = Ufunc.apply(Op.GREATER, freedom, real(0));
    return divided(
        sum(squares, squares.dtype()), Ufunc.apply(Op.WHERE, positive, freedom, real(Double.NaN)));
  }

  /** Counts the elements that are not NaN; doubles do that exactly. */
  private Strided countNumbers(Strided x) {
    return peers.combine(
        Op.ADD, Folds.fold(Op.ADD, Expression.of(Op.PRESENCE, x), DType.FLOAT64, axes));
  }

  private Strided positionOfNumber(Reduction reduction, Strided x, Strided best) {
    if (hasNanAnywhere(best)) {
      throw new IllegalArgumentException(
          reduction.label() + " found only NaN along axes " + Arrays.toString(axes));
    }
    return FirstMatch.find(Expression.of(Op.EQUAL, x, best), axes, peers);
  }

  private double count() {
    double count = 1;
    for (int axis : axes) {
      count *= (double) peers.extent(axis);
    }
    return count;
  }

  private static Expression replacingNan(Strided x, double value) {
    return Expression.of(Op.REPLACE_NAN, x, Strided.scalar(x.dtype(), value));
  }

  private static Strided divided(Strided sums, Strided divisors) {
    Ufunc.applyInto(sums, Op.DIVIDE, sums, divisors);
    return sums;
  }

  private static Strided root(Strided squares) {
    Ufunc.applyInto(squares, Op.SQRT, squares);
    return squares;
  }

  private static Strided real(double value) {
    return Strided.scalar(DType.FLOAT64, value);
  }

  private static DType inexact(DType dtype) {
    return IntegerLimits.isIntegral(dtype) ? DType.FLOAT64 : dtype;
  }
}
