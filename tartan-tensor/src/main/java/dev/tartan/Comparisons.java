package dev.tartan;

import static dev.tartan.Elementwise.abs;
import static dev.tartan.Elementwise.equal;
import static dev.tartan.Elementwise.isfinite;
import static dev.tartan.Elementwise.isnan;
import static dev.tartan.Elementwise.lessEqual;
import static dev.tartan.Elementwise.logicalAnd;
import static dev.tartan.Elementwise.logicalOr;
import static dev.tartan.Elementwise.where;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Axes;
import java.util.Arrays;

/**
 * Compares tensors up to rounding, as a test needs. As in NumPy, an element is close if it equals
 * the expected one, or is finite and differs by at most {@code absolute + relative * |expected|}.
 * The elements are compared in double precision. All calls are collective.
 */
public final class Comparisons {
  private static final double RELATIVE = 1e-5;
  private static final double ABSOLUTE = 1e-8;

  private Comparisons() {}

  /** As {@link #allClose(Tensor, Tensor, double, double)}, with tolerances of 1e-5 and 1e-8. */
  public static boolean allClose(Tensor actual, Tensor expected) {
    return allClose(actual, expected, RELATIVE, ABSOLUTE);
  }

  /** Returns whether all elements are close, after broadcasting. NaN is close to nothing. */
  public static boolean allClose(Tensor actual, Tensor expected, double relative, double absolute) {
    try (Scope _ = actual.world().scope()) {
      return Reductions.all(Gaps.of(actual, expected, relative, absolute).close()).toLong() == 1;
    }
  }

  /** As {@link #assertClose(Tensor, Tensor, double, double)}, with tolerances of 1e-5 and 1e-8. */
  public static void assertClose(Tensor actual, Tensor expected) {
    assertClose(actual, expected, RELATIVE, ABSOLUTE);
  }

  /**
   * Checks that the shapes are equal and that all elements are close. Here NaN matches NaN.
   *
   * @throws AssertionError on all ranks, naming the element that is furthest beyond its tolerance
   */
  public static void assertClose(Tensor actual, Tensor expected, double relative, double absolute) {
    if (!Arrays.equals(actual.shape(), expected.shape())) {
      throw new AssertionError(
          "the shape is %s, expected %s"
              .formatted(Axes.format(actual.shape()), Axes.format(expected.shape())));
    }
    try (Scope _ = actual.world().scope()) {
      Gaps gaps = Gaps.of(actual, expected, relative, absolute);
      Tensor matching = logicalOr(gaps.close(), logicalAnd(isnan(actual), isnan(expected)));
      long wrong = actual.size() - Reductions.countNonzero(matching).toLong();
      if (wrong > 0) {
        // A NaN excess counts as the largest.
        Tensor excess = untiled(where(matching, 0, gaps.excess()));
        long[] worst = unravel(Reductions.argmax(excess).toLong(), actual.shape());
        throw new AssertionError(
            "%s of %s elements differ by more than %s + %s * |expected|; the worst, at %s, is %s, expected %s"
                .formatted(
                    wrong,
                    actual.size(),
                    absolute,
                    relative,
                    Arrays.toString(worst),
                    element(actual, worst),
                    element(expected, worst)));
      }
    }
  }

  /** Which elements are close, and by how much each difference exceeds its tolerance. */
  private record Gaps(Tensor close, Tensor excess) {
    static Gaps of(Tensor actual, Tensor expected, double relative, double absolute) {
      if (!(relative >= 0 && absolute >= 0)) {
        throw new IllegalArgumentException(
            "tolerances must be 0 or more, but are " + relative + " and " + absolute);
      }
      Tensor got = widened(actual);
      Tensor wanted = widened(expected);
      Tensor excess = abs(got.sub(wanted)).sub(abs(wanted).mul(relative).add(absolute));
      Tensor finite = logicalAnd(isfinite(got), isfinite(wanted));
      return new Gaps(
          logicalOr(equal(got, wanted), logicalAnd(finite, lessEqual(excess, 0))), excess);
    }

    private static Tensor widened(Tensor tensor) {
      return tensor.astype(tensor.dtype().isComplex() ? DType.COMPLEX128 : DType.FLOAT64);
    }
  }

  /** A tiled tensor has no {@code argmax}. */
  private static Tensor untiled(Tensor tensor) {
    return tensor.isSparse() ? tensor : tensor.toDense();
  }

  private static long[] unravel(long flat, long[] shape) {
    long[] position = new long[shape.length];
    long rest = flat;
    for (int axis = shape.length - 1; axis >= 0; axis--) {
      position[axis] = rest % shape[axis];
      rest /= shape[axis];
    }
    return position;
  }

  private static String element(Tensor tensor, long[] position) {
    Tensor one =
        tensor.get(Arrays.stream(position).mapToObj(Index::at).toArray(Index[]::new)).toDense();
    if (one.dtype().isComplex()) {
      return "(" + Elementwise.real(one).toDouble() + ", " + Elementwise.imag(one).toDouble() + ")";
    }
    return one.dtype().isFloating() ? Double.toString(one.toDouble()) : Long.toString(one.toLong());
  }
}
