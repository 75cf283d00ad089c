package dev.tartan.array.internal.reduce;

import dev.tartan.array.DType;
import dev.tartan.array.internal.IntegerLimits;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.elementwise.Expression;
import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.array.internal.elementwise.Ufunc;

/**
 * Folds chosen axes of an array, alone or as one part of a larger whole. Every result is a new
 * contiguous array, in which those axes stay with extent 1.
 */
public final class Reducer {
  private final int[] axes;
  private final Peers peers;

  /**
   * Prepares to reduce together with peers, who make the same calls.
   *
   * @param axes distinct, non-negative and ascending; none reduces nothing
   */
  public Reducer(int[] axes, Peers peers) {
    this.axes = axes.clone();
    this.peers = peers;
  }

  /** Returns the type in which sums and products of {@code dtype} are taken. */
  public static DType accumulatorType(DType dtype) {
    return IntegerLimits.isIntegral(dtype) ? DType.INT64 : dtype;
  }

  /** Combines an expression's values, cast to {@code dtype}. */
  public Strided fold(Op op, Expression terms, DType dtype) {
    boolean roundedSum = op == Op.ADD && !IntegerLimits.isIntegral(dtype);
    if (roundedSum && ReproducibleSum.isEnabled()) {
      return ReproducibleSum.sum(terms, dtype, axes, peers);
    }
    Strided partial = Folds.fold(op, terms, dtype, axes);
    if (roundedSum) {
      // NumPy starts from +0, so its sum of negative zeros is positive.
      Ufunc.applyInto(partial, Op.ADD, partial, Strided.scalar(dtype, 0));
    }
    return peers.combine(op, partial);
  }

  /** Finds the first true value in the whole, in row-major order, or else the greatest long. */
  public Strided first(Expression truths) {
    return FirstMatch.find(truths, axes, peers);
  }
}
