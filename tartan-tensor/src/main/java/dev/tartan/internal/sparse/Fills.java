package dev.tartan.internal.sparse;

import dev.tartan.array.DType;
import dev.tartan.array.internal.IntegerLimits;
import dev.tartan.array.internal.sparse.Scalar;

/** Converts between Java numbers and the fills of sparse tensors. */
public final class Fills {
  private Fills() {}

  /** The fill for a number; for an integer type the infinities are its limits. */
  public static Scalar of(DType dtype, double value) {
    boolean limit = Double.isInfinite(value) && dtype != DType.BOOL;
    Scalar fill = Scalar.of(dtype, value);
    if (IntegerLimits.isIntegral(dtype) && !limit && fill.real() != value) {
      throw doesNotFit(dtype, value);
    }
    return fill;
  }

  /** The fill for an integer, exactly. */
  public static Scalar of(DType dtype, long value) {
    if (IntegerLimits.isIntegral(dtype)
        && (value < IntegerLimits.min(dtype) || value > IntegerLimits.max(dtype))) {
      throw doesNotFit(dtype, value);
    }
    return Scalar.of(dtype, value);
  }

  /** A fill as a real number. */
  public static double toDouble(Scalar fill) {
    if (fill.imaginary() != 0) {
      throw new IllegalArgumentException(
          "the fill " + fill + " is not a real number; take the real and imag parts first");
    }
    return fill.real();
  }

  private static IllegalArgumentException doesNotFit(DType dtype, Number value) {
    return new IllegalArgumentException(
        "a tensor of %s cannot have the fill %s; convert it with astype first"
            .formatted(dtype, value));
  }
}
