package dev.tartan.internal.linalg;

import static dev.tartan.array.DType.FLOAT32;

import dev.tartan.Index;
import dev.tartan.Indexing;
import dev.tartan.Linalg.Qr;
import dev.tartan.Linalg.Svd;
import dev.tartan.Tensor;
import dev.tartan.array.DType;
import java.util.Arrays;
import java.util.List;

/** The singular value decomposition, and the least-squares solutions that it gives. */
public final class SingularValues {
  private static final int OVERSAMPLING = 10;
  private static final int POWER_ITERATIONS = 4;

  private SingularValues() {}

  public static Svd svd(Tensor a) {
    return cast(inDoublePrecision(a, "svd"), Operands.resultType(a));
  }

  private static Svd inDoublePrecision(Tensor a, String operation) {
    Operands.requireMatrix(a, operation);
    if (a.extent(1) >= 2 * a.extent(0) && a.extent(1) > 0) {
      Svd tall = inDoublePrecision(a.transpose(), operation);
      return new Svd(tall.vh().transpose(), tall.s(), tall.u().transpose());
    }
    if (a.extent(0) >= 2 * a.extent(1) && a.extent(0) > 0) {
      Qr qr = Tsqr.inDoublePrecision(Operands.denseAndFinite(a, operation));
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
    Tensor range = orthonormal(a.matmul(a.world().random(seed).normal(a.extent(1), width)));
    for (int i = 0; i < POWER_ITERATIONS; i++) {
      Tensor corange = orthonormal(Operands.adjoint(Operands.adjoint(range).matmul(a)));
      range = orthonormal(a.matmul(corange));
    }
    Svd small = inDoublePrecision(Operands.adjoint(range).matmul(a), "randomizedSvd");
    Index kept = Index.to(count);
    Tensor u = range.matmul(Indexing.get(small.u(), Index.all(), kept));
    return cast(
        new Svd(u, Indexing.get(small.s(), kept), Indexing.get(small.vh(), kept)),
        Operands.resultType(a));
  }

  private static Tensor orthonormal(Tensor columns) {
    return Tsqr.inDoublePrecision(Operands.denseAndFinite(columns.toDense(), "randomizedSvd")).q();
  }

  public static Tensor lstsq(Tensor a, Tensor b) {
    Operands.requireMatrix(a, "lstsq");
    Operands.requireRightSide(a, b, "lstsq");
    Svd svd = inDoublePrecision(a, "lstsq");
    Tensor projected = Operands.adjoint(svd.u()).matmul(b);
    return scaledRightVectors(a, svd).matmul(projected).astype(Operands.resultType(a, b));
  }

  public static Tensor pinv(Tensor a) {
    Svd svd = inDoublePrecision(a, "pinv");
    return scaledRightVectors(a, svd)
        .matmul(Operands.adjoint(svd.u()))
        .astype(Operands.resultType(a));
  }

  /** Returns {@code v diag(1 / s)}, with zero for the values that are only rounding error. */
  private static Tensor scaledRightVectors(Tensor a, Svd svd) {
    double[] values = svd.s().toDoubleArray();
    double epsilon = a.dtype().realType() == FLOAT32 ? Math.ulp(1f) : Math.ulp(1.0);
    double cutOff =
        epsilon
            * (double) Math.max(a.extent(0), a.extent(1))
            * Arrays.stream(values).max().orElse(0);
    double[] inverses =
        Arrays.stream(values).map(value -> value > cutOff ? 1 / value : 0).toArray();
    return Operands.adjoint(svd.vh()).mul(a.world().replicated().of(inverses));
  }

  private static Svd cast(Svd svd, DType dtype) {
    return new Svd(svd.u().astype(dtype), svd.s().astype(dtype.realType()), svd.vh().astype(dtype));
  }
}
