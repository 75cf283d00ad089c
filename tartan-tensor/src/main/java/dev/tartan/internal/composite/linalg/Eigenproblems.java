package dev.tartan.internal.composite.linalg;

import dev.tartan.array.internal.Axes;
import dev.tartan.internal.op.Value;
import dev.tartan.linalg.internal.Routine;
import java.util.List;
import java.util.function.Function;

/** Eigenvalues, each followed by their vectors if those are wanted. */
public final class Eigenproblems {
  private Eigenproblems() {}

  /** Takes one matrix, or two for the generalised problem. */
  public static List<Value> eigh(String name, boolean vectors, Value... matrices) {
    return eigh(
        name, 0, Matrices.rows(Matrices.requireSquare(matrices[0], name)), vectors, matrices);
  }

  public static List<Value> eigh(
      String name, long from, long to, boolean vectors, Value... matrices) {
    Value a = Matrices.requireSquare(matrices[0], name);
    Value b = Matrices.requireSquare(matrices[matrices.length - 1], name);
    long n = Matrices.rows(a);
    if (Matrices.rows(b) != n) {
      throw new IllegalArgumentException(
          "%s needs two matrices of one shape, not %s and %s"
              .formatted(name, Axes.format(a.shape()), Axes.format(b.shape())));
    }
    if (from < 0 || from > to || to > n) {
      throw new IllegalArgumentException(
          "%s cannot find eigenvalues %d to %d of a matrix of order %d"
              .formatted(name, from, to, n));
    }
    var routine =
        new Routine.Eigh(
            name, matrices.length == 2, (int) from, Math.clamp(to, 0, Integer.MAX_VALUE), vectors);
    Function<Value[], List<Value>> whole =
        dense -> Routines.apply(routine, Operands.resultType(a, b), dense);
    return TiledMatrices.are(matrices)
        ? TiledMatrices.decompose(name, true, by -> by.eigh(routine), whole, matrices)
        : whole.apply(matrices);
  }

  public static List<Value> eig(String name, Value a, boolean vectors) {
    return Routines.apply(
        new Routine.Eig(name, vectors), Operands.resultType(a), Matrices.requireSquare(a, name));
  }
}
