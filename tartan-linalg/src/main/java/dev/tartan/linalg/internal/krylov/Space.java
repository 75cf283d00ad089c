package dev.tartan.linalg.internal.krylov;

import static dev.tartan.array.DType.FLOAT32;
import static dev.tartan.array.DType.FLOAT64;

import dev.tartan.array.DType;
import dev.tartan.array.internal.MemoryScope;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.elementwise.Expression;
import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.array.internal.reduce.Folds;
import dev.tartan.array.internal.reduce.Peers;
import dev.tartan.array.internal.reduce.Reducer;
import dev.tartan.array.internal.reduce.ReproducibleSum;
import java.util.Arrays;
import org.apache.commons.numbers.complex.Complex;

/**
 * The vectors of an iterative method. A rank holds its part of one as a contiguous 1-d array, and
 * its part of several as the rows of a matrix. All that returns a number is collective.
 */
public abstract class Space {
  private final DType dtype;
  private final long dimension;
  private final long length;
  private final Peers peers;
  private long draws;

  /** A rank holds {@code length} of a vector's {@code dimension} elements; its peers the rest. */
  protected Space(DType dtype, long dimension, long length, Peers peers) {
    this.dtype = dtype;
    this.dimension = dimension;
    this.length = length;
    this.peers = peers;
  }

  /** Allocates rows for so many vectors, or fails on all ranks. */
  protected abstract Strided allocate(long count);

  /** Returns a real vector of normal numbers that depend on the seed alone. */
  protected abstract Strided draw(long seed);

  public final DType dtype() {
    return dtype;
  }

  public final long dimension() {
    return dimension;
  }

  public final long length() {
    return length;
  }

  /** Returns the type of coefficients, which are in double precision. */
  final DType wideType() {
    return dtype.promote(FLOAT64);
  }

  final double epsilon() {
    return dtype.realType() == FLOAT32 ? Math.ulp(1f) : Math.ulp(1.0);
  }

  final Strided vector() {
    return allocate(1).select(0, 0);
  }

  final void randomize(Strided x) {
    try (MemoryScope _ = MemoryScope.open()) {
      x.copyFrom(draw(++draws));
    }
  }

  /** Returns the largest magnitude of a real or imaginary part, or NaN if there is one. */
  final double largest(Strided x) {
    try (MemoryScope _ = MemoryScope.open()) {
      Strided own =
          length == 0
              ? Strided.zeros(FLOAT64, 1)
              : Folds.fold(Op.MAXIMUM, Expression.of(Op.ABS, Vectors.reals(x)), FLOAT64, 0);
      return peers.combine(Op.MAXIMUM, own).getDouble(0);
    }
  }

  final double norm(Strided x) {
    return Math.sqrt(realDots(x, x)[0]);
  }

  /** Returns the real parts of the inner products of some pairs of vectors, with one exchange. */
  final double[] realDots(Strided... pairs) {
    try (MemoryScope _ = MemoryScope.open()) {
      Strided[] reals = new Strided[pairs.length];
      Arrays.setAll(reals, i -> Vectors.reals(pairs[i]));
      return dots(FLOAT64, reals).toDoubleArray();
    }
  }

  /** As {@link #realDots}, with the imaginary parts. The first of a pair is conjugated. */
  final Complex[] dots(Strided... pairs) {
    try (MemoryScope _ = MemoryScope.open()) {
      return Coefficients.toArray(dots(wideType(), pairs));
    }
  }

  private Strided dots(DType type, Strided[] pairs) {
    boolean exact = ReproducibleSum.isEnabled();
    Strided sums = Strided.empty(type, pairs.length / 2);
    for (int i = 0; i < pairs.length / 2; i++) {
      Expression terms = products(pairs[2 * i], pairs[2 * i + 1]);
      sums.slice(0, i, i + 1L)
          .copyFrom(exact ? exactSums(terms, type) : Folds.fold(Op.ADD, terms, type, 0));
    }
    return exact ? sums : total(sums);
  }

  /**
   * Returns the inner product of each row of {@code left}, conjugated, with each row of each of the
   * others, side by side. It takes one exchange.
   */
  final Strided overlaps(Strided left, Strided... rights) {
    boolean exact = ReproducibleSum.isEnabled();
    long columns = Arrays.stream(rights).mapToLong(right -> right.extent(0)).sum();
    Strided sums = Strided.empty(wideType(), left.extent(0), columns);
    long at = 0;
    for (Strided right : rights) {
      try (MemoryScope _ = MemoryScope.open()) {
        sums.slice(1, at, at += right.extent(0))
            .copyFrom(
                exact
                    ? exactSums(products(left.insertAxis(1), right), wideType()).select(2, 0)
                    : Coefficients.conjugate(
                        Coefficients.product(left, Coefficients.adjoint(right))));
      }
    }
    return exact ? sums : total(sums);
  }

  /** Adds the ranks' sums, which it may overwrite. */
  final Strided total(Strided sums) {
    return peers.combine(Op.ADD, sums);
  }

  /** Sums along the last axis, with the same bits on any number of ranks. */
  private Strided exactSums(Expression terms, DType type) {
    return new Reducer(new int[] {terms.shape().length - 1}, peers).fold(Op.ADD, terms, type);
  }

  private static Expression products(Strided x, Strided y) {
    return Expression.of(x.dtype().isComplex() ? Op.CONJ_MULTIPLY : Op.MULTIPLY, x, y);
  }
}
