package dev.tartan.linalg.internal.krylov;

import dev.tartan.array.internal.Strided;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Extreme eigenpairs by thick-restart Lanczos, with two reductions a step. */
public final class HermitianPairs extends ThickRestart {
  private final Operator a;

  /** A capacity of 0 stands for the default. */
  public HermitianPairs(
      Space space, Operator a, int count, Spectrum.End end, int capacity, Progress progress) {
    super(space, count, end, capacity, progress);
    this.a = gain.divide(a, space, space);
  }

  /** Returns the values in ascending order. Without a start, it takes a random one. */
  public Spectrum find(@Nullable Strided start) {
    return run(start, true);
  }

  @Override
  double extend(int column) {
    Strided image = a.apply(basis.row(column));
    Subspace.Expansion next = append(basis, column + 1, image, column == kept ? 0 : column - 1);
    setColumn(column, next.along());
    return next.rest();
  }

  @Override
  Ritz ritz(Strided matrix) {
    List<Strided> pairs = Coefficients.eigh(progress.method(), Coefficients.adjoint(matrix));
    double[] values = pairs.getFirst().toDoubleArray();
    return chosen(new Ritz(values, pairs.getLast(), pairs.getLast()), end.order(values));
  }

  @Override
  void rotate(Ritz chosen) {
    basis.combine(chosen.right(), 0);
  }

  @Override
  double residual(int row, double value) {
    return distance(space, a.apply(basis.row(row)), value, basis.row(row));
  }

  @Override
  List<Strided> vectors() {
    return List.of(basis.copy(count));
  }
}
