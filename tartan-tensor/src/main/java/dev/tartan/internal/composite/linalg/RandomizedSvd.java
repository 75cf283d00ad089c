package dev.tartan.internal.composite.linalg;

import static dev.tartan.array.DType.FLOAT64;

import dev.tartan.array.DType;
import dev.tartan.internal.composite.Draws;
import dev.tartan.internal.composite.Factory;
import dev.tartan.internal.op.Value;

/** The leading singular triplets, from products with a thin random matrix. */
public final class RandomizedSvd {
  private static final String NAME = "randomizedSvd";
  private static final int OVERSAMPLING = 10;
  private static final int POWER_ITERATIONS = 4;

  private RandomizedSvd() {}

  public static SingularValues.Factors of(Value a, int count, long seed) {
    long most = SingularValues.shorterSide(a, NAME);
    if (count < 1 || count > most) {
      throw new IllegalArgumentException(
          "randomizedSvd can find 1 to " + most + " singular values of this matrix, not " + count);
    }
    long width = Math.min(most, (long) count + OVERSAMPLING);
    Value sketch =
        new Draws(Factory.automatic(a.world()), seed).normal(FLOAT64, Matrices.columns(a), width);
    // Columns shorter than 1 keep the products below the largest singular value.
    Value range = orthonormal(a.matmul(sketch.div(8 * Math.sqrt((double) Matrices.columns(a)))));
    for (int i = 0; i < POWER_ITERATIONS; i++) {
      Value corange = orthonormal(Matrices.adjoint(Matrices.adjoint(range).matmul(a)));
      range = orthonormal(a.matmul(corange));
    }
    SingularValues.Factors small =
        SingularValues.svd(Matrices.adjoint(range).matmul(a).toDense(), NAME).leading(count);
    DType dtype = Operands.resultType(a);
    return new SingularValues.Factors(
        range.matmul(small.u()).astype(dtype),
        small.s().astype(dtype.realType()),
        small.vh().astype(dtype));
  }

  private static Value orthonormal(Value columns) {
    return SingularValues.qr(columns.toDense(), NAME).get(1);
  }
}
