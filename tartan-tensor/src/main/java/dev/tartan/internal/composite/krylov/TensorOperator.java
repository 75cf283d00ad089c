package dev.tartan.internal.composite.krylov;

import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.sparse.Scalar;
import dev.tartan.internal.composite.Factory;
import dev.tartan.internal.composite.linalg.Matmul;
import dev.tartan.internal.composite.linalg.Operands;
import dev.tartan.internal.op.Value;
import dev.tartan.internal.op.Worlds;
import java.util.List;
import java.util.function.UnaryOperator;

/** A linear operator as the user gave it: a matrix, a function, or a ready-made preconditioner. */
public sealed interface TensorOperator {
  /** Returns the image of a vector that never changes. */
  Value image(Value x);

  /** A matrix, or its conjugate transpose. */
  record Matrix(Value matrix, boolean adjoint) implements TensorOperator {
    public static Matrix of(Value matrix, String method) {
      if (matrix.ndim() != 2) {
        throw new IllegalArgumentException(
            method + " needs a matrix, not shape " + Axes.format(matrix.shape()));
      }
      return new Matrix(matrix, false);
    }

    /**
     * Checks a right side, which may have columns if that is allowed. A matrix from a smaller world
     * is compared between the ranks now, and not at every step.
     */
    public Matrix beside(Value side, boolean columns, String method) {
      if (side.ndim() < 1
          || side.ndim() > (columns ? 2 : 1)
          || side.extent(0) != matrix.extent(0)) {
        throw new IllegalArgumentException(
            "%s needs a vector of %d elements, not shape %s"
                .formatted(method, matrix.extent(0), Axes.format(side.shape())));
      }
      return new Matrix(Worlds.common(List.of(matrix, side)).getFirst(), adjoint);
    }

    public Matrix conjugateTranspose() {
      return new Matrix(matrix, !adjoint);
    }

    /** Returns zeros of the shape and type of a vector that the matrix takes. */
    public Value vector() {
      return Factory.automatic(matrix.world())
          .filled(Scalar.zero(Operands.resultType(matrix)), matrix.extent(1));
    }

    @Override
    public Value image(Value x) {
      return adjoint
          ? Operands.conjugate(Matmul.of(Operands.conjugate(x), matrix).toDense())
          : Matmul.of(matrix, x).toDense();
    }
  }

  /** A user's function. It gets copies, since a tensor that it can see must never change. */
  record Function(UnaryOperator<Value> function) implements TensorOperator {
    @Override
    public Value image(Value x) {
      return function.apply(x).toDense();
    }
  }

  /** Multiplies a vector, or each column of a matrix, by the elements of another. */
  record Diagonal(Value elements) implements TensorOperator {
    @Override
    public Value image(Value x) {
      requireColumns(x, elements.size());
      return x.toDense().mul(x.ndim() == 1 ? elements : elements.insertAxis(1));
    }
  }

  /** Solves with each rank's factors, for a vector or each column of a matrix. */
  record Factored(BlockFactors factors) implements TensorOperator {
    @Override
    public Value image(Value x) {
      return factors.solve(requireColumns(x, factors.order()));
    }
  }

  private static Value requireColumns(Value x, long order) {
    if (x.ndim() < 1 || x.ndim() > 2 || x.extent(0) != order) {
      throw new IllegalArgumentException(
          "a preconditioner of order %d cannot take shape %s"
              .formatted(order, Axes.format(x.shape())));
    }
    return x;
  }
}
