package dev.tartan.linalg.internal.krylov;

import dev.tartan.array.internal.Strided;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The largest singular triplets by thick-restart Golub-Kahan bidiagonalisation. It never forms
 * {@code aᴴ a}, which would lose the digits of the smaller values.
 */
public final class SingularTriplets extends ThickRestart {
  private final Space range;
  private final Operator a;
  private final Operator adjoint;
  private final Subspace left;

  /** The operator maps the smaller space to the larger. A capacity of 0 stands for the default. */
  public SingularTriplets(
      Space smaller,
      Space larger,
      Operator forth,
      Operator back,
      int count,
      int capacity,
      Progress progress) {
    super(smaller, count, Spectrum.End.LARGEST, capacity, progress);
    this.range = larger;
    this.a = gain.divide(forth, smaller, larger);
    this.adjoint = gain.divide(back, larger, smaller);
    this.left = new Subspace(larger, this.capacity, progress);
  }

  /** Returns the values in descending order. Without a start, it takes a random one. */
  public Spectrum find(@Nullable Strided start) {
    return run(start, false);
  }

  @Override
  double extend(int column) {
    Strided image = a.apply(basis.row(column));
    Subspace.Expansion u = append(left, column, image, column == kept ? 0 : column - 1);
    setColumn(column, u.along());
    projected.real().setDouble(u.rest(), column, column);
    return append(basis, column + 1, adjoint.apply(left.row(column)), column).rest();
  }

  @Override
  Ritz ritz(Strided matrix) {
    List<Strided> svd = Coefficients.svd(progress.method(), matrix);
    return new Ritz(svd.get(0).toDoubleArray(), Coefficients.adjoint(svd.get(2)), svd.get(1));
  }

  @Override
  void rotate(Ritz chosen) {
    basis.combine(chosen.right(), 0);
    left.combine(chosen.left(), 0);
  }

  @Override
  double residual(int row, double value) {
    return Math.max(
        distance(range, a.apply(basis.row(row)), value, left.row(row)),
        distance(space, adjoint.apply(left.row(row)), value, basis.row(row)));
  }

  @Override
  List<Strided> vectors() {
    return List.of(basis.copy(count), left.copy(count));
  }
}
