package dev.tartan.internal.linalg;

import dev.tartan.Scope;
import dev.tartan.Tensor;
import dev.tartan.array.DType;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.Strided;
import dev.tartan.internal.DenseTensor;
import dev.tartan.layout.Distribution;
import java.util.Arrays;
import java.util.function.UnaryOperator;

/** An operator that a solver may apply to vectors that it goes on to overwrite. */
public final class LinearOperator {
  private final UnaryOperator<DenseTensor> product;

  /** A user's function may expect the type that it has been given so far. */
  private final boolean takesAnyType;

  private LinearOperator(UnaryOperator<DenseTensor> product, boolean takesAnyType) {
    this.takesAnyType = takesAnyType;
    this.product = product;
  }

  public static LinearOperator of(Tensor matrix, Tensor vector, String operation) {
    Operands.requireSquare(matrix, operation);
    if (!Arrays.equals(vector.shape(), new long[] {matrix.extent(0)})) {
      throw new IllegalArgumentException(
          "%s needs a vector of %d elements, not shape %s"
              .formatted(operation, matrix.extent(0), Axes.format(vector.shape())));
    }
    return new LinearOperator(x -> (DenseTensor) matrix.matmul(x).toDense(), true);
  }

  /** The function gets copies, since a tensor that it can see must never change. */
  public static LinearOperator of(UnaryOperator<Tensor> function) {
    return new LinearOperator(
        x -> {
          Tensor image = function.apply(x.withShard(x.shard().copy()));
          if (!Arrays.equals(image.shape(), x.shape())) {
            throw new IllegalArgumentException(
                "the operator turned shape %s into %s"
                    .formatted(Axes.format(x.shape()), Axes.format(image.shape())));
          }
          return (DenseTensor) image.toDense();
        },
        false);
  }

  /** Returns the product in the distribution of {@code x}. */
  DenseTensor apply(DenseTensor x) {
    return product.apply(x).redistribute(x.distribution());
  }

  /** Returns {@code b - a x} in double precision, and the product too where that can be had. */
  Tensor residual(Tensor b, DenseTensor x) {
    DType wide = Operands.workingType(x.dtype());
    return b.astype(wide).sub(apply(takesAnyType ? (DenseTensor) x.astype(wide) : x));
  }

  /** Returns a copy to overwrite, with the type and distribution that products come in. */
  DenseTensor workingCopy(Tensor vector) {
    try (Scope scope = vector.world().scope()) {
      DenseTensor given = (DenseTensor) vector.toDense().astype(Operands.resultType(vector));
      DenseTensor image = product.apply(given);
      DType dtype = Operands.resultType(given, image);
      Distribution distribution = image.distribution();
      Strided shard = image.world().newShard(dtype, distribution);
      shard.copyFrom(given.redistribute(distribution).shard());
      return (DenseTensor) scope.keep(image.withShard(shard));
    }
  }
}
