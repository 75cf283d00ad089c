package dev.tartan.internal.sparse;

import static dev.tartan.array.internal.elementwise.Ufunc.apply;

import dev.tartan.Tensor;
import dev.tartan.array.DType;
import dev.tartan.array.Monoid;
import dev.tartan.array.internal.IntegerLimits;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.array.internal.reduce.Reducer;
import dev.tartan.array.internal.reduce.Reduction;
import dev.tartan.array.internal.reduce.ReproducibleSum;
import dev.tartan.array.internal.sparse.AxisLists;
import dev.tartan.array.internal.sparse.Scalar;
import dev.tartan.internal.SparseTensor;
import dev.tartan.internal.TensorScope;
import dev.tartan.layout.internal.Distributions;
import java.util.Arrays;
import java.util.function.UnaryOperator;

/**
 * NumPy's reductions of a sparse tensor. Each combines the stored entries of a fiber, and then
 * takes in all its unstored ones at once, by a closed form.
 */
public final class SparseReductions {
  private static final Monoid FMIN =
      Monoid.ofDouble(
          "fmin", Double.NaN, (x, y) -> Double.isNaN(x) ? y : Double.isNaN(y) ? x : Math.min(x, y));
  private static final Monoid FMAX =
      Monoid.ofDouble(
          "fmax", Double.NaN, (x, y) -> Double.isNaN(x) ? y : Double.isNaN(y) ? x : Math.max(x, y));

  /** Every power of a 64-bit integer from here on repeats with this period. */
  private static final long POWER_PERIOD = 1L << 62;

  /** What is to be reduced: a value for each entry, and the fill, 0-d or by fiber. */
  private record Terms(Strided stored, Strided fill) {
    Terms map(UnaryOperator<Strided> function) {
      return new Terms(function.apply(stored), function.apply(fill));
    }

    Terms as(DType dtype) {
      return map(values -> values.as(dtype));
    }

    DType dtype() {
      return stored.dtype();
    }
  }

  private final SparseTensor tensor;
  private final int[] axes;
  private final Fibers fibers;
  private final Terms elements;

  private SparseReductions(SparseTensor tensor, int[] axes) {
    this.tensor = tensor;
    this.axes = axes;
    this.fibers = new Fibers(tensor, axes);
    this.elements = new Terms(tensor.block().values(), tensor.fillValue().toArray());
  }

  /** Reduces distinct, ascending axes. The result is sparse unless none is left. Collective. */
  public static Tensor reduce(
      Reduction reduction, SparseTensor tensor, int[] axes, boolean keepDims, double ddof) {
    if (reduction.picksElement() && Arrays.stream(axes).anyMatch(a -> tensor.extent(a) == 0)) {
      throw new IllegalArgumentException(
          "%s needs at least one element, but axes %s hold none"
              .formatted(reduction.label(), Arrays.toString(axes)));
    }
    Reduction plain = reduction.withoutNanSkipping();
    try (TensorScope scope = TensorScope.open()) {
      SparseReductions reductions = new SparseReductions(arranged(tensor, plain, axes), axes);
      Strided byFiber =
          reductions.compute(IntegerLimits.isIntegral(tensor.dtype()) ? plain : reduction, ddof);
      return scope.keep(reductions.fibers.toTensor(byFiber, keepDims));
    }
  }

  /** Where the order of a fiber's entries counts, one rank holds them all, or ranks in order. */
  private static SparseTensor arranged(SparseTensor tensor, Reduction reduction, int[] axes) {
    boolean positions = reduction == Reduction.ARGMIN || reduction == Reduction.ARGMAX;
    if (axes.length == tensor.ndim()) {
      return positions ? SparseBalance.inRowMajorOrder(tensor) : tensor;
    }
    return positions || ReproducibleSum.isEnabled()
        ? tensor.redistribute(Distributions.makeWhole(tensor.distribution(), axes))
        : tensor;
  }

  private Strided compute(Reduction reduction, double ddof) {
    DType wide = Reducer.accumulatorType(elements.dtype());
    return switch (reduction) {
      case SUM -> sum(elements.as(wide));
      case NANSUM -> sum(replacingNan(0));
      case PROD -> product(elements.as(wide));
      case NANPROD -> product(replacingNan(1));
      case MIN -> extreme(elements, Monoid.MIN, Op.MINIMUM);
      case MAX -> extreme(elements, Monoid.MAX, Op.MAXIMUM);
      case NANMIN -> extreme(elements, FMIN, Op.FMIN);
      case NANMAX -> extreme(elements, FMAX, Op.FMAX);
      case ANY -> extreme(elements.as(DType.BOOL), Monoid.OR, Op.LOGICAL_OR);
      case ALL -> extreme(elements.as(DType.BOOL), Monoid.AND, Op.LOGICAL_AND);
      case COUNT_NONZERO -> sum(elements.as(DType.BOOL).as(DType.INT64));
      case ARGMIN -> position(compute(Reduction.MIN, ddof));
      case ARGMAX -> position(compute(Reduction.MAX, ddof));
      case NANARGMIN -> position(numbers(reduction, compute(Reduction.NANMIN, ddof)));
      case NANARGMAX -> position(numbers(reduction, compute(Reduction.NANMAX, ddof)));
      case MEAN -> divided(sum(inexact()), real(fibers.length()));
      case NANMEAN -> divided(sum(replacingNan(0)), countNumbers());
      case VAR -> variance(ddof);
      case NANVAR -> nanVariance(ddof);
      case STD -> apply(Op.SQRT, variance(ddof));
      case NANSTD -> apply(Op.SQRT, nanVariance(ddof));
      case NORM -> apply(Op.SQRT, sum(inexact().map(values -> apply(Op.ABS_SQUARED, values))));
    };
  }

  private Strided sum(Terms terms) {
    boolean exact = terms.dtype().isInteger();
    Strided gaps = exact ? fibers.wrappedGaps() : fibers.gaps();
    Strided zero = Strided.scalar(terms.dtype(), 0);
    Strided multiple = apply(Op.MULTIPLY, terms.fill, gaps).as(terms.dtype());
    // Past 2^1024 the gaps count as infinite, and zero times that would be NaN.
    Strided unstored = apply(Op.WHERE, apply(Op.EQUAL, terms.fill, zero), zero, multiple);
    // Adding to +0 first makes a sum of negative zeros positive, as in NumPy.
    Strided stored = apply(Op.ADD, fibers.fold(terms.stored, Monoid.SUM), zero);
    return withGaps(stored, Op.ADD, unstored);
  }

  private Strided product(Terms terms) {
    Strided gaps = terms.dtype().isInteger() ? integerExponents() : fibers.gaps();
    Strided unstored = apply(Op.POW, terms.fill, gaps).as(terms.dtype());
    return withGaps(fibers.fold(terms.stored, Monoid.PRODUCT), Op.MULTIPLY, unstored);
  }

  private Strided integerExponents() {
    Strided gaps = fibers.wrappedGaps();
    if (AxisLists.product(fibers.extents()) < Long.MAX_VALUE) {
      return gaps;
    }
    Strided period = Strided.scalar(DType.INT64, POWER_PERIOD);
    return apply(Op.ADD, apply(Op.REMAINDER, gaps, period), period);
  }

  private Strided extreme(Terms terms, Monoid monoid, Op op) {
    Strided stored =
        terms.dtype().isComplex()
            ? lexicographic(terms.stored, monoid)
            : fibers.fold(terms.stored, monoid);
    return withGaps(stored, op, terms.fill);
  }

  /** Complex numbers are ordered by their real parts, and then by their imaginary parts. */
  private Strided lexicographic(Strided values, Monoid monoid) {
    DType part = values.dtype().realType();
    Strided nan = Strided.scalar(part, Double.NaN);
    Strided reals = apply(Op.WHERE, apply(Op.ISNAN, values), nan, values.real());
    Strided bestReal = fibers.fold(reals, monoid);
    Strided ties = apply(Op.MATCHES, reals, fibers.spread(bestReal));
    Strided identity = Scalar.identityOf(monoid, part).toArray();
    Strided bestImag = fibers.fold(apply(Op.WHERE, ties, values.imag(), identity), monoid);
    return apply(Op.COMPLEX, bestReal, bestImag);
  }

  private Strided withGaps(Strided stored, Op op, Strided unstored) {
    return apply(Op.WHERE, fibers.hasGaps(), apply(op, stored, unstored), stored);
  }

  private Strided variance(double ddof) {
    Strided squares = sum(distances(Op.SQUARED_DISTANCE, compute(Reduction.MEAN, ddof)));
    return divided(squares, real(Math.max(0, fibers.length() - ddof)));
  }

  private Strided nanVariance(double ddof) {
    Strided counts = countNumbers();
    Strided means = divided(sum(replacingNan(0)), counts);
    Strided freedom = apply(Op.SUBTRACT, counts, real(ddof));
    return divided(
        sum(distances(Op.NAN_SQUARED_DISTANCE, means)),
        apply(Op.WHERE, apply(Op.GREATER, freedom, real(0)), freedom, real(Double.NaN)));
  }

  private Terms distances(Op distance, Strided means) {
    return new Terms(
        apply(distance, elements.stored, fibers.spread(means)),
        apply(distance, elements.fill, means));
  }

  private Strided countNumbers() {
    return sum(elements.map(values -> apply(Op.PRESENCE, values)).as(DType.FLOAT64));
  }

  private Strided numbers(Reduction reduction, Strided best) {
    Strided missing = apply(Op.ISNAN, fibers.existing(best));
    long any = Reducer.reduce(Reduction.ANY, missing, new int[] {0}, false, 0).getLong();
    if (tensor.world().comm().allReduce(any, Monoid.MAX) != 0) {
      throw new IllegalArgumentException(
          reduction.label() + " found only NaN along axes " + Arrays.toString(axes));
    }
    return best;
  }

  private Strided position(Strided best) {
    return new FiberPositions(tensor, axes, fibers).firstOf(best);
  }

  private Terms inexact() {
    return IntegerLimits.isIntegral(elements.dtype()) ? elements.as(DType.FLOAT64) : elements;
  }

  private Terms replacingNan(double value) {
    Strided replacement = Strided.scalar(elements.dtype(), value);
    return elements.map(values -> apply(Op.REPLACE_NAN, values, replacement));
  }

  private static Strided divided(Strided sums, Strided divisors) {
    return apply(Op.DIVIDE, sums, divisors).as(sums.dtype());
  }

  private static Strided real(double value) {
    return Strided.scalar(DType.FLOAT64, value);
  }
}
