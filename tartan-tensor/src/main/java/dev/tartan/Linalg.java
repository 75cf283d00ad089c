package dev.tartan;

import static dev.tartan.internal.TensorHandle.tensor;
import static dev.tartan.internal.TensorHandle.value;

import dev.tartan.internal.composite.linalg.Eigenproblems;
import dev.tartan.internal.composite.linalg.LeastSquares;
import dev.tartan.internal.composite.linalg.MatrixFunctions;
import dev.tartan.internal.composite.linalg.Norms;
import dev.tartan.internal.composite.linalg.Products;
import dev.tartan.internal.composite.linalg.RandomizedSvd;
import dev.tartan.internal.composite.linalg.SingularValues;
import dev.tartan.internal.composite.linalg.Solvers;
import dev.tartan.internal.composite.linalg.SquareFactors;
import dev.tartan.internal.op.Value;
import java.util.List;

/**
 * Products, norms, decompositions and solvers, as in {@code numpy.linalg}. All but {@link
 * #matrixTranspose} are collective and return new tensors.
 *
 * <p>Products and norms take any tensors, sparse ones too. The rest take a dense matrix of finite
 * numbers, or a stack of them in the last two axes; stacks broadcast together. They compute in
 * double precision, and return FLOAT32 or COMPLEX64 only for input of that type. A right side of
 * one axis is a vector, and any other is a matrix or a stack.
 *
 * <p>{@link #qr}, {@link #eigh(Tensor)}, {@link #svd} and their variants also take a {@link Tiled}
 * matrix. They factor each block on one rank, and give tiled factors whose new axis has sectors.
 * The singular values that belong to no block are zero, and only {@link #svdvals} includes them.
 *
 * <p>The work is shared among ranks and threads, and no rank need hold a whole matrix. The results
 * for one matrix are replicated, unless it is spread and they are large: over order 23,000, or over
 * 2^20 elements and a third of a rank's memory in double precision (a quarter for eigh and svd).
 * {@link #luFactor} leaves its factors spread above 2^20 elements. The results for a stack stay
 * spread unless it is replicated. A matrix that is singular, indefinite or not finite is refused on
 * all ranks with an {@link IllegalArgumentException}.
 */
public final class Linalg {
  /**
   * The factors of {@code a = q r}, for an m by n matrix and k = min(m, n).
   *
   * @param q m by k, with orthonormal columns
   * @param r k by n, upper triangular with no negative number on its diagonal; for one matrix,
   *     replicated unless it is large
   */
  public record Qr(Tensor q, Tensor r) {}

  /**
   * The factors of {@code a = u diag(s) vh}, for an m by n matrix.
   *
   * @param u m by k, with orthonormal columns
   * @param s the k singular values, largest first; for one matrix, replicated
   * @param vh k by n, with orthonormal rows
   */
  public record Svd(Tensor u, Tensor s, Tensor vh) {}

  /**
   * The eigenpairs of a symmetric or Hermitian matrix. For one matrix the values are replicated,
   * and so are the vectors unless they are large.
   *
   * @param values the eigenvalues, smallest first
   * @param vectors a column for each
   */
  public record Eigh(Tensor values, Tensor vectors) {}

  /**
   * The eigenpairs of any square matrix. Both are complex, even where the imaginary parts are zero.
   *
   * @param values the eigenvalues, in no particular order
   * @param vectors a column of length 1 for each
   */
  public record Eig(Tensor values, Tensor vectors) {}

  /**
   * The LU factors of a matrix, as SciPy's {@code lu_factor} gives them.
   *
   * @param lu u, and below it l without its diagonal of ones
   * @param pivots INT64; in step i, row i was interchanged with row {@code pivots[i]}
   */
  public record Lu(Tensor lu, Tensor pivots) {}

  /**
   * A determinant as {@code sign * exp(logAbsDet)}.
   *
   * @param sign of magnitude 1, or 0 if the determinant is
   * @param logAbsDet the natural logarithm of its magnitude
   */
  public record Slogdet(Tensor sign, Tensor logAbsDet) {}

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

  /** Returns the cross products of vectors of 3 along the last axis. The other axes broadcast. */
  public static Tensor cross(Tensor a, Tensor b) {
    return tensor(Products.cross(value(a), value(b)));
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

  /** Returns a norm of the last two axes. Those of singular values take dense matrices. */
  public static Tensor matrixNorm(Tensor a, MatrixNorm norm) {
    matrices(a, "matrixNorm");
    return switch (norm) {
      case FROBENIUS -> norm(a, -2, -1);
      case ONE -> vectorNorm(a, 1, -2).max(-1);
      case INFINITY -> vectorNorm(a, 1, -1).max(-1);
      case SPECTRAL -> svdvals(a).max(-1);
      case NUCLEAR -> svdvals(a).sum(-1);
    };
  }

  /** Returns the reduced QR factors. For one matrix that is not replicated, q is split by rows. */
  public static Qr qr(Tensor a) {
    List<Value> factors = SingularValues.qr(value(a), "qr");
    return new Qr(tensor(factors.get(1)), tensor(factors.get(0)));
  }

  /** Returns the reduced singular value decomposition, with k = min(m, n). */
  public static Svd svd(Tensor a) {
    return factors(SingularValues.svd(value(a), "svd"));
  }

  /** As {@link #qr}, but q is square, and r has the shape of a: NumPy's mode "complete". */
  public static Qr completeQr(Tensor a) {
    List<Value> factors = SquareFactors.qr(value(a), "completeQr");
    return new Qr(tensor(factors.get(1)), tensor(factors.get(0)));
  }

  /** As {@link #svd}, but u and vh are square: NumPy's {@code full_matrices}. */
  public static Svd fullSvd(Tensor a) {
    List<Value> factors = SquareFactors.svd(value(a), "fullSvd");
    return new Svd(tensor(factors.get(0)), tensor(factors.get(1)), tensor(factors.get(2)));
  }

  /** Returns the singular values alone, largest first. */
  public static Tensor svdvals(Tensor a) {
    return tensor(SingularValues.values(value(a), "svdvals"));
  }

  /**
   * Returns the {@code count} largest singular values and their vectors, or all if they are fewer.
   */
  public static Svd truncatedSvd(Tensor a, int count) {
    return factors(SingularValues.truncated(value(a), count));
  }

  /**
   * Keeps the fewest singular values, from 1 to {@code maxCount}, for which the squares of the
   * others are at most {@code discardedWeight} of the sum of all squares. A stack keeps as many as
   * any of its matrices needs. The shapes depend on the elements, so this cannot be compiled.
   */
  public static Svd truncatedSvd(Tensor a, int maxCount, double discardedWeight) {
    return factors(SingularValues.truncated(value(a), maxCount, discardedWeight));
  }

  /**
   * Approximates the {@code count} largest singular values and their vectors, from a sketch with 10
   * more columns and 4 power iterations. The matrix may be sparse, and large along both axes.
   */
  public static Svd randomizedSvd(Tensor a, int count, long seed) {
    return factors(RandomizedSvd.of(value(a), count, seed));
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

  /** The same, where singular values up to {@code relative} times the largest count as zero. */
  public static Tensor pinv(Tensor a, double relative) {
    return tensor(LeastSquares.pinv(value(a), relative));
  }

  /** Solves {@code a v = λ v} for a symmetric or Hermitian a, of which it reads the lower half. */
  public static Eigh eigh(Tensor a) {
    return pairs(Eigenproblems.eigh("eigh", true, value(a)));
  }

  /** Solves {@code a v = λ b v} for a positive definite b. The vectors are orthonormal under b. */
  public static Eigh eigh(Tensor a, Tensor b) {
    return pairs(Eigenproblems.eigh("eigh", true, value(a), value(b)));
  }

  /**
   * As {@link #eigh(Tensor)}, for the ascending eigenvalues {@code from} up to, not with, {@code
   * to}.
   */
  public static Eigh eighSubset(Tensor a, long from, long to) {
    return pairs(Eigenproblems.eigh("eighSubset", from, to, true, value(a)));
  }

  /** As {@link #eighSubset(Tensor, long, long)}, for {@code a v = λ b v}. */
  public static Eigh eighSubset(Tensor a, Tensor b, long from, long to) {
    return pairs(Eigenproblems.eigh("eighSubset", from, to, true, value(a), value(b)));
  }

  /** Returns the values of {@link #eigh(Tensor)} alone. */
  public static Tensor eigvalsh(Tensor a) {
    return tensor(Eigenproblems.eigh("eigvalsh", false, value(a)).getFirst());
  }

  /** Returns the values of {@link #eigh(Tensor, Tensor)} alone. */
  public static Tensor eigvalsh(Tensor a, Tensor b) {
    return tensor(Eigenproblems.eigh("eigvalsh", false, value(a), value(b)).getFirst());
  }

  /** Solves {@code a v = λ v} for any square a. Each matrix must fit on one rank. */
  public static Eig eig(Tensor a) {
    List<Value> pairs = Eigenproblems.eig("eig", value(a), true);
    return new Eig(tensor(pairs.get(0)), tensor(pairs.get(1)));
  }

  /** Returns the values of {@link #eig} alone. */
  public static Tensor eigvals(Tensor a) {
    return tensor(Eigenproblems.eig("eigvals", value(a), false).getFirst());
  }

  /** Returns the lower triangular l with {@code l lᴴ = a}, reading the lower half of a. */
  public static Tensor cholesky(Tensor a) {
    return tensor(Solvers.cholesky(value(a)));
  }

  /** Solves {@code l lᴴ x = b}, for the factor that {@link #cholesky} gave. */
  public static Tensor choSolve(Tensor l, Tensor b) {
    return tensor(Solvers.choSolve(value(l), value(b)));
  }

  /** Factors a square matrix with partial pivoting. A singular one gets a zero on u's diagonal. */
  public static Lu luFactor(Tensor a) {
    List<Value> factors = Solvers.luFactor(value(a));
    return new Lu(tensor(factors.get(0)), tensor(factors.get(1)));
  }

  /**
   * Solves {@code a x = b} with a's factors. Unlike {@link #solve}, it refuses only a zero pivot.
   */
  public static Tensor luSolve(Lu factors, Tensor b) {
    return tensor(Solvers.luSolve(value(factors.lu()), value(factors.pivots()), value(b), false));
  }

  /**
   * Solves {@code t x = b} for the lower or upper triangle t of a, with no zero on its diagonal.
   */
  public static Tensor solveTriangular(Tensor a, Tensor b, boolean lower) {
    return solveTriangular(a, b, lower, false);
  }

  /** The same, where with {@code unitDiagonal} the diagonal counts as ones. */
  public static Tensor solveTriangular(Tensor a, Tensor b, boolean lower, boolean unitDiagonal) {
    return tensor(Solvers.solveTriangular(value(a), value(b), lower, unitDiagonal, false));
  }

  /**
   * Solves {@code a x = b} for a vector or matrix b. A matrix counts as singular if, with its rows
   * and columns scaled alike, its condition number is past what double precision can resolve.
   */
  public static Tensor solve(Tensor a, Tensor b) {
    return tensor(Solvers.solve(value(a), value(b)));
  }

  /** Returns the inverse of a matrix that is not singular in the sense of {@link #solve}. */
  public static Tensor inv(Tensor a) {
    return tensor(Solvers.inv(value(a)));
  }

  /** Returns the determinant: for one matrix, a 0-d tensor. */
  public static Tensor det(Tensor a) {
    return tensor(Solvers.det(value(a)));
  }

  /** Returns the determinant in a form that cannot overflow. */
  public static Slogdet slogdet(Tensor a) {
    List<Value> parts = Solvers.slogdet(value(a));
    return new Slogdet(tensor(parts.get(0)), tensor(parts.get(1)));
  }

  /** Returns the largest singular value over the smallest, or infinity if that is zero. */
  public static Tensor cond(Tensor a) {
    return tensor(SingularValues.cond(value(a)));
  }

  /** Returns the norm of a times that of its inverse, or infinity if there is none. */
  public static Tensor cond(Tensor a, MatrixNorm norm) {
    return switch (norm) {
      case SPECTRAL -> cond(a);
      case NUCLEAR -> tensor(SingularValues.nuclearCond(value(a)));
      case FROBENIUS, ONE, INFINITY ->
          tensor(Solvers.cond(value(a), each -> value(matrixNorm(tensor(each), norm))));
    };
  }

  /** Counts the singular values above max(m, n) rounding errors of the largest, in a's own type. */
  public static Tensor matrixRank(Tensor a) {
    return tensor(SingularValues.rank(value(a)));
  }

  /** Counts the singular values above {@code absolute}. */
  public static Tensor matrixRank(Tensor a, double absolute) {
    return tensor(SingularValues.rank(value(a), absolute));
  }

  /**
   * Multiplies a square matrix by itself, by repeated squaring. A negative exponent inverts it
   * first. For any other, a keeps its type, and may be sparse.
   */
  public static Tensor matrixPower(Tensor a, long exponent) {
    return tensor(a, MatrixFunctions.power(value(a), exponent));
  }

  /** Returns the matrix exponential. */
  public static Tensor expm(Tensor a) {
    return tensor(MatrixFunctions.expm(value(a)));
  }

  private static Tensor matrices(Tensor a, String operation) {
    return tensor(a, Products.requireMatrices(value(a), operation));
  }

  private static Svd factors(SingularValues.Factors svd) {
    return new Svd(tensor(svd.u()), tensor(svd.s()), tensor(svd.vh()));
  }

  private static Eigh pairs(List<Value> pairs) {
    return new Eigh(tensor(pairs.get(0)), tensor(pairs.get(1)));
  }
}
