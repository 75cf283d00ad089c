package dev.tartan.internal.composite.krylov;

import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.internal.composite.Searches;
import dev.tartan.internal.composite.linalg.Operands;
import dev.tartan.internal.op.Interpreters;
import dev.tartan.internal.op.Value;
import dev.tartan.internal.op.View;
import java.util.function.Supplier;

/** Builds the ready-made preconditioners. To a gradient they are constants. */
public final class Preconditioners {
  private Preconditioners() {}

  public static TensorOperator jacobi(Value a) {
    return new TensorOperator.Diagonal(
        build(
            "jacobi",
            a,
            () -> {
              Value diagonal = new View.Diagonal(0, 0, 1).on(a).toDense();
              Value inverse = diagonal.astype(Operands.resultType(a)).map(Op.RECIPROCAL);
              Value usable =
                  inverse.map(Op.ISFINITE).map(Op.LOGICAL_AND, diagonal.map(Op.ISFINITE));
              Value bad = Searches.flatNonzero(usable.map(Op.LOGICAL_NOT), "jacobi");
              if (bad.size() > 0) {
                throw new IllegalArgumentException(
                    ("jacobi divides by the diagonal, but element %d of it is zero or not finite;"
                            + " blockJacobi takes zeros")
                        .formatted((long) bad.select(0, 0).toDouble()));
              }
              return inverse;
            }));
  }

  public static TensorOperator blockJacobi(Value a) {
    return new TensorOperator.Factored(build("blockJacobi", a, () -> BlockFactors.of(a)));
  }

  private static <T> T build(String name, Value a, Supplier<T> steps) {
    Operands.requireSquare(a, name);
    Request.requireEager(name, "it reads the elements of its matrix");
    return Interpreters.unwatched(() -> Interpreters.steps(a, steps));
  }
}
