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
    // Powers of an exponent this small cannot leave the range.
    boolean tame = (p > -0.5 && p < 1) || magnitudes.size() == 0;
    return tame ? root(magnitudes, p, axes) : scaledRoot(magnitudes, p, axes);
  }

  /** Divides by the element that dominates the sum, so that only negligible powers underflow. */
  static Tensor scaledRoot(Tensor magnitudes, double p, int... axes) {
    Tensor extreme =
        (p > 0 ? Reductions.max(magnitudes, true, axes) : Reductions.min(magnitudes, true, axes))
            .toDense();
    Tensor usable =
        Elementwise.logicalAnd(Elementwise.greater(extreme, 0), Elementwise.isfinite(extreme));
    Tensor unit = Elementwise.where(usable, extreme, 1);
    Tensor root = root(magnitudes.div(unit), p, axes);
    return root.mul(unit.reshape(root.shape()));
  }

  private static Tensor root(Tensor magnitudes, double p, int... axes) {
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
