package dev.tartan;

import static dev.tartan.internal.TensorHandle.tensor;
import static dev.tartan.internal.TensorHandle.value;

import dev.tartan.array.NdArray;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.stencil.Taps;
import dev.tartan.internal.composite.Formulae;
import java.util.Arrays;

/**
 * A weighted sum of each element's neighbours, as {@code scipy.ndimage.correlate}. Beyond the edges
 * of the tensor lie zeros, unless an axis is {@link #periodic}. A stencil is an immutable value.
 *
 * {@snippet :
 * Stencil laplacian = Stencil.of(new double[] {0, 1, 0, 1, -4, 1, 0, 1, 0}, 3, 3).periodic();
 * Tensor curvature = laplacian.apply(field);
 * }
 */
public final class Stencil {
  private final Taps taps;
  private final boolean[] periodic;

  private Stencil(Taps taps, boolean[] periodic) {
    this.taps = taps;
    this.periodic = periodic;
  }

  /**
   * Copies row-major weights, which are 1-d if no shape is given. Each extent is odd, and the
   * middle weight is that of the element itself. A weight of zero costs nothing. Not collective.
   */
  public static Stencil of(double[] weights, long... shape) {
    Taps taps = Taps.of(NdArray.of(weights, shape));
    return new Stencil(taps, new boolean[taps.ndim()]);
  }

  /** Returns this stencil with {@code axes}, or all if none are given, wrapping. Not collective. */
  public Stencil periodic(int... axes) {
    boolean[] wraps = periodic.clone();
    if (axes.length == 0) {
      Arrays.fill(wraps, true);
    }
    for (int axis : Axes.distinct(axes, wraps.length)) {
      wraps[axis] = true;
    }
    return new Stencil(taps, wraps);
  }

  /**
   * Returns the sums for a dense tensor, as FLOAT64 if it holds integers. Collective: ranks
   * exchange halos with their neighbours, and pass over their shards once.
   */
  public Tensor apply(Tensor x) {
    if (x.ndim() != taps.ndim()) {
      throw new IllegalArgumentException(
          "a stencil of %d axes cannot take shape %s"
              .formatted(taps.ndim(), Axes.format(x.shape())));
    }
    return tensor(Formulae.correlate(value(x), taps, periodic));
  }
}
