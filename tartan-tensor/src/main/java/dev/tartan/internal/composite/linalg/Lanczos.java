package dev.tartan.internal.composite.linalg;

import static dev.tartan.array.DType.FLOAT32;
import static dev.tartan.array.DType.FLOAT64;

import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.MemoryScope;
import dev.tartan.array.internal.Strided;
import dev.tartan.internal.composite.Aggregates;
import dev.tartan.internal.exec.common.Temporaries;
import dev.tartan.internal.exec.dense.DenseShard;
import dev.tartan.internal.op.Value;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.internal.Distributions;
import java.util.List;

/** The Lanczos process. The basis grows in place, a row for each vector. */
public final class Lanczos {
  /** The basis, and the operator in it. */
  public record Tridiagonal(Value basis, Value matrix) implements Temporaries.Parts {
    @Override
    public List<?> parts() {
      return List.of(basis, matrix);
    }
  }

  /** What is left of a product counts as nothing below this many rounding errors. */
  private static final double BREAKDOWN_ERRORS = 100;

  private final DenseShard first;
  private final Strided rows;

  private Lanczos(DenseShard first, long capacity) {
    this.first = first;
    this.rows = first.world().newShard(first.dtype(), stacked(capacity));
  }

  public static Tridiagonal run(LinearOperator a, Value start, int steps) {
    if (steps < 1) {
      throw new IllegalArgumentException("lanczos needs at least 1 step, not " + steps);
    }
    DenseShard first = a.workingCopy(start);
    double largest = Operands.largest(first);
    if (!(largest > 0) || Double.isInfinite(largest)) {
      throw new IllegalArgumentException("lanczos cannot start from a vector of norm " + largest);
    }
    Value direction = first.div(largest);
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
      try (MemoryScope _ = MemoryScope.open()) {
        DenseShard last = first.withArray(rows.select(0, count - 1));
        Value image = a.apply(last);
        double diagonal = ConjugateGradients.inner(last, image);
        if (!Double.isFinite(diagonal)) {
          throw new IllegalArgumentException("the operator gave NaN or infinity in step " + count);
        }
        matrix.setDouble(diagonal, count - 1, count - 1);
        if (count == capacity) {
          break;
        }
        // Once is not enough when most of the vector cancels.
        Value rest = withoutSpanOf(basis(count), withoutSpanOf(basis(count), image));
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
        basis(count).transpose(Axes.moving(first.ndim() + 1, first.ndim(), 0)),
        DenseShard.replicated(first.world(), used));
  }

  private static double length(Value vector) {
    return Aggregates.norm(vector, false).toDouble();
  }

  private static Value withoutSpanOf(Value basis, Value vector) {
    Value overlaps = Products.tensordot(basis, Operands.conjugate(vector), vector.ndim());
    return vector.sub(Products.tensordot(Operands.conjugate(overlaps), basis, 1));
  }

  private void store(long row, Value vector) {
    rows.select(0, row).copyFrom(DenseShard.of(vector.redistribute(first.distribution())).array());
  }

  private Value basis(long count) {
    return new DenseShard(first.world(), stacked(count), rows.slice(0, 0, count));
  }

  private Distribution stacked(long count) {
    return Distributions.insertAxis(first.distribution(), 0, count);
  }
}
