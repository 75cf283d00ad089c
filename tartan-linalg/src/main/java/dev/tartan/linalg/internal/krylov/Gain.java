package dev.tartan.linalg.internal.krylov;

import static dev.tartan.array.DType.FLOAT32;

import dev.tartan.array.internal.Interruption;
import dev.tartan.array.internal.Strided;
import org.jspecify.annotations.Nullable;

/**
 * Divides an operator by a power of two near its norm, so that squares of its images stay in range.
 * The first image that is not zero decides, and most operators are left as they are.
 */
final class Gain {
  private static final int ORDINARY_SINGLE = 12;
  private static final int ORDINARY_DOUBLE = 60;

  /** The first image is taken again of a vector so many powers of two smaller, if it overflowed. */
  private static final int HEADROOM = 40;

  private final String subject;
  private boolean decided;
  private int exponent;

  /** The subject is what a message calls the operator, such as "gmres's preconditioner". */
  Gain(String subject) {
    this.subject = subject;
  }

  /** Returns a preconditioner at an ordinary scale, which makes no difference to a method. */
  static @Nullable Operator preconditioner(String method, @Nullable Operator m, Space space) {
    return m == null ? null : new Gain("the preconditioner of " + method).divide(m, space, space);
  }

  /** Returns the power of two that the operator is divided by. */
  int exponent() {
    return exponent;
  }

  /** Returns a number that scales with the divided operator as it is for the given one. */
  double restored(double number) {
    return Math.scalb(number, exponent);
  }

  /** Returns the divided operator. An operator and its adjoint may share one gain. */
  Operator divide(Operator a, Space inputs, Space outputs) {
    return new Operator() {
      @Override
      public Strided apply(Strided x) {
        Interruption.check();
        if (!decided) {
          Strided image = a.apply(x);
          decide(a, inputs, outputs, x, outputs.largest(image));
          if (exponent == 0) {
            return image;
          }
        }
        // Half goes before the product, so that the product is in range.
        int half = exponent / 2;
        return shifted(a.apply(shifted(x, -half)), half - exponent);
      }

      @Override
      public void applyToRows(Strided rows, Strided images) {
        if (decided && exponent == 0) {
          Interruption.check();
          a.applyToRows(rows, images);
        } else {
          Operator.super.applyToRows(rows, images);
        }
      }

      @Override
      public @Nullable Strided diagonal() {
        return decided && exponent == 0 ? a.diagonal() : null;
      }
    };
  }

  private void decide(Operator a, Space inputs, Space outputs, Strided x, double largest) {
    int room = Double.isFinite(largest) ? 0 : HEADROOM;
    double size = room == 0 ? largest : outputs.largest(a.apply(shifted(x, -room)));
    if (!Double.isFinite(size)) {
      throw new IllegalArgumentException(subject + " gave NaN or infinity");
    }
    if (size > 0) {
      int found = Vectors.exponent(size) + room - Vectors.exponent(inputs.largest(x));
      int ordinary = outputs.dtype().realType() == FLOAT32 ? ORDINARY_SINGLE : ORDINARY_DOUBLE;
      exponent = Math.abs(found) <= ordinary ? 0 : found;
      decided = true;
    }
  }

  private static Strided shifted(Strided x, int by) {
    if (by == 0) {
      return x;
    }
    Strided copy = Strided.emptyLike(x, x.dtype());
    Vectors.shift(copy, by, x);
    return copy;
  }
}
