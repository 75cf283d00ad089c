package dev.tartan.internal.composite.linalg;

import dev.tartan.array.internal.Axes;
import dev.tartan.internal.composite.Aggregates;
import dev.tartan.internal.composite.Rearrangements;
import dev.tartan.internal.op.Contract;
import dev.tartan.internal.op.Interpreters;
import dev.tartan.internal.op.Value;
import dev.tartan.plan.internal.spec.Spec;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** NumPy's named products, written as einsums. */
public final class Products {

  private static final int LATIN_LETTERS = 26;
  private static final int MORE_LETTERS = 0x4E00;

  private Products() {}

  public static Value tensordot(Value a, Value b, int count) {
    if (count < 0 || count > Math.min(a.ndim(), b.ndim())) {
      throw new IllegalArgumentException(
          "tensordot cannot sum over " + count + " axes of " + shapes(a, b));
    }
    return tensordot(a, b, range(a.ndim() - count, a.ndim()), range(0, count));
  }

  public static Value tensordot(Value a, Value b, int[] aAxes, int[] bAxes) {
    if (aAxes.length != bAxes.length) {
      throw new IllegalArgumentException(
          "tensordot cannot pair axes %s with %s"
              .formatted(Arrays.toString(aAxes), Arrays.toString(bAxes)));
    }
    int[] left = Axes.distinct(aAxes, a.ndim());
    int[] right = Axes.distinct(bAxes, b.ndim());
    int[] bLabels = range(a.ndim(), a.ndim() + b.ndim());
    for (int i = 0; i < left.length; i++) {
      requireSameExtent(a, left[i], b, right[i]);
      bLabels[right[i]] = left[i];
    }
    IntStream kept =
        IntStream.concat(
            IntStream.range(0, a.ndim())
                .filter(axis -> Arrays.stream(left).noneMatch(i -> i == axis)),
            Arrays.stream(bLabels).filter(label -> label >= a.ndim()));
    return einsum(a, b, bLabels, kept.toArray());
  }

  public static Value dot(Value a, Value b) {
    if (a.ndim() == 0 || b.ndim() == 0) {
      return a.mul(b);
    }
    if (a.ndim() == 1 && b.ndim() == 1) {
      return alongLastAxis(a, b, false);
    }
    return tensordot(a, b, new int[] {-1}, new int[] {Math.max(0, b.ndim() - 2)});
  }

  public static Value vecdot(Value a, Value b) {
    if (a.ndim() == 0 || b.ndim() == 0) {
      throw new IllegalArgumentException("vecdot needs vectors, not " + shapes(a, b));
    }
    return alongLastAxis(a, b, true);
  }

  /** A reduction and not an einsum, which could not conjugate without a copy. */
  private static Value alongLastAxis(Value a, Value b, boolean conjugate) {
    requireSameExtent(a, a.ndim() - 1, b, b.ndim() - 1);
    return Aggregates.dot(a, b, conjugate, false, -1).astype(a.dtype().promote(b.dtype()));
  }

  public static Value cross(Value a, Value b) {
    if (a.ndim() == 0 || b.ndim() == 0 || a.extent(-1) != 3 || b.extent(-1) != 3) {
      throw new IllegalArgumentException(
          "cross needs last axes of 3 elements, not " + shapes(a, b));
    }
    return Interpreters.steps(
        a, () -> turned(a, 1).mul(turned(b, 2)).sub(turned(a, 2).mul(turned(b, 1))));
  }

  /** Element i of the result is element i + by, around the last axis. */
  private static Value turned(Value vectors, int by) {
    return Rearrangements.roll(vectors, -by, vectors.ndim() - 1);
  }

  public static Value kron(Value a, Value b) {
    int ndim = Math.max(a.ndim(), b.ndim());
    long[] shape = new long[ndim];
    Arrays.fill(shape, 1);
    IntStream.Builder interleaved = IntStream.builder();
    for (int axis = 0; axis < ndim; axis++) {
      int inA = axis - (ndim - a.ndim());
      int inB = axis - (ndim - b.ndim());
      if (inA >= 0) {
        interleaved.add(inA);
        shape[axis] = a.extent(inA);
      }
      if (inB >= 0) {
        interleaved.add(a.ndim() + inB);
        shape[axis] = Axes.size(shape[axis], b.extent(inB));
      }
    }
    int[] bLabels = range(a.ndim(), a.ndim() + b.ndim());
    return einsum(a, b, bLabels, interleaved.build().toArray()).reshape(shape);
  }

  /** Returns {@code a} if its last two axes can be read as matrices. */
  public static Value requireMatrices(Value a, String operation) {
    if (a.ndim() < 2) {
      throw new IllegalArgumentException(
          operation + " needs at least two axes, not shape " + Axes.format(a.shape()));
    }
    return a;
  }

  /** An einsum would broadcast an extent of 1, which NumPy's products do not. */
  private static void requireSameExtent(Value a, int aAxis, Value b, int bAxis) {
    if (a.extent(aAxis) != b.extent(bAxis)) {
      throw new IllegalArgumentException(
          "%s do not line up: axis %d of the first has %d elements, and axis %d of the second %d"
              .formatted(shapes(a, b), aAxis, a.extent(aAxis), bAxis, b.extent(bAxis)));
    }
  }

  /** The axes of {@code a} are labelled by their numbers. */
  private static Value einsum(Value a, Value b, int[] bLabels, int[] output) {
    String spec = letters(range(0, a.ndim())) + "," + letters(bLabels) + "->" + letters(output);
    return Contract.product(Spec.of(spec), List.of(a, b));
  }

  private static String letters(int[] labels) {
    StringBuilder letters = new StringBuilder();
    for (int label : labels) {
      letters.appendCodePoint((label < LATIN_LETTERS ? 'a' : MORE_LETTERS) + label);
    }
    return letters.toString();
  }

  private static int[] range(int from, int to) {
    return IntStream.range(from, to).toArray();
  }

  private static String shapes(Value a, Value b) {
    return "shapes " + Axes.format(a.shape()) + " and " + Axes.format(b.shape());
  }
}
