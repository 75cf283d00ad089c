package dev.tartan.internal.composite.krylov;

import static dev.tartan.array.DType.FLOAT64;

import dev.tartan.array.internal.MemoryScope;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.array.internal.elementwise.Ufunc;
import dev.tartan.internal.op.Value;
import dev.tartan.linalg.internal.krylov.Operator;
import org.jspecify.annotations.Nullable;

/** A user's operator, applied to the ranks' parts of vectors that a method goes on to overwrite. */
final class BoundOperator implements Operator {
  private final TensorOperator operator;
  private final TensorSpace domain;
  private final TensorSpace range;
  private final String role;
  private final @Nullable Strided diagonal;

  /** The name is what a message calls the operator. */
  BoundOperator(TensorOperator operator, TensorSpace domain, TensorSpace range, String name) {
    this.operator = operator;
    this.domain = domain;
    this.range = range;
    this.role = "the result of " + name;
    this.diagonal =
        operator instanceof TensorOperator.Diagonal(Value elements) && domain.shape().length == 1
            ? domain.part(elements, name)
            : null;
  }

  static @Nullable BoundOperator within(
      TensorSpace space, @Nullable TensorOperator operator, String name) {
    return operator == null ? null : new BoundOperator(operator, space, space, name);
  }

  @Override
  public Strided apply(Strided x) {
    if (diagonal != null) {
      return Ufunc.apply(Op.MULTIPLY, diagonal, x);
    }
    Value seen = domain.tensor(operator instanceof TensorOperator.Function ? x.copy() : x);
    return range.part(operator.image(seen), role, x.dtype());
  }

  /** A function may expect the type that it has been given so far. */
  @Override
  public Strided applyPrecisely(Strided x) {
    return apply(operator instanceof TensorOperator.Matrix ? x.as(x.dtype().promote(FLOAT64)) : x);
  }

  /** A matrix is read once for all the vectors. */
  @Override
  public void applyToRows(Strided rows, Strided images) {
    if (operator instanceof TensorOperator.Matrix && domain.shape().length == 1) {
      try (MemoryScope _ = MemoryScope.open()) {
        images.copyFrom(range.rows(operator.image(domain.columns(rows)).swapAxes(0, 1), role));
      }
    } else {
      Operator.super.applyToRows(rows, images);
    }
  }

  @Override
  public @Nullable Strided diagonal() {
    return diagonal;
  }
}
