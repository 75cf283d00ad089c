package dev.tartan.internal.linalg;

import dev.tartan.Index;
import dev.tartan.Indexing;
import dev.tartan.Linalg.Qr;
import dev.tartan.Linalg.Svd;
import dev.tartan.Tensor;
import dev.tartan.array.DType;
import dev.tartan.linalg.internal.LocalSpectra;
import java.util.List;

/** The singular value decomposition, and the least-squares solutions that it gives. */
public final class SingularValues {
  private static final int OVERSAMPLING = 10;
  private static final int POWER_ITERATIONS = 4;

  private SingularValues() {}

  public static Svd svd(Tensor a) {
    Operands.requireMatrix(a, "svd");
    double unit = Operands.unit(a, "svd");
    Svd svd = inDoublePrecision(Operands.divided(a, unit), "svd");
    return cast(new Svd(svd.u(), svd.s().mul(unit), svd.vh()), Operands.resultType(a));
  }

  static Svd inDoublePrecision(Tensor a, String operation) {
    Operands.requireMatrix(a, operation);
    if (a.extent(1) >= 2 * a.extent(0) && a.extent(1) > 0) {
      Svd tall = inDoublePrecision(a.transpose(), operation);
      return new Svd(tall.vh().transpose(), tall.s(), tall.u().transpose());
    }
    if (a.extent(0) >= 2 * a.extent(1) && a.extent(0) > 0) {
      Qr qr = Orthogonal.inDoublePrecision(Operands.denseAndFinite(a, operation));
      Svd top = inDoublePrecision(qr.r(), operation);
      return new Svd(qr.q().matmul(top.u()), top.s(), top.vh());
    }
    DType working = Operands.workingType(Operands.resultType(a));
    List<Tensor> factors = OnRankZero.run(operation, working, List.of(a), 3, LocalSpectra::svd);
    return new Svd(factors.get(0), factors.get(1), factors.get(2));
  }

  public static Svd randomized(Tensor a, int count, long seed) {
    Operands.requireMatrix(a, "randomizedSvd");
    long most = Math.min(a.extent(0), a.extent(1));
    if (count < 1 || count > most) {
      throw new IllegalArgumentException(
          "randomizedSvd can find 1 to " + most + " singular values of this matrix, not " + count);
    }
    long width = Math.min(most, (long) count + OVERSAMPLING);
    // Columns shorter than 1 keep the products below the largest singular value.
    Tensor sketch = a.world().random(seed).normal(a.extent(1), width);
    Tensor range = orthonormal(a.matmul(sketch.div(8 * Math.sqrt((double) a.extent(1)))));
    for (int i = 0; i < POWER_ITERATIONS; i++) {
      Tensor corange = orthonormal(Operands.adjoint(Operands.adjoint(range).matmul(a)));
      range = orthonormal(a.matmul(corange));
    }
    Svd small = svd(Operands.adjoint(range).matmul(a));
    Index kept = Index.to(count);
    Tensor u = range.matmul(Indexing.get(small.u(), Index.all(), kept));
    return cast(
        new Svd(u, Indexing.get(small.s(), kept), Indexing.get(small.vh(), kept)),
        Operands.resultType(a));
  }

  private static Tensor orthonormal(Tensor columns) {
    Tensor dense = columns.toDense();
    return Orthogonal.inDoublePrecision(
            Operands.divided(dense, Operands.unit(dense, "randomizedSvd")))
        .q();
  }

  private static Svd cast(Svd svd, DType dtype) {
    return new Svd(svd.u().astype(dtype), svd.s().astype(dtype.realType()), svd.vh().astype(dtype));
  }
}
