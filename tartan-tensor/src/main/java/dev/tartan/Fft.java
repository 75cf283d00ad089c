package dev.tartan;

import dev.tartan.internal.fft.Transforms;

/**
 * Discrete Fourier transforms of dense tensors, of any length, as in {@code numpy.fft}: the forward
 * transform is not scaled, and the inverse divides by the length.
 *
 * <p>All are collective and return new tensors. They compute in double precision, and return single
 * precision for FLOAT32 or COMPLEX64 input. A transformed axis that is cut gives its ranks to
 * another axis, and the result keeps that distribution, which saves an exchange.
 */
public final class Fft {
  private Fft() {}

  /** Transforms the last axis. */
  public static Tensor fft(Tensor x) {
    return fftn(x, -1);
  }

  /** Undoes {@link #fft}. */
  public static Tensor ifft(Tensor x) {
    return ifftn(x, -1);
  }

  /** Transforms the last axis of a real tensor, keeping n / 2 + 1 of its n frequencies. */
  public static Tensor rfft(Tensor x) {
    return rfftn(x, -1);
  }

  /** Undoes {@link #rfft} of a tensor whose last axis had the given length. */
  public static Tensor irfft(Tensor x, long length) {
    return irfftn(x, length, new int[] {-1});
  }

  /** Transforms {@code axes}, or all if none are given. */
  public static Tensor fftn(Tensor x, int... axes) {
    return Transforms.complex(x, axes, false);
  }

  /** Undoes {@link #fftn}. */
  public static Tensor ifftn(Tensor x, int... axes) {
    return Transforms.complex(x, axes, true);
  }

  /** As {@link #fftn} for a real tensor, keeping n / 2 + 1 frequencies of the last axis named. */
  public static Tensor rfftn(Tensor x, int... axes) {
    return Transforms.fromReal(x, axes);
  }

  /** Undoes {@link #rfftn} of a tensor whose last axis named had the given length. */
  public static Tensor irfftn(Tensor x, long length, int... axes) {
    return Transforms.toReal(x, length, axes);
  }

  /** Returns the frequency of each of n results, for samples that lie {@code spacing} apart. */
  public static Tensor fftfreq(TensorFactory factory, long n, double spacing) {
    return factory.fromFunction(
        at -> (double) (2 * at[0] < n ? at[0] : at[0] - n) / ((double) n * spacing), n);
  }

  /** As {@link #fftfreq}, for the n / 2 + 1 results of {@link #rfft}. */
  public static Tensor rfftfreq(TensorFactory factory, long n, double spacing) {
    return factory.fromFunction(at -> (double) at[0] / ((double) n * spacing), n / 2 + 1);
  }

  /** Rolls frequency zero to the middle of {@code axes}, or of all if none are given. */
  public static Tensor fftshift(Tensor x, int... axes) {
    return rollByHalf(x, axes, 1);
  }

  /** Undoes {@link #fftshift}. */
  public static Tensor ifftshift(Tensor x, int... axes) {
    return rollByHalf(x, axes, -1);
  }

  private static Tensor rollByHalf(Tensor x, int[] axes, int direction) {
    Tensor rolled = x;
    for (int axis : Transforms.namedOrAll(axes, x.ndim())) {
      rolled = Shapes.roll(rolled, direction * (x.extent(axis) / 2), axis);
    }
    return rolled;
  }
}
