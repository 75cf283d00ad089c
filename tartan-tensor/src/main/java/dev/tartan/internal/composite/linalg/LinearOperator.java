package dev.tartan.internal.composite.linalg;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.Interruption;
import dev.tartan.internal.exec.common.Temporaries;
import dev.tartan.internal.exec.dense.DenseShard;
import dev.tartan.internal.op.Value;
import dev.tartan.internal.op.Worlds;
import dev.tartan.layout.Distribution;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;

/** An operator that a solver may apply to vectors that it goes on to overwrite. */
public final class LinearOperator {
  private final UnaryOperator<Value> function;

  /** A user's function may expect the type that it has been given so far. */
  private final boolean takesAnyType;

  private LinearOperator(UnaryOperator<Value> function, boolean takesAnyType) {
    this.takesAnyType = takesAnyType;
    this.function = function;
  }

  public static LinearOperator of(Value matrix, Value vector, String operation) {
    Operands.requireSquare(matrix, operation);
    if (!Arrays.equals(vector.shape(), new long[] {matrix.extent(0)})) {
      throw new IllegalArgumentException(
          "%s needs a vector of %d elements, not shape %s"
              .formatted(operation, matrix.extent(0), Axes.format(vector.shape())));
    }
    // A matrix from a smaller world is compared between the ranks once, and not at every step.
    Value present = Worlds.common(List.of(matrix, vector)).getFirst();
    return new LinearOperator(x -> Matmul.of(present, x), true);
  }

  public static LinearOperator of(UnaryOperator<Value> function) {
    return new LinearOperator(
        x -> {
          Value image = function.apply(x);
          if (!Arrays.equals(image.shape(), x.shape())) {
            throw new IllegalArgumentException(
                "the operator turned shape %s into %s"
                    .formatted(Axes.format(x.shape()), Axes.format(image.shape())));
          }
          return image;
        },
        false);
  }

  /** Returns the product with a vector that never changes. */
  public Value image(Value x) {
    return function.apply(x).toDense();
  }

  /** A user's function gets copies, since a tensor that it can see must never change. */
  private DenseShard product(DenseShard x) {
    return DenseShard.of(image(takesAnyType ? x : x.withArray(x.array().copy())));
  }

  /** Returns the product in the distribution of {@code x}. */
  DenseShard apply(DenseShard x) {
    Interruption.check();
    Value image = product(x);
    // A function of an operand from a smaller world takes a replicated vector there.
    if (!image.world().equals(x.world())) {
      image = Worlds.visit(image, x.world(), x.world().size() > 1);
    }
    return DenseShard.of(image.redistribute(x.distribution()));
  }

  /** Returns {@code b - a x} in double precision, and the product too where that can be had. */
  Value residual(Value b, DenseShard x) {
    DType wide = Operands.workingType(x.dtype());
    return b.astype(wide).sub(apply(takesAnyType ? (DenseShard) x.astype(wide) : x));
  }

  /** Returns a copy to overwrite, with the type and distribution that products come in. */
  DenseShard workingCopy(Value vector) {
    return Temporaries.freed(
        () -> {
          DenseShard given =
              DenseShard.of(
                  vector
                      .toDense()
                      .astype(Operands.resultType(vector))
                      .computed("an iterative solver"));
          DenseShard image = product(given);
          DType dtype = Operands.resultType(given, image);
          Distribution distribution = image.distribution();
          Value beside = Worlds.common(List.of(given, image)).getFirst();
          return DenseShard.of(beside.astype(dtype)).copiedTo(distribution);
        });
  }
}
