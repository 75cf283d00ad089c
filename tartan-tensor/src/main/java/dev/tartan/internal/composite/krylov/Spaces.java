package dev.tartan.internal.composite.krylov;

import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.MemoryScope;
import dev.tartan.internal.op.Value;
import java.util.Arrays;

/** The two spaces between which an operator and its adjoint map. They have one type. */
record Spaces(TensorSpace first, TensorSpace second) {
  /** Follows a vector of the first space there and back. */
  static Spaces of(Request request, TensorOperator there, TensorOperator back, Value vector) {
    TensorSpace second = request.spaceOf(there, vector);
    TensorSpace first;
    try (MemoryScope _ = MemoryScope.open()) {
      first = request.spaceOf(back, second.zeros());
    }
    if (!Arrays.equals(first.shape(), vector.shape())) {
      throw new IllegalArgumentException(
          "the operator of %s and its adjoint turn shape %s into %s, and that into %s"
              .formatted(
                  request.method(),
                  Axes.format(vector.shape()),
                  Axes.format(second.shape()),
                  Axes.format(first.shape())));
    }
    // A function of an operand from a smaller world takes a replicated vector there.
    boolean strayed = !first.world().equals(second.world());
    return new Spaces(
        strayed ? first.replicatedIn(second.world()) : first, second.withType(first.dtype()));
  }
}
