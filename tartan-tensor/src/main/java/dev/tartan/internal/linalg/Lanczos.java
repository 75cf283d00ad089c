package dev.tartan.internal.linalg;

import static dev.tartan.array.DType.FLOAT32;
import static dev.tartan.array.DType.FLOAT64;

import dev.tartan.Elementwise;
import dev.tartan.Krylov.Tridiagonal;
import dev.tartan.Shapes;
import dev.tartan.Tensor;
import dev.tartan.array.internal.Strided;
import dev.tartan.internal.DenseTensor;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.internal.Distributions;

/** The Lanczos process. The basis grows in place, a row for each vector. */
public final class Lanczos {
  /** What is left of a product counts as nothing below this many rounding errors. */
  private static final double BREAKDOWN_ERRORS = 100;

  private final DenseTensor first;
  private final Strided rows;

  private Lanczos(DenseTensor first, long capacity) {
    this.first = first;
    this.rows = first.world().newShard(first.dtype(), stacked(capacity));
  }

  public static Tridiagonal run(LinearOperator a, Tensor start, int steps) {
    if (steps < 1) {
      throw new IllegalArgumentException("lanczos needs at least 1 step, not " + steps);
    }
    DenseTensor first = a.workingCopy(start);
    double largest = Operands.largest(first);
    if (!(largest > 0) || Double.isInfinite(largest)) {
      throw new IllegalArgumentException("lanczos cannot start from a vector of norm " + largest);
    }
    Tensor direction = first.div(largest);
    long capacity = Math.min(steps, first.size());
    Lanczos lanczos = new Lanczos(first, capacity);
    lanczos.store(0, direction.div(length(direction)));
    return lanczos.iterate(a, capacity);
  }

  private Tridiagonal iterate(LinearOperator a, long capacity) {
    double epsilon = first.dtype().realType() == FLOAT32 ? Math.ulp(1f) : Math.ulp(1.0);
    Strided matrix = Strided.zeros(FLOAT64, capacity, capacity);
    double largest = 0;
    long count = 1;
    for (; ; count++) {
      try (var _ = first.world().scope()) {
        DenseTensor last = first.withShard(rows.select(0, count - 1));
        Tensor image = a.apply(last);
        double diagonal = ConjugateGradients.inner(last, image);
        if (!Double.isFinite(diagonal)) {
          throw new IllegalArgumentException("the operator gave NaN or infinity in step " + count);
        }
        matrix.setDouble(diagonal, count - 1, count - 1);
        if (count == capacity) {
          break;
        }
        // Once is not enough when most of the vector cancels.
        Tensor rest = withoutSpanOf(basis(count), withoutSpanOf(basis(count), image));
        double length = length(rest);
        largest = Math.max(largest, Math.hypot(diagonal, length));
        if (length <= BREAKDOWN_ERRORS * epsilon * largest) {
          break;
        }
        matrix.setDouble(length, count - 1, count);
        matrix.setDouble(length, count, count - 1);
        store(count, rest.div(length));
      }
    }
    Strided used = matrix.slice(0, 0, count).slice(1, 0, count).astype(first.dtype().realType());
    return new Tridiagonal(
        Shapes.moveAxis(basis(count), 0, -1), DenseTensor.replicated(first.world(), used));
  }

  private static double length(Tensor vector) {
    return Norms.scaledRoot(Elementwise.abs(vector), 2).toDouble();
  }

  private static Tensor withoutSpanOf(Tensor basis, Tensor vector) {
    Tensor overlaps = Products.tensordot(basis, Operands.conjugate(vector), vector.ndim());
    return vector.sub(Products.tensordot(Operands.conjugate(overlaps), basis, 1));
  }

  private void store(long row, Tensor vector) {
    rows.select(0, row).copyFrom(vector.redistribute(first.distribution()).local());
  }

  private Tensor basis(long count) {
    return new DenseTensor(first.world(), stacked(count), rows.slice(0, 0, count));
  }

  private Distribution stacked(long count) {
    return Distributions.insertAxis(first.distribution(), 0, count);
  }
}
