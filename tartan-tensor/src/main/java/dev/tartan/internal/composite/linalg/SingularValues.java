package dev.tartan.internal.composite.linalg;

import dev.tartan.array.DType;
import dev.tartan.internal.composite.Draws;
import dev.tartan.internal.composite.Factory;
import dev.tartan.internal.op.Value;
import dev.tartan.linalg.internal.LocalSpectra;
import java.util.List;

/** The singular value decomposition, and the least-squares solutions that it gives. */
public final class SingularValues {
  private static final int OVERSAMPLING = 10;
  private static final int POWER_ITERATIONS = 4;

  /** The factors. */
  public record Svd(Value u, Value s, Value vh) {}

  private SingularValues() {}

  public static Svd svd(Value a) {
    Operands.requireMatrix(a, "svd");
    double unit = Operands.unit(a, "svd");
    Svd svd = inDoublePrecision(Operands.divided(a, unit), "svd");
    return cast(new Svd(svd.u(), svd.s().mul(unit), svd.vh()), Operands.resultType(a));
  }

  static Svd inDoublePrecision(Value a, String operation) {
    Operands.requireMatrix(a, operation);
    if (a.extent(1) >= 2 * a.extent(0) && a.extent(1) > 0) {
      Svd tall = inDoublePrecision(a.transpose(), operation);
      return new Svd(tall.vh().transpose(), tall.s(), tall.u().transpose());
    }
    if (a.extent(0) >= 2 * a.extent(1) && a.extent(0) > 0) {
      Orthogonal.Qr qr = Orthogonal.inDoublePrecision(Operands.denseAndFinite(a, operation));
      Svd top = inDoublePrecision(qr.r(), operation);
      return new Svd(qr.q().matmul(top.u()), top.s(), top.vh());
    }
    DType working = Operands.workingType(Operands.resultType(a));
    List<Value> factors = OnRankZero.run(operation, working, List.of(a), 3, LocalSpectra::svd);
    return new Svd(factors.get(0), factors.get(1), factors.get(2));
  }

  public static Svd randomized(Value a, int count, long seed) {
    Operands.requireMatrix(a, "randomizedSvd");
    long most = Math.min(a.extent(0), a.extent(1));
    if (count < 1 || count > most) {
      throw new IllegalArgumentException(
          "randomizedSvd can find 1 to " + most + " singular values of this matrix, not " + count);
    }
    long width = Math.min(most, (long) count + OVERSAMPLING);
    // Columns shorter than 1 keep the products below the largest singular value.
    Value sketch =
        new Draws(Factory.automatic(a.world()), seed).normal(DType.FLOAT64, a.extent(1), width);
    Value range = orthonormal(a.matmul(sketch.div(8 * Math.sqrt((double) a.extent(1)))));
    for (int i = 0; i < POWER_ITERATIONS; i++) {
      Value corange = orthonormal(Operands.adjoint(Operands.adjoint(range).matmul(a)));
      range = orthonormal(a.matmul(corange));
    }
    Svd small = svd(Operands.adjoint(range).matmul(a));

    Value u = range.matmul(small.u().slice(1, 0, count));
    return cast(
        new Svd(u, small.s().slice(0, 0, count), small.vh().slice(0, 0, count)),
        Operands.resultType(a));
  }

  private static Value orthonormal(Value columns) {
    Value dense = columns.toDense();
    return Orthogonal.inDoublePrecision(
            Operands.divided(dense, Operands.unit(dense, "randomizedSvd")))
        .q();
  }

  private static Svd cast(Svd svd, DType dtype) {
    return new Svd(svd.u().astype(dtype), svd.s().astype(dtype.realType()), svd.vh().astype(dtype));
  }
}
