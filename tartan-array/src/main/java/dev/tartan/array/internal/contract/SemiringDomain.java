package dev.tartan.array.internal.contract;

import dev.tartan.array.DType;
import dev.tartan.array.internal.MemoryScope;
import dev.tartan.array.internal.SemiringOps;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.Warnings;
import dev.tartan.array.internal.elementwise.Expression;
import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.array.internal.reduce.Folds;
import java.util.stream.IntStream;

/** Warns of numbers on which a semiring's laws fail. Only max-times has any: the negative ones. */
public final class SemiringDomain {
  private SemiringDomain() {}

  /** Warns once if the semiring is not defined for one of these elements. */
  public static void check(SemiringOps semiring, Strided elements) {
    if (semiring.kind() == SemiringOps.Kind.MAX_TIMES && elements.size() > 0) {
      int[] axes = IntStream.range(0, elements.ndim()).toArray();
      try (MemoryScope _ = MemoryScope.open()) {
        check(
            semiring,
            Folds.fold(Op.FMIN, Expression.of(elements, DType.FLOAT64), DType.FLOAT64, axes)
                .reshape()
                .getDouble());
      }
    }
  }

  /** Warns once if the semiring is not defined for this number. */
  public static void check(SemiringOps semiring, double element) {
    if (semiring.kind() == SemiringOps.Kind.MAX_TIMES && element < 0) {
      Warnings.once(
          "max-times got a negative number, for which it is not defined: every maximum starts"
              + " from 0, so negative products are lost");
    }
  }
}
