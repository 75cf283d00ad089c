package dev.tartan.linalg.internal;

import dev.tartan.array.internal.Interruption;
import dev.tartan.array.internal.Parallel;
import java.util.Arrays;
import java.util.List;

/** Runs a routine on one matrix that has at least one element. */
public final class Engines {
  /**
   * A vector's first element of at least this share of its largest is made positive. It is no
   * simple fraction, so that an element of a symmetric vector rarely lies just at it.
   */
  public static final double LEADING_SHARE = 0.6180339887;

  /** Gives the operands, dealt out in blocks of one size. Each call is collective. */
  public interface Operands {
    /** Returns an operand: a copy if it is to be overwritten. */
    Cyclic matrix(int index, boolean overwritten);

    /**
     * Returns a copy of the first operand's transpose: for a row-major one, the cheaper to make.
     */
    Cyclic transposed();

    /** Returns a copy of an operand, whole on every rank. */
    Cyclic whole(int index);

    /** Returns a copy of the last operand, in either form. */
    Cyclic rightSides();
  }

  private Engines() {}

  /** Returns the width of the blocks for a matrix of n columns. One block means plain LAPACK. */
  public static int blockSize(Routine routine, int n, int ranks) {
    boolean spectral = routine instanceof Routine.Eigh || routine instanceof Routine.Svd;
    boolean qr = routine instanceof Routine.Qr;
    int whole = qr ? 32 : Parallel.threads() == 1 ? 384 : 160;
    if (ranks == 1 && (n <= whole || routine instanceof Routine.Eig)) {
      return Math.max(1, n);
    }
    // Wide blocks make fast products; narrow ones keep the panels short and the ranks even.
    int balanced = n / (Math.max(2, ranks) * (spectral || qr ? 5 : 7)) & -32;
    return Math.clamp(balanced, 32, spectral || qr ? 128 : 192);
  }

  /**
   * Returns the results, each dealt out over the team or whole on every rank. Collective.
   *
   * @throws IllegalArgumentException on all ranks, if the routine refuses the matrix
   */
  public static List<Cyclic> run(Routine routine, Team team, Operands in) {
    try (var _ = team.size() > 1 ? Interruption.defer() : Interruption.allow()) {
      return dispatch(routine, in);
    }
  }

  private static List<Cyclic> dispatch(Routine routine, Operands in) {
    return switch (routine) {
      case Routine.Cholesky(String name) -> {
        Cyclic a = finite(in.matrix(0, true), name);
        Cholesky.factor(a, "the matrix");
        a.clearAboveDiagonal();
        yield List.of(a);
      }
      case Routine.LuFactor(String name) -> {
        Lu lu = Lu.factor(finite(in.matrix(0, true), name));
        double[] pivots = new double[lu.matrix().rows()];
        Arrays.setAll(pivots, lu::pivot);
        yield List.of(lu.matrix(), Cyclic.whole(Block.vector(pivots)));
      }
      case Routine.Solver solver -> List.of(solve(solver, in));
      case Routine.Inverse(String name) -> List.of(system(in, name).inverse());
      case Routine.Det(String name, boolean logarithm) -> system(in, name).determinant(logarithm);
      case Routine.Qr(String name, boolean withQ) ->
          Householder.reduced(in.matrix(0, true), name, withQ);
      case Routine.Eigh(String name, boolean generalized, int from, int to, boolean vectors) -> {
        Cyclic a = finite(in.matrix(0, true), name);
        yield generalized
            ? Spectra.eigh(a, finite(in.matrix(1, true), name), from, to, vectors)
            : Spectra.eigh(a, from, to, vectors);
      }
      case Routine.Svd(String name, int count, boolean vectors, boolean signsOnLeft) -> {
        Cyclic a = in.matrix(0, true);
        double size = Magnitudes.largest(Magnitudes.requireFinite(a, name));
        yield Spectra.svd(a, size, count, vectors, signsOnLeft);
      }
      case Routine.Eig(String name, boolean vectors) ->
          GeneralEigenpairs.of(finite(in.matrix(0, true), name).local(), vectors);
    };
  }

  private static Cyclic solve(Routine.Solver solver, Operands in) {
    Cyclic b = finite(in.rightSides(), solver.name());
    switch (solver) {
      case Routine.Solve(String name) -> new LinearSystem(in::transposed, name).solveTransposed(b);
      case Routine.LuSolve(String name, boolean adjoint) ->
          Lu.of(triangular(in, name, false), in.whole(1).local()).solve(op(adjoint), b);
      case Routine.CholeskySolve(String name) -> {
        Triangle l = new Triangle(triangular(in, name, false), true, false);
        l.solve(Blas.PLAIN, b);
        l.solve(Blas.ADJOINT, b);
      }
      case Routine.TriangularSolve(String name, boolean lower, boolean unit, boolean adjoint) ->
          new Triangle(triangular(in, name, unit), lower, unit).solve(op(adjoint), b);
    }
    return b;
  }

  private static LinearSystem system(Operands in, String name) {
    return new LinearSystem(() -> in.matrix(0, true), name);
  }

  private static Cyclic triangular(Operands in, String name, boolean unit) {
    Cyclic a = finite(in.matrix(0, false), name);
    Block diagonal = a.diagonal();
    for (int i = 0; i < diagonal.rows() && !unit; i++) {
      if (diagonal.abs(i, 0) == 0) {
        throw new IllegalArgumentException(
            "the matrix is singular: element " + i + " of its triangle's diagonal is zero");
      }
    }
    return a;
  }

  private static Cyclic finite(Cyclic a, String name) {
    double[] _ = Magnitudes.requireFinite(a, name);
    return a;
  }

  private static char op(boolean adjoint) {
    return adjoint ? Blas.ADJOINT : Blas.PLAIN;
  }
}
