package dev.tartan.linalg.internal.krylov;

import dev.tartan.array.internal.Strided;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Some eigenvalues or singular values.
 *
 * @param vectors a row for each value: the eigenvectors, or the right and then the left vectors
 * @param residual the largest norm of a residual, computed from the vectors
 */
public record Spectrum(Strided values, List<Strided> vectors, double residual, boolean converged) {
  /** The part of the spectrum that is wanted. */
  public enum End {
    SMALLEST,
    LARGEST,
    LARGEST_MAGNITUDE;

    /** Returns a number that is greater for a value that is wanted more. */
    double merit(double value) {
      return switch (this) {
        case SMALLEST -> -value;
        case LARGEST -> value;
        case LARGEST_MAGNITUDE -> Math.abs(value);
      };
    }

    /** Returns the positions of some values, the most wanted first. */
    int[] order(double[] values) {
      return IntStream.range(0, values.length)
          .boxed()
          .sorted(Comparator.comparingDouble(i -> -merit(values[i])))
          .mapToInt(Integer::intValue)
          .toArray();
    }
  }

  /** A residual of so many rounding errors of the operator's norm is as good as any can be. */
  private static final double ROUNDING_ERRORS = 200;

  /** Returns the residual that a pair may have. */
  static double allowed(double value, double tolerance, double operatorNorm, Space space) {
    return Math.max(tolerance * Math.abs(value), ROUNDING_ERRORS * space.epsilon() * operatorNorm);
  }

  static void requireCount(int count, Space space, Progress progress) {
    if (count < 1 || count > space.dimension()) {
      throw new IllegalArgumentException(
          "%s can find 1 to %d values of this operator, not %d"
              .formatted(progress.method(), space.dimension(), count));
    }
  }
}
