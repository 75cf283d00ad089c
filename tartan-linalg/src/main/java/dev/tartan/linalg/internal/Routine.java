package dev.tartan.linalg.internal;

import dev.tartan.linalg.internal.Output.Kind;
import java.util.List;

/**
 * A function of an m by n matrix, as a value. Some take more operands, of which the last may be a
 * matrix of right sides. {@link Engines} runs them, on one rank or many.
 */
public sealed interface Routine {
  /** Returns the name by which users know it. */
  String name();

  /** Describes the results. The last operand has {@code sides} columns. */
  List<Output> outputs(long m, long n, long sides);

  /** The lower factor, from the lower half. */
  record Cholesky(String name) implements Routine {
    @Override
    public List<Output> outputs(long m, long n, long sides) {
      return List.of(Output.matrix(n, n));
    }
  }

  /** Both factors in one matrix, and the row interchanges. */
  record LuFactor(String name) implements Routine {
    @Override
    public List<Output> outputs(long m, long n, long sides) {
      return List.of(Output.matrix(n, n), Output.of(Kind.INDEX, n));
    }
  }

  /** What gives the solution for its last operand. */
  sealed interface Solver extends Routine {
    @Override
    default List<Output> outputs(long m, long n, long sides) {
      return List.of(Output.matrix(n, sides));
    }
  }

  /** Of a matrix and right sides. */
  record Solve(String name) implements Solver {}

  /** Of the factors, the interchanges as a column, and right sides. */
  record LuSolve(String name, boolean adjoint) implements Solver {}

  /** Of the lower factor and right sides. */
  record CholeskySolve(String name) implements Solver {}

  /** Of a matrix, of which one half is read, and right sides. */
  record TriangularSolve(String name, boolean lower, boolean unit, boolean adjoint)
      implements Solver {}

  /** Refuses what {@link Solve} refuses. */
  record Inverse(String name) implements Routine {
    @Override
    public List<Output> outputs(long m, long n, long sides) {
      return List.of(Output.matrix(n, n));
    }
  }

  /** The determinant; or else its sign, and the logarithm of its magnitude. */
  record Det(String name, boolean logarithm) implements Routine {
    @Override
    public List<Output> outputs(long m, long n, long sides) {
      Output number = Output.of(Kind.LIKE_OPERANDS);
      return logarithm ? List.of(number, Output.of(Kind.REAL)) : List.of(number);
    }
  }

  /** The reduced r, and then q if it is wanted. */
  record Qr(String name, boolean withQ) implements Routine {
    @Override
    public List<Output> outputs(long m, long n, long sides) {
      Output r = Output.matrix(Math.min(m, n), n);
      return withQ ? List.of(r, Output.matrix(m, Math.min(m, n))) : List.of(r);
    }
  }

  /** A range of the ascending eigenvalues, and their vectors. A second operand is the metric. */
  record Eigh(String name, boolean generalized, int from, int to, boolean vectors)
      implements Routine {
    @Override
    public List<Output> outputs(long m, long n, long sides) {
      Output values = Output.of(Kind.REAL, to - from);
      return vectors ? List.of(values, Output.matrix(n, to - from)) : List.of(values);
    }
  }

  /**
   * The largest singular values of a matrix that is not wide, and then u and vh.
   *
   * @param signsOnLeft whether the columns of u get a positive leading element, or the rows of vh
   */
  record Svd(String name, int count, boolean vectors, boolean signsOnLeft) implements Routine {
    @Override
    public List<Output> outputs(long m, long n, long sides) {
      Output values = Output.of(Kind.REAL, count);
      Output vh = new Output(Kind.LIKE_OPERANDS, List.of((long) count, n), true);
      return vectors ? List.of(values, Output.matrix(m, count), vh) : List.of(values);
    }
  }

  /** The eigenvalues of any square matrix, and their vectors. It runs on one rank. */
  record Eig(String name, boolean vectors) implements Routine {
    @Override
    public List<Output> outputs(long m, long n, long sides) {
      Output values = Output.of(Kind.COMPLEX, n);
      return vectors ? List.of(values, Output.of(Kind.COMPLEX, n, n)) : List.of(values);
    }
  }
}
