package dev.tartan.internal.composite.linalg;

import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.array.internal.sparse.Scalar;
import dev.tartan.internal.op.Create;
import dev.tartan.internal.op.Expr;
import dev.tartan.internal.op.Fold;
import dev.tartan.internal.op.Value;
import dev.tartan.internal.op.View;
import java.util.Arrays;
import java.util.Locale;

/** Small operations on the last two axes of a stack of matrices. */
final class Matrices {
  private Matrices() {}

  static Value requireSquare(Value a, String operation) {
    if (a.ndim() < 2 || rows(a) != columns(a)) {
      throw new IllegalArgumentException(
          operation
              + " needs a square matrix or a stack of them, not shape "
              + Axes.format(a.shape()));
    }
    return a;
  }

  static long rows(Value a) {
    return a.extent(a.ndim() - 2);
  }

  static long columns(Value a) {
    return a.extent(a.ndim() - 1);
  }

  static long[] stack(Value a) {
    return Arrays.copyOf(a.shape(), a.ndim() - 2);
  }

  static long[] shape(long[] stack, long rows, long columns) {
    long[] shape = Arrays.copyOf(stack, stack.length + 2);
    shape[stack.length] = rows;
    shape[stack.length + 1] = columns;
    return shape;
  }

  static Value times(Value a, Value b) {
    return a.matmul(b);
  }

  static Value transposed(Value a) {
    return a.swapAxes(-2, -1);
  }

  static Value adjoint(Value a) {
    return transposed(Operands.conjugate(a));
  }

  /** Returns vectors as matrices of one row, which scale the columns of others. */
  static Value asRow(Value vectors) {
    return vectors.insertAxis(vectors.ndim() - 1);
  }

  static Value asColumn(Value vectors) {
    return vectors.insertAxis(vectors.ndim());
  }

  /** Returns numbers as matrices of one element. */
  static Value asMatrix(Value numbers) {
    return asColumn(asColumn(numbers));
  }

  static Value where(Value condition, Object chosen, Object other) {
    return condition.map(Op.WHERE, chosen, other);
  }

  /** Marks the diagonal that starts in a row, in a shape that broadcasts against a. */
  static Value onDiagonal(Value a, long firstRow) {
    return Create.lanes(a, a.ndim() - 2).map(Op.EQUAL, Create.lanes(a, a.ndim() - 1).add(firstRow));
  }

  /** Keeps the lower triangle, with or without the diagonal, and puts zeros elsewhere. */
  static Value lower(Value a, boolean diagonal) {
    return new View.Triangle(true, diagonal ? 0 : -1).on(a);
  }

  static Value upper(Value a, boolean diagonal) {
    return new View.Triangle(false, diagonal ? 0 : 1).on(a);
  }

  /** Returns identities in the shape and type of a. */
  static Value identity(Value a) {
    return onDiagonal(a, 0).astype(a.dtype()).broadcastTo(a.shape());
  }

  static Value zerosLike(Value model) {
    return new Create(
            model.distribution(), model.dtype(), new Create.Constant(Scalar.zero(model.dtype())))
        .in(model.world());
  }

  static Value diagonal(Value a) {
    return new View.Diagonal(0, a.ndim() - 2, a.ndim() - 1).on(a);
  }

  static Value fold(Fold.Kind kind, Value x, boolean keepDims, int... axes) {
    String name = kind.name().toLowerCase(Locale.ROOT);
    return Fold.over(kind, name, new Expr.Input(0, x.dtype()), x.ndim(), keepDims, axes).on(x);
  }

  /** Returns the largest magnitudes along some axes, which are kept. */
  static Value largest(Value x, int... axes) {
    return fold(Fold.Kind.MAX, x.map(Op.ABS), true, axes);
  }

  /** Reads whether any element is true. Collective. */
  static boolean any(Value flags) {
    return fold(Fold.Kind.ANY, flags, false).toDouble() != 0;
  }
}
