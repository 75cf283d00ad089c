package dev.tartan.linalg.internal;

import java.util.Arrays;
import java.util.function.IntUnaryOperator;

/** The sizes of a matrix's columns, which show NaN, infinity and the need to scale. */
final class Magnitudes {
  /** Numbers within this many powers of two of 1 can be squared and summed without harm. */
  private static final int ORDINARY = 100;

  private Magnitudes() {}

  /** The magnitude of a complex number; {@link Math#hypot} is slow, and seldom needed. */
  static double of(double re, double im) {
    double squared = re * re + im * im;
    return squared > 0x1p-900 && squared < 0x1p900 ? Math.sqrt(squared) : Math.hypot(re, im);
  }

  /**
   * Returns the sum of magnitudes in each column of the whole, at most the largest double, or
   * refuses NaN and infinity. Collective.
   */
  static double[] requireFinite(Cyclic a, String operation) {
    double[] sums = sums(a, _ -> 0, _ -> a.rows());
    if (Double.isNaN(largest(sums))) {
      throw new IllegalArgumentException(operation + " cannot take NaN or infinite elements");
    }
    return sums;
  }

  /** As {@link #requireFinite} for a range of each column's rows, with NaN for a refusal. */
  static double[] sums(Cyclic a, IntUnaryOperator firstRow, IntUnaryOperator endRow) {
    double[] sums = new double[a.columns()];
    a.local()
        .forColumns(
            j -> {
              int column = a.global(j);
              sums[column] =
                  sum(
                      a.local()
                          .column(j)
                          .rows(firstRow.applyAsInt(column), endRow.applyAsInt(column)));
            });
    return a.team().sum(sums);
  }

  /** Returns the largest of some magnitudes: 0 if there are none, and NaN if one is. */
  static double largest(double[] values) {
    double largest = 0;
    for (double value : values) {
      largest = Math.max(largest, value);
    }
    return largest;
  }

  /** Returns the power of two that brings a size close to 1, or 0 if it is ordinary as it is. */
  static int shiftFor(double size) {
    return size == 0 || Math.abs(Math.getExponent(size)) <= ORDINARY ? 0 : -Math.getExponent(size);
  }

  /** Multiplies by a power of two, which need not itself be a double. */
  static void shift(Block block, int exponent) {
    for (int j = 0; exponent != 0 && j < block.columns(); j++) {
      for (int i = 0; i < block.rows(); i++) {
        block.set(i, j, Math.scalb(block.re(i, j), exponent), Math.scalb(block.im(i, j), exponent));
      }
    }
  }

  private static double sum(Block column) {
    double sum = Blas.asum(column);
    if (Double.isFinite(sum)) {
      return sum;
    }
    return Arrays.stream(column.read(0)).allMatch(Double::isFinite) ? Double.MAX_VALUE : Double.NaN;
  }
}
