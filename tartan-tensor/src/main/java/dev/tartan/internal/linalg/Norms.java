package dev.tartan.internal.linalg;

import dev.tartan.Elementwise;
import dev.tartan.Linalg.MatrixNorm;
import dev.tartan.Reductions;
import dev.tartan.Tensor;
import dev.tartan.array.internal.reduce.Reduction;
import dev.tartan.internal.reduce.Reduce;

/** Norms of vectors and matrices. */
public final class Norms {
  private Norms() {}

  public static Tensor vector(Tensor x, double p, int... axes) {
    Tensor values = x.astype(Operands.resultType(x));
    if (p == 2) {
      return Reduce.apply(Reduction.NORM, values, 0, false, axes);
    }
    Tensor magnitudes = Elementwise.abs(values);
    if (p == 1) {
      return magnitudes.sum(axes);
    }
    if (p == 0) {
      return Reductions.countNonzero(magnitudes, axes).astype(magnitudes.dtype());
    }
    if (Double.isInfinite(p)) {
      return p > 0 ? magnitudes.max(axes) : magnitudes.min(axes);
    }
    return Elementwise.pow(Elementwise.pow(magnitudes, p).sum(axes), 1 / p);
  }

  public static Tensor matrix(Tensor a, MatrixNorm norm) {
    Products.requireMatrices(a, "matrixNorm");
    return switch (norm) {
      case FROBENIUS -> vector(a, 2, -2, -1);
      case ONE -> vector(a, 1, -2).max(-1);
      case INFINITY -> vector(a, 1, -1).max(-1);
      case SPECTRAL -> SingularValues.svd(a).s().max();
      case NUCLEAR -> SingularValues.svd(a).s().sum();
    };
  }
}
