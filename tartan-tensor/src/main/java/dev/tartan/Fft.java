package dev.tartan;

import static dev.tartan.internal.TensorHandle.tensor;
import static dev.tartan.internal.TensorHandle.value;

import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.fft.Kind;
import dev.tartan.internal.exec.dense.fft.Transforms;
import dev.tartan.internal.op.Interpreters;

/**
 * Discrete Fourier transforms of dense tensors, of any length, as in {@code numpy.fft}: the forward
 * transform is not scaled, and the inverse divides by the length.
 *
 * <p>All are collective and return new tensors. Each line is computed in double precision. The
 * result has single precision for FLOAT32 or COMPLEX64 input. A transformed axis that is cut gives
 * its ranks to another axis, and the result keeps that distribution, which saves an exchange.
 */
public final class Fft {
  private Fft() {}

  /** Transforms the last axis. */
  public static Tensor fft(Tensor x) {
    return fftn(x, -1);
  }

  /** Transforms the last axis, first cropped or padded with zeros to {@code length}. */
  public static Tensor fft(Tensor x, long length) {
    return tensor(Transforms.transform(value(x), new int[] {-1}, Kind.FORWARD, length));
  }

  /** Undoes {@link #fft(Tensor)}. */
  public static Tensor ifft(Tensor x) {
    return ifftn(x, -1);
  }

  /**
   * As {@link #ifft(Tensor)}, with the last axis cropped or padded with zeros to {@code length}.
   */
  public static Tensor ifft(Tensor x, long length) {
    return tensor(Transforms.transform(value(x), new int[] {-1}, Kind.INVERSE, length));
  }

  /** Transforms the last axis of a real tensor, keeping n / 2 + 1 of its n frequencies. */
  public static Tensor rfft(Tensor x) {
    return rfftn(x, -1);
  }

  /**
   * As {@link #rfft(Tensor)}, with the last axis cropped or padded with zeros to {@code length}.
   */
  public static Tensor rfft(Tensor x, long length) {
    return tensor(Transforms.transform(value(x), new int[] {-1}, Kind.FROM_REAL, length));
  }

  /**
   * Undoes {@link #rfft(Tensor)} of a tensor whose last axis had the given length. Frequencies
   * after the first {@code length / 2 + 1} are dropped, and missing ones count as zero.
   */
  public static Tensor irfft(Tensor x, long length) {
    return irfftn(x, length, new int[] {-1});
  }

  /**
   * Transforms a Hermitian signal of the given length, whose first half is the last axis. The
   * result is real. The axis is cropped or padded as in {@link #irfft}.
   */
  public static Tensor hfft(Tensor x, long length) {
    return tensor(
        Interpreters.steps(
            value(x), () -> value(irfft(conjugate(x), length)).mul((double) length)));
  }

  /** Undoes {@link #hfft}, for a real tensor. */
  public static Tensor ihfft(Tensor x) {
    return ihfft(x, x.ndim() == 0 ? 1 : x.extent(-1));
  }

  /**
   * As {@link #ihfft(Tensor)}, with the last axis cropped or padded with zeros to {@code length}.
   */
  public static Tensor ihfft(Tensor x, long length) {
    return tensor(
        Interpreters.steps(value(x), () -> value(conjugate(rfft(x, length))).div((double) length)));
  }

  /** Transforms {@code axes}, or all if none are given. */
  public static Tensor fftn(Tensor x, int... axes) {
    return tensor(Transforms.transform(value(x), axes, Kind.FORWARD));
  }

  /** Undoes {@link #fftn}. */
  public static Tensor ifftn(Tensor x, int... axes) {
    return tensor(Transforms.transform(value(x), axes, Kind.INVERSE));
  }

  /** As {@link #fftn} for a real tensor, keeping n / 2 + 1 frequencies of the last axis named. */
  public static Tensor rfftn(Tensor x, int... axes) {
    return tensor(Transforms.transform(value(x), axes, Kind.FROM_REAL));
  }

  /**
   * Undoes {@link #rfftn} of a tensor whose last axis named had the given length. That axis is
   * cropped or padded as in {@link #irfft}.
   */
  public static Tensor irfftn(Tensor x, long length, int... axes) {
    return tensor(Transforms.transform(value(x), axes, Kind.TO_REAL, length));
  }

  /** Returns the frequency of each of n results, for samples that lie {@code spacing} apart. */
  public static Tensor fftfreq(TensorFactory factory, long n, double spacing) {
    return factory.fromFunction(
        at -> (double) (2 * at[0] < n ? at[0] : at[0] - n) / ((double) n * spacing), n);
  }

  /** As {@link #fftfreq}, for the n / 2 + 1 results of {@link #rfft(Tensor)}. */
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

  private static Tensor conjugate(Tensor x) {
    return x.dtype().isComplex() ? Elementwise.conj(x) : x;
  }

  private static Tensor rollByHalf(Tensor x, int[] axes, int direction) {
    Tensor rolled = x;
    for (int axis : Axes.namedOrAll(axes, x.ndim())) {
      rolled = Shapes.roll(rolled, direction * (x.extent(axis) / 2), axis);
    }
    return rolled;
  }
}
