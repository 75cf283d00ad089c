package dev.tartan.array.internal.elementwise;

import dev.tartan.array.internal.Strided;
import java.util.List;

/** Converts elements from one type to another. */
public final class Cast {
  private Cast() {}

  /**
   * Casts between two views of one shape that do not overlap. Integers wrap, fractions and
   * imaginary parts are cut off, and whatever is not zero is true.
   */
  public static void cast(Strided source, Strided target) {
    Kernel kernel = Kernels.cast(source.dtype(), target.dtype());
    Driver.evaluate(new Expression(kernel, List.of(source)), target);
  }
}
