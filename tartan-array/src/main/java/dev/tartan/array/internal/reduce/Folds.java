package dev.tartan.array.internal.reduce;

import dev.tartan.array.DType;
import dev.tartan.array.internal.IntegerLimits;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.elementwise.Expression;
import dev.tartan.array.internal.elementwise.Fold;
import dev.tartan.array.internal.elementwise.Kernels;
import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.array.internal.elementwise.Scratch;
import dev.tartan.array.internal.elementwise.Tiling;

/** Reduces with an associative, commutative operation, combining the values pairwise. */
public final class Folds implements Accumulation {
  private final Op op;
  private final DType input;

  private Folds(Op op, DType input) {
    this.op = op;
    this.input = input;
  }

  /** Folds an array along axes, which stay with extent 1. No values give the identity. */
  public static Strided fold(Op op, Strided array, int... axes) {
    return fold(op, Expression.of(array, array.dtype()), array.dtype(), axes);
  }

  /** As {@link #fold(Op, Strided, int...)}, for an expression's values cast to {@code dtype}. */
  public static Strided fold(Op op, Expression terms, DType dtype, int... axes) {
    Strided first = terms.operands().getFirst();
    if (terms.kernel().isIdentity() && terms.dtype() == dtype && first.dtype() == dtype) {
      Strided results = LastAxes.fold(op, first, axes);
      if (results != null) {
        return results;
      }
    }
    return ReduceDriver.reduce(terms, new Folds(op, dtype), axes).select(-1, 0);
  }

  /** Returns the 0-d array that leaves every other unchanged under the operation. */
  public static Strided identity(Op op, DType dtype) {
    return switch (op) {
      case ADD, LOGICAL_OR -> Strided.scalar(dtype, 0);
      case MULTIPLY, LOGICAL_AND -> Strided.scalar(dtype, 1);
      case FMAX, FMIN -> Strided.scalar(dtype, Double.NaN);
      case MAXIMUM, MINIMUM -> extreme(dtype, op == Op.MINIMUM);
      default -> throw new IllegalArgumentException(op.label() + " cannot be folded");
    };
  }

  private static Strided extreme(DType dtype, boolean largest) {
    if (IntegerLimits.isIntegral(dtype)) {
      return Strided.scalar(dtype, largest ? IntegerLimits.max(dtype) : IntegerLimits.min(dtype));
    }
    double infinity = largest ? Double.POSITIVE_INFINITY : Double.NEGATIVE_INFINITY;
    Strided value = Strided.scalar(dtype, infinity);
    if (dtype.isComplex()) {
      value.imag().setDouble(infinity);
    }
    return value;
  }

  @Override
  public DType input() {
    return input;
  }

  @Override
  public Strided emptyState() {
    return identity(op, input).insertAxis(0);
  }

  @Override
  public int preferredRows() {
    return Fold.WAYS;
  }

  @Override
  public Accumulator open(Tiling tiling, Scratch scratch) {
    return new Cascade(Kernels.of(op, input), tiling, scratch);
  }

  @Override
  public Strided merge(Strided parts) {
    return fold(op, parts, 0);
  }
}
