package dev.tartan.linalg;

import dev.tartan.Linalg;
import dev.tartan.Sparse;
import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.array.DType;
import dev.tartan.array.NdArray;
import java.util.SplittableRandom;

/** Operators whose spectra are known, and checks that share no code with the solvers. */
final class TestOperators {
  private TestOperators() {}

  /** The tridiagonal matrix with these three numbers. */
  static Tensor band(World world, int n, double below, double diagonal, double above) {
    return Sparse.diags(world, new double[] {below, diagonal, above}, new long[] {-1, 0, 1}, n, n);
  }

  /** Eigenvalue k, from 1, of the second differences of n points. */
  static double mode(int k, int n) {
    return 4 * Math.pow(Math.sin(k * Math.PI / (2 * n + 2)), 2);
  }

  /** A dense Hermitian matrix with these eigenvalues. */
  static NdArray hermitian(SplittableRandom random, DType dtype, double... values) {
    NdArray square = Matrices.random(random, dtype, values.length, values.length);
    NdArray q = Matrices.whole(Linalg.qr(World.local().of(square)).q());
    NdArray h =
        Matrices.product(Matrices.product(q, Matrices.diagonal(values)), Matrices.adjoint(q));
    return dtype.isComplex() ? h : h.real();
  }

  /** Returns {@code |b - a x| / |b|} by a naive loop. */
  static double residual(NdArray a, NdArray x, NdArray b) {
    NdArray image = Matrices.product(a, x.reshape(x.size(), 1));
    double[] real = Matrices.real(b);
    double[] imag = Matrices.imag(b);
    double[] imageReal = Matrices.real(image);
    double[] imageImag = Matrices.imag(image);
    double rest = 0;
    double whole = 0;
    for (int i = 0; i < real.length; i++) {
      rest = Math.hypot(rest, Math.hypot(real[i] - imageReal[i], imag[i] - imageImag[i]));
      whole = Math.hypot(whole, Math.hypot(real[i], imag[i]));
    }
    return rest / whole;
  }
}
