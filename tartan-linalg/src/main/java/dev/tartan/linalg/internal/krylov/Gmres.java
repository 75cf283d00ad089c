package dev.tartan.linalg.internal.krylov;

import dev.tartan.array.internal.MemoryScope;
import dev.tartan.array.internal.Strided;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.commons.numbers.complex.Complex;
import org.jspecify.annotations.Nullable;

/**
 * One cycle of GMRES. The preconditioner goes on the right, so the residual that is minimised is
 * the true one. A step takes one reduction, or two if Gram-Schmidt is repeated.
 */
final class Gmres implements Method {
  /** Maps (x, y) to (conj(cosine) x + sine y, cosine y - sine x). */
  private record Rotation(Complex cosine, double sine) {
    void apply(Complex[] column, int row) {
      Complex x = column[row];
      Complex y = column[row + 1];
      column[row] = cosine.conj().multiply(x).add(y.multiply(sine));
      column[row + 1] = cosine.multiply(y).subtract(x.multiply(sine));
    }
  }

  private final Space space;
  private final Operator a;
  private final @Nullable Operator m;
  private final Progress progress;
  private final int cycle;
  private final Subspace basis;
  private double operatorNorm;

  Gmres(Space space, Operator a, @Nullable Operator m, Progress progress, int restart) {
    this.space = space;
    this.a = a;
    this.m = m;
    this.progress = progress;
    this.cycle = (int) Math.min(Math.min(restart, progress.stepsLeft()), space.dimension());
    this.basis = new Subspace(space, cycle + 1L, progress);
  }

  @Override
  public boolean isMonotone() {
    return true;
  }

  @Override
  public boolean correct(Strided r, double length, double goal, Strided correction) {
    List<Complex[]> triangle = new ArrayList<>();
    List<Rotation> rotations = new ArrayList<>();
    Complex[] side = new Complex[cycle + 1];
    Arrays.fill(side, Complex.ZERO);
    side[0] = Coefficients.real(length);
    Vectors.scale(basis.row(0), 1 / length, r);
    double norm = length;
    for (int j = 0; j < cycle && norm > goal && progress.stepsLeft() > 0; j++) {
      Subspace.Expansion image;
      try (MemoryScope _ = MemoryScope.open()) {
        image = basis.append(j + 1, a.apply(preconditioned(basis.row(j))), 0);
      }
      Complex[] column = image.along();
      for (int i = 0; i < j; i++) {
        rotations.get(i).apply(column, i);
      }
      double pivot = Math.hypot(column[j].abs(), image.rest());
      operatorNorm = Math.max(operatorNorm, pivot);
      if (pivot <= space.epsilon() * operatorNorm) {
        // The operator is singular on this subspace, so the new vector adds nothing.
        progress.step(norm);
        break;
      }
      rotations.add(new Rotation(column[j].divide(pivot), image.rest() / pivot));
      rotations.getLast().apply(side, j);
      column[j] = Coefficients.real(pivot);
      triangle.add(column);
      norm = side[j + 1].abs();
      progress.step(norm);
    }
    try (MemoryScope _ = MemoryScope.open()) {
      Strided weights = Coefficients.of(space.wideType(), substitute(triangle, side));
      Vectors.addCombinations(
          correction.insertAxis(0), weights.insertAxis(1), basis.rows(0, triangle.size()));
      correction.copyFrom(preconditioned(correction));
    }
    return norm <= goal;
  }

  private Strided preconditioned(Strided x) {
    return m == null ? x : m.apply(x);
  }

  private static Complex[] substitute(List<Complex[]> columns, Complex[] side) {
    Complex[] weights = Arrays.copyOf(side, columns.size());
    for (int j = weights.length - 1; j >= 0; j--) {
      Complex[] column = columns.get(j);
      weights[j] = weights[j].divide(column[j].real());
      for (int i = 0; i < j; i++) {
        weights[i] = weights[i].subtract(column[i].multiply(weights[j]));
      }
    }
    return weights;
  }
}
