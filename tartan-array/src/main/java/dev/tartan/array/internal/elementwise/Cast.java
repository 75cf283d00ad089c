package dev.tartan.array.internal.elementwise;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.Warnings;
import java.util.List;

/** Converts elements from one type to another. */
public final class Cast {
  private Cast() {}

  /**
   * Casts between two views of one shape that do not overlap. Integers wrap, fractions and
   * imaginary parts are cut off, and whatever is not zero is true.
   */
  public static void cast(Strided source, Strided target) {
    warnOfLoss(source.dtype(), target.dtype());
    Kernel kernel = Kernels.cast(source.dtype(), target.dtype());
    Driver.evaluate(new Expression(kernel, List.of(source)), target);
  }

  /** Warns once if a cast cuts off imaginary parts. */
  public static void warnOfLoss(DType from, DType to) {
    if (from.isComplex() && !to.isComplex() && to != DType.BOOL) {
      Warnings.once(
          "casting complex values to a real type discards their imaginary parts; take their real parts first if that is meant");
    }
  }
}
