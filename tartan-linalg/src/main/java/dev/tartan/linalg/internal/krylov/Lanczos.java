package dev.tartan.linalg.internal.krylov;

import static dev.tartan.array.DType.FLOAT64;

import dev.tartan.array.internal.MemoryScope;
import dev.tartan.array.internal.Strided;

/** The Lanczos process for a fixed number of steps, with full reorthogonalisation. */
public final class Lanczos {
  /** The basis, a row for each vector, and the operator in it. */
  public record Tridiagonal(Strided rows, Strided matrix) {}

  /** What is left of a product counts as nothing below this many rounding errors. */
  private static final double BREAKDOWN_ERRORS = 100;

  private Lanczos() {}

  public static Tridiagonal run(Space space, Operator given, Strided start, Progress progress) {
    int capacity = (int) Math.min(progress.stepsLeft(), space.dimension());
    Gain gain = progress.operatorGain();
    Operator a = gain.divide(given, space, space);
    Subspace basis = new Subspace(space, capacity + 1L, progress);
    basis.start(0, start);
    Strided matrix = Strided.zeros(FLOAT64, capacity + 1L, capacity + 1L);
    double largest = 0;
    double rest;
    int count = 0;
    do {
      try (MemoryScope _ = MemoryScope.open()) {
        Subspace.Expansion image = basis.append(count + 1, a.apply(basis.row(count)), count - 1);
        double diagonal = image.along()[count].real();
        rest = image.rest();
        largest = Math.max(largest, Math.hypot(diagonal, rest));
        matrix.setDouble(gain.restored(diagonal), count, count);
        matrix.setDouble(gain.restored(rest), count, count + 1L);
        matrix.setDouble(gain.restored(rest), count + 1L, count);
      }
      progress.step(rest);
    } while (++count < capacity && rest > BREAKDOWN_ERRORS * space.epsilon() * largest);
    return new Tridiagonal(
        basis.rows(0, count),
        Coefficients.corner(matrix, count, count).astype(space.dtype().realType()));
  }
}
