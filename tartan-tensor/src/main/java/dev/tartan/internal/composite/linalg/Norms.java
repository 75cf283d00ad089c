package dev.tartan.internal.composite.linalg;

import dev.tartan.array.DType;
import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.internal.composite.Aggregates;
import dev.tartan.internal.op.Value;
import dev.tartan.layout.internal.Distributions;

/** Norms of vectors and matrices. */
public final class Norms {
  private Norms() {}

  public static Value vector(Value x, double p, int... axes) {
    Value values = x.astype(Operands.resultType(x));
    if (p == 2) {
      return Aggregates.norm(values, false, axes);
    }
    Value magnitudes = values.map(Op.ABS);
    if (p == 1) {
      return magnitudes.sum(axes);
    }
    double elements = Distributions.elements(x.distribution());
    if (p == 0 && elements >= 0x1p63) {
      return magnitudes
          .astype(DType.BOOL)
          .astype(DType.FLOAT64)
          .sum(axes)
          .astype(magnitudes.dtype());
    }
    if (p == 0) {
      return Aggregates.countNonzero(magnitudes, false, axes).astype(magnitudes.dtype());
    }
    if (Double.isInfinite(p)) {
      return p > 0
          ? Aggregates.max(magnitudes, false, axes)
          : Aggregates.min(magnitudes, false, axes);
    }
    // Powers of an exponent this small cannot leave the range.
    boolean tame = (p > -0.5 && p < 1) || elements == 0;
    return tame ? root(magnitudes, p, axes) : scaledRoot(magnitudes, p, axes);
  }

  /** Divides by the element that dominates the sum, so that only negligible powers underflow. */
  static Value scaledRoot(Value magnitudes, double p, int... axes) {
    Value extreme =
        (p > 0 ? Aggregates.max(magnitudes, true, axes) : Aggregates.min(magnitudes, true, axes))
            .toDense();
    Value usable = extreme.map(Op.GREATER, 0).map(Op.LOGICAL_AND, extreme.map(Op.ISFINITE));
    Value unit = usable.map(Op.WHERE, extreme, 1);
    Value root = root(magnitudes.div(unit), p, axes);
    return root.mul(unit.reshape(root.shape()));
  }

  private static Value root(Value magnitudes, double p, int... axes) {
    return magnitudes.map(Op.POW, p).sum(axes).map(Op.POW, 1 / p);
  }
}
