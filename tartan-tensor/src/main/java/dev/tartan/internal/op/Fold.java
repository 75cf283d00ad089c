package dev.tartan.internal.op;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.array.internal.reduce.Reducer;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Combines a formula's values along axes. The operands broadcast together; if the first is sparse,
 * the others are folds of it over the same axes, which they keep.
 *
 * @param name what the user called
 * @param divisor of the kinds that average; it reads only operands that are folds
 * @param axes ascending
 */
public record Fold(
    Kind kind, String name, Expr term, Expr divisor, List<Integer> axes, boolean keepDims)
    implements Primitive {
  private static final Expr ONE = Expr.real(1);

  /** The ways to combine. Sums, products and averages stay in range if their results do. */
  public enum Kind {
    SUM(Op.ADD),
    /** The sum of terms that are 0 or 1, which is refused where it would wrap. */
    COUNT(Op.ADD),
    /** The sum over the divisor. */
    MEAN(Op.ADD),
    /** The same for terms that grow with the square of the operands. */
    MEAN_SQUARE(Op.ADD),
    /** The square root of that. */
    ROOT_MEAN_SQUARE(Op.ADD),
    PRODUCT(Op.MULTIPLY),
    MIN(Op.MINIMUM),
    MAX(Op.MAXIMUM),
    NANMIN(Op.FMIN),
    NANMAX(Op.FMAX),
    ANY(Op.LOGICAL_OR),
    ALL(Op.LOGICAL_AND),
    /** The row-major position of the first true term. */
    FIRST(Op.MINIMUM),
    /** The same, where a lane without one holds only NaN, and is refused. */
    FIRST_NUMBER(Op.MINIMUM);

    private final Op combiner;

    Kind(Op combiner) {
      this.combiner = combiner;
    }

    public Op combiner() {
      return combiner;
    }

    public boolean findsPosition() {
      return this == FIRST || this == FIRST_NUMBER;
    }

    public boolean sumsSquares() {
      return this == MEAN_SQUARE || this == ROOT_MEAN_SQUARE;
    }
  }

  /** Folds the given axes of a value, or all if none are given. */
  public static Fold over(
      Kind kind, String name, Expr term, int ndim, boolean keepDims, int... axes) {
    int[] sorted = Axes.namedOrAll(axes, ndim);
    Arrays.sort(sorted);
    return new Fold(kind, name, term, ONE, Lists.of(sorted), keepDims);
  }

  /** Returns the first operand in the type in which sums and products of it are taken. */
  public static Expr widened(Value x) {
    return new Expr.Input(0, x.dtype()).as(Reducer.accumulatorType(x.dtype()));
  }

  public Fold dividedBy(Expr count) {
    return new Fold(kind, name, term, count, axes, keepDims);
  }

  public DType dtype() {
    return kind.findsPosition() ? DType.INT64 : term.dtype();
  }

  /** Returns the result in terms of the combined terms. */
  public Expr finish(Expr combined) {
    Expr average =
        divisor.equals(ONE) ? combined : Expr.call(Op.DIVIDE, combined, divisor).as(dtype());
    return kind == Kind.ROOT_MEAN_SQUARE ? Expr.call(Op.SQRT, average) : average;
  }

  /** Returns the term of a sum whose operands are scaled by a power of two, which is exact. */
  public Expr scaledTerm(Object scale) {
    return kind.sumsSquares()
        ? term.substitute(input -> Expr.call(Op.MULTIPLY, input, scale))
        : Expr.call(Op.MULTIPLY, term, scale);
  }

  /** Returns the result in terms of the sum of {@link #scaledTerm}s. */
  public Expr finishScaled(Expr sum, double scale) {
    Expr once = Expr.call(Op.MULTIPLY, finish(sum), 1 / scale);
    return kind == Kind.MEAN_SQUARE ? Expr.call(Op.MULTIPLY, once, 1 / scale) : once;
  }

  /** Returns a scale that brings a sum that overflowed into range. */
  public double shrinking() {
    return !kind.sumsSquares() ? 0x1p-64 : dtype() == DType.FLOAT32 ? 0x1p-80 : 0x1p-600;
  }

  /** Returns a scale that restores the digits of a sum of squares below {@link #leastAccurate}. */
  public double growing() {
    return dtype() == DType.FLOAT32 ? 0x1p88 : 0x1p600;
  }

  public double leastAccurate() {
    return dtype() == DType.FLOAT32 ? 0x1p-80 : 0x1p-900;
  }

  @Override
  public boolean mayFail() {
    return kind == Kind.FIRST_NUMBER || term.mayFail();
  }

  @Override
  public List<TensorType> infer(List<TensorType> operands) {
    long[] whole = operands.stream().map(TensorType::shape).reduce(Axes::broadcast).orElseThrow();
    long[] shape =
        IntStream.range(0, whole.length)
            .filter(axis -> keepDims || !axes.contains(axis))
            .mapToLong(axis -> axes.contains(axis) ? 1 : whole[axis])
            .toArray();
    boolean sparse = operands.getFirst().isSparse() && axes.size() < whole.length;
    return List.of(
        sparse ? TensorType.sparse(dtype(), null, shape) : TensorType.dense(dtype(), shape));
  }
}
