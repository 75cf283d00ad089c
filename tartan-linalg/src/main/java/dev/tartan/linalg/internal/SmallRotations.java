package dev.tartan.linalg.internal;

/** The unitary decompositions of small matrices, by plane rotations. */
final class SmallRotations {
  private static final double ROUNDOFF = 0x1p-53;
  private static final int SWEEPS = 30;

  /** Beside the elements that small loops accept, one with a smaller square counts as zero. */
  private static final double NEGLIGIBLE = 0x1p-800;

  private SmallRotations() {}

  /**
   * Overwrites a with r, which has no negative number on its diagonal, and q with the reduced q.
   */
  static void qr(Small a, Small q) {
    int k = Math.min(a.rows, a.columns);
    q.identity(a.rows);
    for (int j = 0; j < k; j++) {
      makeReal(a, q, j);
      for (int i = j + 1; i < a.rows; i++) {
        if (a.squared(i, j) > NEGLIGIBLE) {
          double length = Math.sqrt(a.squared(j, j) + a.squared(i, j));
          double c = a.re(j, j) / length;
          double x = a.re(i, j) / length;
          double y = -a.im(i, j) / length;
          a.rotateRows(j, i, c, x, y);
          q.rotateRows(j, i, c, x, y);
          a.set(j, j, length, 0);
        }
        a.set(i, j, 0, 0);
      }
    }
    a.shaped(k, a.columns);
    q.shaped(k, q.columns).adjoint();
  }

  /** Completes a Hermitian matrix from its lower half. */
  static void mirror(Small a) {
    for (int i = 0; i < a.rows; i++) {
      a.set(i, i, a.re(i, i), 0);
      for (int j = 0; j < i; j++) {
        a.set(j, i, a.re(i, j), -a.im(i, j));
      }
    }
  }

  /**
   * Jacobi's method. Writes the ascending eigenvalues as a column, and the adjoint of the vectors.
   * Returns whether it converged.
   */
  static boolean eigh(Small a, Small values, Small adjoint) {
    int n = a.rows;
    adjoint.identity(n);
    boolean rotated = true;
    for (int sweep = 0; rotated && sweep < SWEEPS; sweep++) {
      rotated = false;
      for (int p = 0; p < n; p++) {
        for (int q = p + 1; q < n; q++) {
          rotated |= rotate(a, adjoint, p, q, a.re(p, p), a.re(q, q), a.re(p, q), a.im(p, q), true);
        }
      }
    }
    values.shaped(n, 1);
    for (int i = 0; i < n; i++) {
      values.set(i, 0, a.re(i, i), 0);
    }
    sortRows(values, 1, adjoint, a);
    return !rotated;
  }

  /**
   * The one-sided Jacobi method, for a matrix that is not wide. Writes the descending singular
   * values as a column, u and vh. Returns whether it converged.
   */
  static boolean svd(Small a, Small values, Small u, Small vh) {
    int n = a.columns;
    a.adjoint();
    vh.identity(n);
    double negligible = 0;
    for (int i = 0; i < n; i++) {
      negligible += a.rowSquared(i) * 0x1p-200;
    }
    boolean rotated = true;
    for (int sweep = 0; rotated && sweep < SWEEPS; sweep++) {
      rotated = false;
      for (int p = 0; p < n; p++) {
        for (int q = p + 1; q < n; q++) {
          rotated |= orthogonalize(a, vh, p, q, negligible);
        }
      }
    }
    values.shaped(n, 1);
    for (int i = 0; i < n; i++) {
      values.set(i, 0, Math.sqrt(a.rowSquared(i)), 0);
    }
    sortRows(values, -1, vh, a);
    a.adjoint();
    // The columns are orthogonal already; QR also gives directions to those that have vanished.
    qr(a, u);
    return !rotated;
  }

  /**
   * Makes the first large element of each row positive, and multiplies the same row of {@code
   * other} by the same factor.
   */
  static void removePhases(Small rows, Small other) {
    for (int i = 0; i < rows.rows; i++) {
      double largest = 0;
      for (int j = 0; j < rows.columns; j++) {
        largest = Math.max(largest, rows.squared(i, j));
      }
      int first = 0;
      while (rows.squared(i, first) < Engines.LEADING_SHARE * Engines.LEADING_SHARE * largest) {
        first++;
      }
      turn(rows, other, i, first);
    }
  }

  private static void makeReal(Small a, Small q, int j) {
    if (a.squared(j, j) > NEGLIGIBLE) {
      turn(a, q, j, j);
    } else {
      a.set(j, j, 0, 0);
    }
  }

  /** Multiplies row i of both matrices by the phase that makes a's element (i, j) positive. */
  private static void turn(Small a, Small other, int i, int j) {
    double size = a.complex ? Math.sqrt(a.squared(i, j)) : Math.abs(a.re(i, j));
    double x = a.re(i, j) / size;
    double y = -a.im(i, j) / size;
    a.scaleRow(i, x, y, 0);
    other.scaleRow(i, x, y, 0);
    a.set(i, j, size, 0);
  }

  private static boolean orthogonalize(Small a, Small vh, int p, int q, double negligible) {
    double x = 0;
    double y = 0;
    for (int j = 0; j < a.columns; j++) {
      x += a.re(p, j) * a.re(q, j) + a.im(p, j) * a.im(q, j);
      y += a.im(p, j) * a.re(q, j) - a.re(p, j) * a.im(q, j);
    }
    double alpha = a.rowSquared(p);
    double beta = a.rowSquared(q);
    return Math.min(alpha, beta) > negligible && rotate(a, vh, p, q, alpha, beta, x, y, false);
  }

  /** Diagonalises {@code [alpha, g; conj(g), beta]} with g = x + i y, unless g is negligible. */
  private static boolean rotate(
      Small a,
      Small product,
      int p,
      int q,
      double alpha,
      double beta,
      double x,
      double y,
      boolean bothSides) {
    double squared = x * x + y * y;
    double tolerance = ROUNDOFF * ROUNDOFF * (bothSides ? 1 : 16);
    if (!(squared > tolerance * Math.abs(alpha * beta) + NEGLIGIBLE * 0x1p-200)) {
      return false;
    }
    double half = (beta - alpha) / 2;
    // This is the tangent of the smaller angle, over |g|.
    double ratio = -1 / (half + Math.copySign(Math.sqrt(half * half + squared), half));
    double c = 1 / Math.sqrt(1 + ratio * squared * ratio);
    a.rotateRows(p, q, c, c * ratio * x, c * ratio * y);
    product.rotateRows(p, q, c, c * ratio * x, c * ratio * y);
    if (bothSides) {
      a.rotateColumns(p, q, c, c * ratio * x, c * ratio * y);
      a.set(p, p, alpha + ratio * squared, 0);
      a.set(q, q, beta - ratio * squared, 0);
      a.set(p, q, 0, 0);
      a.set(q, p, 0, 0);
    }
    return true;
  }

  private static void sortRows(Small keys, int direction, Small first, Small second) {
    for (int i = 1; i < keys.rows; i++) {
      for (int k = i; k > 0 && direction * keys.re(k, 0) < direction * keys.re(k - 1, 0); k--) {
        keys.swapRows(k, k - 1);
        first.swapRows(k, k - 1);
        second.swapRows(k, k - 1);
      }
    }
  }
}
