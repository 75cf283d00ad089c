package dev.tartan.linalg.internal;

/** Triangular factors of small matrices, and solves with them. */
final class SmallElimination {
  private SmallElimination() {}

  /**
   * Overwrites a with its LU factors. Returns false at a pivot that is zero, or nearly underflows.
   */
  static boolean lu(Small a, int[] pivots) {
    int n = a.rows;
    for (int k = 0; k < n; k++) {
      int best = k;
      for (int i = k + 1; i < n; i++) {
        best = a.size(i, k) > a.size(best, k) ? i : best;
      }
      pivots[k] = best;
      a.swapRows(k, best);
      if (!(a.size(k, k) > 0x1p-400)) {
        return false;
      }
      double x = a.re(k, k);
      double y = a.im(k, k);
      for (int i = k + 1; i < n; i++) {
        double re = y == 0 ? a.re(i, k) / x : (a.re(i, k) * x + a.im(i, k) * y) / a.squared(k, k);
        double im = !a.complex ? 0 : (a.im(i, k) * x - a.re(i, k) * y) / a.squared(k, k);
        a.set(i, k, re, im);
        a.subtractRow(i, k, re, im, k + 1);
      }
    }
    return true;
  }

  /** Overwrites b with the solution. Returns false at a zero on the diagonal. */
  static boolean luSolve(Small lu, int[] pivots, Small b) {
    for (int k = 0; k < lu.rows; k++) {
      b.swapRows(k, pivots[k]);
    }
    return substitute(lu, true, true, b) && substitute(lu, false, false, b);
  }

  /** Overwrites b with the solution for one half of t. Returns false at a zero on the diagonal. */
  static boolean substitute(Small t, boolean lower, boolean unit, Small b) {
    int n = t.rows;
    for (int step = 0; step < n; step++) {
      int i = lower ? step : n - 1 - step;
      for (int k = lower ? 0 : i + 1; k < (lower ? i : n); k++) {
        b.subtractRow(i, k, t.re(i, k), t.im(i, k), 0);
      }
      if (!unit) {
        if (t.size(i, i) == 0) {
          return false;
        }
        b.divideRow(i, t.re(i, i), t.im(i, i));
      }
    }
    return true;
  }

  /** Overwrites a with the lower factor of its lower half. Returns false if there is none. */
  static boolean cholesky(Small a) {
    a.adjoint();
    for (int k = 0; k < a.rows; k++) {
      if (!(a.re(k, k) > 0)) {
        return false;
      }
      double root = Math.sqrt(a.re(k, k));
      a.divideRow(k, root, 0);
      for (int j = 0; j <= k; j++) {
        a.set(k, j, j == k ? root : 0, 0);
      }
      for (int i = k + 1; i < a.rows; i++) {
        a.subtractRow(i, k, a.re(k, i), -a.im(k, i), i);
      }
    }
    a.adjoint();
    return true;
  }

  /**
   * Inverts a real matrix of order 3 with no loop. Cofactors are as accurate as elimination only
   * while the rows are far from dependent; for any other matrix it returns false.
   */
  static boolean invertByCofactors(Small a, Small inverse) {
    if (a.rows != 3 || a.complex) {
      return false;
    }
    double c0 = minor(a, 1, 2, 1, 2);
    double c1 = minor(a, 1, 2, 2, 0);
    double c2 = minor(a, 1, 2, 0, 1);
    double det = a.re(0, 0) * c0 + a.re(0, 1) * c1 + a.re(0, 2) * c2;
    if (!(det * det * 0x1p10
        > squaredOfThree(a, 0) * squaredOfThree(a, 1) * squaredOfThree(a, 2))) {
      return false;
    }
    inverse.shaped(3, 3);
    setColumn(inverse, 0, c0, c1, c2, det);
    setColumn(inverse, 1, minor(a, 2, 0, 1, 2), minor(a, 2, 0, 2, 0), minor(a, 2, 0, 0, 1), det);
    setColumn(inverse, 2, minor(a, 0, 1, 1, 2), minor(a, 0, 1, 2, 0), minor(a, 0, 1, 0, 1), det);
    return true;
  }

  private static double minor(Small a, int i, int k, int j, int l) {
    return a.re(i, j) * a.re(k, l) - a.re(i, l) * a.re(k, j);
  }

  private static double squaredOfThree(Small a, int i) {
    return a.re(i, 0) * a.re(i, 0) + a.re(i, 1) * a.re(i, 1) + a.re(i, 2) * a.re(i, 2);
  }

  private static void setColumn(Small a, int j, double x, double y, double z, double divisor) {
    a.set(0, j, x / divisor, 0);
    a.set(1, j, y / divisor, 0);
    a.set(2, j, z / divisor, 0);
  }

  /** Scales the rows of a and b by the powers of two that bring a's largest elements to 1. */
  static int equilibrate(Small a, Small b) {
    int sum = 0;
    for (int i = 0; i < a.rows; i++) {
      double largest = 0;
      for (int j = 0; j < a.columns; j++) {
        largest = Math.max(largest, a.size(i, j));
      }
      int exponent = largest == 0 ? 0 : Math.getExponent(largest);
      double factor = Double.longBitsToDouble((long) (Double.MAX_EXPONENT - exponent) << 52);
      a.scaleRow(i, factor, 0, 0);
      b.scaleRow(i, factor, 0, 0);
      sum += exponent;
    }
    return sum;
  }

  /**
   * Whether the equilibrated matrix with these factors is far from singular, and they have not
   * grown.
   */
  static boolean isRegular(Small lu, int[] pivots, Small scratch) {
    double determinant = 1;
    for (int k = 0; k < lu.rows; k++) {
      determinant *= lu.squared(k, k);
      if (lu.rowSquared(k) > 0x1p12) {
        return false;
      }
    }
    // Up to order 8, no element of the inverse is above 2^18 over the determinant (Hadamard).
    if (lu.rows <= 8 && determinant > 0x1p-48) {
      return true;
    }
    boolean regular = luSolve(lu, pivots, scratch.identity(lu.rows));
    for (int i = 0; i < lu.rows; i++) {
      regular &= scratch.rowSquared(i) < 0x1p84;
    }
    return regular;
  }
}
