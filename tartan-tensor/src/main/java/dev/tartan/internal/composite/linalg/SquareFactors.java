package dev.tartan.internal.composite.linalg;

import dev.tartan.array.internal.sparse.Scalar;
import dev.tartan.internal.composite.Factory;
import dev.tartan.internal.composite.Rearrangements;
import dev.tartan.internal.op.Interpreters;
import dev.tartan.internal.op.Opaque;
import dev.tartan.internal.op.TensorType;
import dev.tartan.internal.op.Value;
import java.util.List;

/** Extends the reduced factors of QR and the SVD to unitary matrices. */
public final class SquareFactors {
  private SquareFactors() {}

  /** Returns r and q. */
  public static List<Value> qr(Value a, String name) {
    return Interpreters.steps(
        a,
        () -> {
          List<Value> reduced = SingularValues.qr(a, name);
          Value r = reduced.getFirst();
          long[] below =
              Matrices.shape(
                  Matrices.stack(r), Matrices.rows(a) - Matrices.rows(r), Matrices.columns(r));
          Value zeros = Factory.automatic(r.world()).filled(Scalar.zero(r.dtype()), below);
          return List.of(
              Rearrangements.concat(List.of(r, zeros), r.ndim() - 2),
              completed(reduced.getLast(), name));
        });
  }

  /** Returns u, s and vh. */
  public static List<Value> svd(Value a, String name) {
    return Interpreters.steps(
        a,
        () -> {
          SingularValues.Factors reduced = SingularValues.svd(a, name);
          Value vh = Matrices.transposed(completed(Matrices.transposed(reduced.vh()), name));
          return List.of(completed(reduced.u(), name), reduced.s(), vh);
        });
  }

  /** The new columns are not unique, so they have no derivative. */
  private static Value completed(Value columns, String name) {
    long order = Matrices.rows(columns);
    long[] square = Matrices.shape(Matrices.stack(columns), order, order);
    if (Matrices.columns(columns) == order) {
      return columns;
    }
    return Opaque.one(
        name,
        List.of(),
        TensorType.dense(columns.dtype(), square),
        in -> {
          Value given = in.getFirst();
          long known = Matrices.columns(given);
          int last = given.ndim() - 1;
          Value zeros = Factory.automatic(given.world()).filled(Scalar.zero(given.dtype()), square);
          // Householder's q is unitary, even for a matrix of less than full rank.
          Value padded =
              Rearrangements.concat(List.of(given, zeros.slice(last, known, order - known)), last);
          Value q = SingularValues.qr(padded, name).getLast();
          return Rearrangements.concat(List.of(given, q.slice(last, known, order - known)), last);
        },
        columns);
  }
}
