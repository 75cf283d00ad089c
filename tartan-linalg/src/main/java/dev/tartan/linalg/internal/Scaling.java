package dev.tartan.linalg.internal;

import java.util.Arrays;

/**
 * Powers of two for the rows and columns of a square matrix. They scale exactly, and keep mere
 * units from looking like singularity. They are held as exponents, whose sums cannot overflow.
 */
final class Scaling {
  private static final int NONE = Integer.MIN_VALUE / 2;
  private static final int POWER_STEPS = 4;

  /** Rows or columns whose sizes lie within this factor count as scaled alike. */
  private static final double ALIKE = 8;

  private final int[] rows;
  private final int[] columns;
  private boolean changes;

  private Scaling(int order) {
    rows = new int[order];
    columns = new int[order];
  }

  /**
   * Brings the largest element of each row, and then of each column, close to 1. Collective.
   *
   * @param sizes the sums of magnitudes in the columns
   */
  static Scaling equilibrating(Cyclic a, double[] sizes) {
    Scaling scaling = new Scaling(a.rows());
    double[] largest = rowMaxima(a);
    if (areAlike(largest) && areAlike(sizes)) {
      return scaling;
    }
    scaling.changes = true;
    Arrays.setAll(scaling.rows, i -> largest[i] == 0 ? 0 : -Math.getExponent(largest[i]));
    double[] exponents = new double[a.columns()];
    a.local().forColumns(j -> exponents[a.global(j)] = unitOf(a.local().column(j), scaling.rows));
    double[] all = a.team().sum(exponents);
    Arrays.setAll(scaling.columns, j -> (int) all[j]);
    return scaling;
  }

  /** Scales the matrix, and returns whether that changes anything. */
  boolean apply(Cyclic a) {
    if (changes) {
      a.local().forColumns(j -> scale(a.local().column(j), rows, columns[a.global(j)]));
    }
    return changes;
  }

  /**
   * Overwrites b with the solution of {@code op(a) x = b}, given the factors of the scaled matrix.
   * Collective.
   */
  void solve(Factors factors, char op, Cyclic b) {
    int[] equations = op == Blas.PLAIN ? rows : columns;
    int[] unknowns = op == Blas.PLAIN ? columns : rows;
    Block x = b.local();
    int[] units = new int[x.columns()];
    boolean[] scaled = new boolean[x.columns()];
    x.forColumns(
        j -> {
          scaled[j] = changes || Magnitudes.shiftFor(Blas.asum(x.column(j))) != 0;
          if (scaled[j]) {
            units[j] = unitOf(x.column(j), equations);
            scale(x.column(j), equations, units[j]);
          }
        });
    factors.solve(op, b);
    x.forColumns(
        j -> {
          if (scaled[j]) {
            scale(x.column(j), unknowns, -units[j]);
          }
        });
  }

  /** Returns the power of two by which the scaling multiplies the determinant. */
  long determinantExponent() {
    long sum = 0;
    for (int i = 0; i < rows.length; i++) {
      sum += rows[i] + columns[i];
    }
    return sum;
  }

  /**
   * Moves towards Bauer's optimal scaling, in which the columns are weighted by the leading
   * eigenvector of |inverse| |a|. Returns false if that leaves the range of a double. Collective.
   */
  boolean improve(Cyclic scaled, Cyclic inverse) {
    double[] weights = new double[rows.length];
    Arrays.fill(weights, 1);
    for (int step = 0; step < POWER_STEPS; step++) {
      double[] next = magnitudesTimes(inverse, magnitudesTimes(scaled, weights));
      double largest = Magnitudes.largest(next);
      // The exact product is never the smaller, but cancellation may leave zeros in the inverse.
      Arrays.setAll(weights, i -> Math.max(next[i], weights[i]) / largest);
    }
    double[] sums = magnitudesTimes(scaled, weights);
    for (int i = 0; i < rows.length; i++) {
      if (!(sums[i] > 0 && weights[i] > 0)) {
        return false;
      }
      rows[i] -= Math.getExponent(sums[i]);
      columns[i] += Math.getExponent(weights[i]);
    }
    changes = true;
    return true;
  }

  private static boolean areAlike(double[] sizes) {
    double largest = Magnitudes.largest(sizes);
    for (double size : sizes) {
      if (size * ALIKE < largest) {
        return false;
      }
    }
    return Magnitudes.shiftFor(largest) == 0;
  }

  private static double[] rowMaxima(Cyclic a) {
    Block local = a.local();
    int parts = local.parts();
    double[] maxima = new double[a.rows()];
    local.forColumnRanges(
        (from, to) -> {
          double[] column = new double[a.rows() * parts];
          double[] largest = new double[column.length];
          for (int j = (int) from; j < to; j++) {
            raise(largest, local.read(j, column));
          }
          synchronized (maxima) {
            for (int i = 0; i < largest.length; i++) {
              maxima[i / parts] = Math.max(maxima[i / parts], largest[i]);
            }
          }
        });
    return a.team().max(maxima);
  }

  private static void raise(double[] largest, double[] values) {
    for (int i = 0; i < largest.length; i++) {
      largest[i] = Math.max(largest[i], Math.abs(values[i]));
    }
  }

  private static double[] magnitudesTimes(Cyclic a, double[] x) {
    double[] y = new double[a.rows()];
    for (int j = 0; j < a.local().columns(); j++) {
      double weight = x[a.global(j)];
      for (int i = 0; i < y.length; i++) {
        y[i] += a.local().abs(i, j) * weight;
      }
    }
    return a.team().sum(y);
  }

  /** Returns the exponent that brings a column close to 1 once its rows are scaled. */
  private static int unitOf(Block column, int[] rows) {
    int largest = NONE;
    for (int i = 0; i < rows.length; i++) {
      double size = Math.max(Math.abs(column.re(i, 0)), Math.abs(column.im(i, 0)));
      largest = Math.max(largest, size == 0 ? NONE : Math.getExponent(size) + rows[i]);
    }
    return largest == NONE ? 0 : -largest;
  }

  private static void scale(Block column, int[] exponents, int common) {
    for (int i = 0; i < exponents.length; i++) {
      int exponent = exponents[i] + common;
      column.set(
          i, 0, Math.scalb(column.re(i, 0), exponent), Math.scalb(column.im(i, 0), exponent));
    }
  }
}
