package dev.tartan;

import static dev.tartan.internal.TensorHandle.tensor;
import static dev.tartan.internal.TensorHandle.value;

import dev.tartan.internal.composite.linalg.LeastSquares;
import dev.tartan.internal.composite.linalg.Norms;
import dev.tartan.internal.composite.linalg.Orthogonal;
import dev.tartan.internal.composite.linalg.Products;
import dev.tartan.internal.composite.linalg.SingularValues;
import dev.tartan.internal.composite.linalg.SquareMatrices;

/**
 * Products, norms, decompositions and solvers, as in {@code numpy.linalg}. All but {@link
 * #matrixTranspose} are collective and return new tensors.
 *
 * <p>Products and norms take any tensors, sparse ones too. The rest take one dense matrix of finite
 * numbers, compute in double precision, and return FLOAT32 or COMPLEX64 only for input of that
 * type.
 *
 * <p>{@link #qr}, {@link #svd}, {@link #lstsq} and {@link #pinv} leave a tall matrix spread over
 * the ranks. A square matrix must fit on one rank, with at most 23,000 rows: LAPACK runs on rank 0,
 * and every rank gets the same bits. A matrix that is singular, too large or not finite is refused
 * on all ranks with an {@link IllegalArgumentException}.
 */
public final class Linalg {
  /**
   * The factors of {@code a = q r}, for an m by n matrix and k = min(m, n).
   *
   * @param q m by k, with orthonormal columns
   * @param r k by n, upper triangular with no negative number on its diagonal; replicated
   */
  public record Qr(Tensor q, Tensor r) {}

  /**
   * The factors of {@code a = u diag(s) vh}, for an m by n matrix.
   *
   * @param u m by k, with orthonormal columns
   * @param s the k singular values, largest first; replicated
   * @param vh k by n, with orthonormal rows
   */
  public record Svd(Tensor u, Tensor s, Tensor vh) {}

  /**
   * The eigenpairs of a symmetric or Hermitian matrix, both replicated.
   *
   * @param values the eigenvalues, smallest first
   * @param vectors a column for each
   */
  public record Eigh(Tensor values, Tensor vectors) {}

  /** The norms of a matrix. */
  public enum MatrixNorm {
    /** The root of the sum of squared magnitudes. */
    FROBENIUS,
    /** The largest sum of magnitudes in a column. */
    ONE,
    /** The largest sum of magnitudes in a row. */
    INFINITY,
    /** The largest singular value. */
    SPECTRAL,
    /** The sum of the singular values. */
    NUCLEAR
  }

  private Linalg() {}

  /** Sums products over the last {@code count} axes of a and the first {@code count} of b. */
  public static Tensor tensordot(Tensor a, Tensor b, int count) {
    return tensor(Products.tensordot(value(a), value(b), count));
  }

  /** Sums products over pairs of axes. The result has a's other axes, then b's. */
  public static Tensor tensordot(Tensor a, Tensor b, int[] aAxes, int[] bAxes) {
    return tensor(Products.tensordot(value(a), value(b), aAxes, bAxes));
  }

  /** Sums products over a's last axis and b's second to last, or only, axis. No conjugation. */
  public static Tensor dot(Tensor a, Tensor b) {
    return tensor(Products.dot(value(a), value(b)));
  }

  /** Sums {@code conj(a) * b} over the last axis. The other axes broadcast. */
  public static Tensor vecdot(Tensor a, Tensor b) {
    return tensor(Products.vecdot(value(a), value(b)));
  }

  /** Returns the matrix of all products of an element of a and one of b. */
  public static Tensor outer(Tensor a, Tensor b) {
    return tensordot(a.reshape(-1), b.reshape(-1), 0);
  }

  /** Returns the Kronecker product: a block {@code a[i] * b} for each element of a. */
  public static Tensor kron(Tensor a, Tensor b) {
    return tensor(Products.kron(value(a), value(b)));
  }

  /** Sums the diagonal of the last two axes. */
  public static Tensor trace(Tensor a) {
    return Shapes.diagonal(matrices(a, "trace"), 0, -2, -1).sum(-1);
  }

  /** Swaps the last two axes. A dense result is a view. Not collective. */
  public static Tensor matrixTranspose(Tensor a) {
    return Shapes.swapAxes(matrices(a, "matrixTranspose"), -2, -1);
  }

  /** Returns the Euclidean norm over {@code axes}, or over all if none are given. */
  public static Tensor norm(Tensor x, int... axes) {
    return tensor(Norms.vector(value(x), 2, axes));
  }

  /**
   * Returns the p-norm over {@code axes}, or over all if none are given. The infinities give the
   * largest and smallest magnitude, and 0 counts the elements that are not zero.
   */
  public static Tensor vectorNorm(Tensor x, double p, int... axes) {
    return tensor(Norms.vector(value(x), p, axes));
  }

  /** Returns a norm of the last two axes. Those of singular values take one dense matrix. */
  public static Tensor matrixNorm(Tensor a, MatrixNorm norm) {
    matrices(a, "matrixNorm");
    return switch (norm) {
      case FROBENIUS -> norm(a, -2, -1);
      case ONE -> vectorNorm(a, 1, -2).max(-1);
      case INFINITY -> vectorNorm(a, 1, -1).max(-1);
      case SPECTRAL -> svd(a).s().max();
      case NUCLEAR -> svd(a).s().sum();
    };
  }

  /** Returns the reduced QR factors. Unless a is replicated, q is split by rows. */
  public static Qr qr(Tensor a) {
    Orthogonal.Qr qr = Orthogonal.qr(value(a));
    return new Qr(tensor(qr.q()), tensor(qr.r()));
  }

  /** Returns the reduced singular value decomposition, with k = min(m, n). */
  public static Svd svd(Tensor a) {
    return factors(SingularValues.svd(value(a)));
  }

  /**
   * Approximates the {@code count} largest singular values and their vectors, from a sketch with 10
   * more columns and 4 power iterations. The matrix may be sparse, and large along both axes.
   */
  public static Svd randomizedSvd(Tensor a, int count, long seed) {
    return factors(SingularValues.randomized(value(a), count, seed));
  }

  /**
   * Returns the shortest x that minimises {@code |a x - b|}, for a vector or matrix b. Singular
   * values below max(m, n) double-precision rounding errors of the largest count as zero, unless
   * the matrix has full rank once its columns, or the rows of a wide one, are scaled alike.
   */
  public static Tensor lstsq(Tensor a, Tensor b) {
    return tensor(LeastSquares.lstsq(value(a), value(b)));
  }

  /** Returns the pseudoinverse, with the cut-off of {@link #lstsq}. */
  public static Tensor pinv(Tensor a) {
    return tensor(LeastSquares.pinv(value(a)));
  }

  /** Solves {@code a v = λ v} for a symmetric or Hermitian a, of which it reads the lower half. */
  public static Eigh eigh(Tensor a) {
    return pairs(SquareMatrices.eigh(value(a)));
  }

  /** Solves {@code a v = λ b v} for a positive definite b. The vectors are orthonormal under b. */
  public static Eigh eigh(Tensor a, Tensor b) {
    return pairs(SquareMatrices.eigh(value(a), value(b)));
  }

  /** Returns the lower triangular l with {@code l lᴴ = a}, reading the lower half of a. */
  public static Tensor cholesky(Tensor a) {
    return tensor(SquareMatrices.cholesky(value(a)));
  }

  /**
   * Solves {@code a x = b} for a vector or matrix b. A matrix counts as singular if, with its rows
   * and columns scaled alike, its condition number is past what double precision can resolve.
   */
  public static Tensor solve(Tensor a, Tensor b) {
    return tensor(SquareMatrices.solve(value(a), value(b)));
  }

  /** Returns the inverse of a matrix that is not singular in the sense of {@link #solve}. */
  public static Tensor inv(Tensor a) {
    return tensor(SquareMatrices.inv(value(a)));
  }

  /** Returns the determinant, as a 0-d tensor. */
  public static Tensor det(Tensor a) {
    return tensor(SquareMatrices.det(value(a)));
  }

  private static Tensor matrices(Tensor a, String operation) {
    return tensor(a, Products.requireMatrices(value(a), operation));
  }

  private static Svd factors(SingularValues.Svd svd) {
    return new Svd(tensor(svd.u()), tensor(svd.s()), tensor(svd.vh()));
  }

  private static Eigh pairs(SquareMatrices.Eigh eigh) {
    return new Eigh(tensor(eigh.values()), tensor(eigh.vectors()));
  }
}
