package dev.tartan.linalg.internal;

import java.util.List;
import java.util.function.Supplier;

/** A square matrix, scaled and factored. Everything here is collective. */
final class LinearSystem {
  private static final double ROUNDOFF = 0x1p-53;
  private static final int RESCALINGS = 3;

  /**
   * Past this many times the root of the order, growth in u is no longer that of usual matrices.
   */
  private static final double USUAL_GROWTH = 8;

  private final Supplier<Cyclic> copies;
  private final Scaling scaling;
  private Factors factors;
  private double norm;

  /**
   * Factors the matrix, or refuses one that is not finite.
   *
   * @param copies makes copies of it to overwrite; for most matrices it is called once
   */
  LinearSystem(Supplier<Cyclic> copies, String operation) {
    this.copies = copies;
    Cyclic a = copies.get();
    double[] sizes = Magnitudes.requireFinite(a, operation);
    scaling = Scaling.equilibrating(a, sizes);
    norm = scaling.apply(a) ? normOf(a) : Magnitudes.largest(sizes);
    factors = factor(a);
  }

  /** Overwrites b with the solution of {@code aᵀ x = b}, or refuses a singular matrix. */
  void solveTransposed(Cyclic b) {
    requireRegular();
    b.local().conjugate();
    scaling.solve(factors, Blas.ADJOINT, b);
    b.local().conjugate();
    factors.matrix().release();
  }

  Cyclic inverse() {
    requireRegular();
    Cyclic inverse = identity();
    scaling.solve(factors, Blas.PLAIN, inverse);
    factors.matrix().release();
    return inverse;
  }

  /** Returns the determinant; or else its sign, and the logarithm of its magnitude. */
  List<Cyclic> determinant(boolean logarithm) {
    double[] phase = factors.phase();
    Determinant product = new Determinant(phase[0], phase[1], -scaling.determinantExponent());
    Block diagonal = factors.matrix().diagonal();
    for (int i = 0; i < diagonal.rows(); i++) {
      product = product.times(diagonal.re(i, 0), diagonal.im(i, 0));
    }
    Block number = Block.empty(diagonal.complex(), 1, 1);
    number.set(0, 0, product.part(product.re(), logarithm), product.part(product.im(), logarithm));
    return logarithm
        ? List.of(Cyclic.whole(number), Cyclic.whole(Block.vector(product.logarithm())))
        : List.of(Cyclic.whole(number));
  }

  /** Partial pivoting is unstable on a few matrices, which show it in u; QR never is. */
  private Factors factor(Cyclic a) {
    Lu lu = Lu.factor(a);
    double grown = Magnitudes.largest(Magnitudes.sums(a, _ -> 0, j -> j + 1));
    if (grown <= USUAL_GROWTH * Math.sqrt(a.rows()) * norm) {
      return lu;
    }
    a.release();
    return Householder.factor(scaledCopy());
  }

  private void requireRegular() {
    int n = factors.matrix().rows();
    for (int round = 0; ; round++) {
      // A matrix that needs a search for its scaling must pass by more than rounding error.
      double leastReciprocal = ROUNDOFF * (round == 0 ? 1 : 8.0 * n);
      if (!replaceZeroPivots() && Condition.inverseIsBelow(factors, 1 / (leastReciprocal * norm))) {
        return;
      }
      if (round == RESCALINGS || !rescale()) {
        throw new IllegalArgumentException(
            "the matrix is singular to double precision; lstsq and pinv take such a matrix");
      }
    }
  }

  /** Puts rounding errors in their place, so that an inverse can still guide the scaling. */
  private boolean replaceZeroPivots() {
    Cyclic u = factors.matrix();
    double found = 0;
    for (int j = 0; j < u.local().columns(); j++) {
      if (u.local().abs(u.global(j), j) == 0) {
        u.local().set(u.global(j), j, ROUNDOFF * norm, 0);
        found++;
      }
    }
    return u.team().sum(new double[] {found})[0] > 0;
  }

  private boolean rescale() {
    Cyclic inverse = identity();
    factors.solve(Blas.PLAIN, inverse);
    factors.matrix().release();
    Cyclic before = scaledCopy();
    boolean improved = scaling.improve(before, inverse);
    before.release();
    inverse.release();
    if (improved) {
      Cyclic a = scaledCopy();
      norm = normOf(a);
      factors = factor(a);
    }
    return improved;
  }

  private Cyclic identity() {
    return factors.matrix().identity(factors.matrix().rows(), factors.matrix().rows());
  }

  private Cyclic scaledCopy() {
    Cyclic a = copies.get();
    boolean _ = scaling.apply(a);
    return a;
  }

  private static double normOf(Cyclic a) {
    return Magnitudes.largest(Magnitudes.sums(a, _ -> 0, _ -> a.rows()));
  }
}
