package dev.tartan.internal.composite;

import dev.tartan.array.DType;
import dev.tartan.array.internal.IntegerLimits;
import dev.tartan.array.internal.sparse.Scalar;

/** Converts between Java numbers and elements or fills. */
public final class Fills {
  private Fills() {}

  /** An element, refusing a value that an integer type cannot hold once its fraction is dropped. */
  public static Scalar element(DType dtype, double value) {
    if (!dtype.isInteger()) {
      return Scalar.of(dtype, dtype == DType.BOOL && value != 0 ? 1 : value);
    }
    if (!(value >= -0x1p63 && value < 0x1p63)) {
      throw new IllegalArgumentException(value + " is out of range for " + dtype);
    }
    return element(dtype, (long) value);
  }

  /** An element, refusing a value that an integer type cannot hold. */
  public static Scalar element(DType dtype, long value) {
    if (dtype.isInteger()
        && (value < IntegerLimits.min(dtype) || value > IntegerLimits.max(dtype))) {
      throw new IllegalArgumentException(value + " is out of range for " + dtype);
    }
    return Scalar.of(dtype, dtype == DType.BOOL && value != 0 ? 1 : value);
  }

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
