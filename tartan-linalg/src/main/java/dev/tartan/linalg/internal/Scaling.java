package dev.tartan.linalg.internal;

import dev.tartan.array.internal.Raw;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.array.internal.elementwise.Ufunc;
import dev.tartan.linalg.internal.Lapack.Matrix;
import java.lang.ref.Reference;
import java.util.Arrays;

/**
 * Powers of two for the rows and columns of a square matrix. They scale exactly, and keep mere
 * units from looking like singularity. They are held as exponents, whose sums cannot overflow.
 */
final class Scaling {
  private static final int NONE = Integer.MIN_VALUE / 2;
  private static final int POWER_STEPS = 4;

  private final int[] rows;
  private final int[] columns;

  private Scaling(int[] rows, int[] columns) {
    this.rows = rows;
    this.columns = columns;
  }

  /** Brings the largest element of each row, and then of each column, close to 1. */
  static Scaling equilibrating(Matrix a) {
    int[] rows = new int[(int) a.rows()];
    Arrays.fill(rows, NONE);
    for (int j = 0; j < a.columns(); j++) {
      for (int i = 0; i < rows.length; i++) {
        rows[i] = Math.max(rows[i], exponent(a, i, j));
      }
    }
    Arrays.setAll(rows, i -> rows[i] == NONE ? 0 : -rows[i]);
    return new Scaling(rows, columnsFor(a, rows));
  }

  void apply(Matrix a) {
    scale(a, rows, columns);
  }

  /** Scales the rows of b, and brings each column close to 1; returns the columns' exponents. */
  int[] applyToRightSide(Matrix b) {
    int[] units = columnsFor(b, rows);
    scale(b, rows, units);
    return units;
  }

  void applyToSolution(Matrix x, int[] units) {
    scale(x, columns, Arrays.stream(units).map(unit -> -unit).toArray());
  }

  int determinantExponent() {
    return Arrays.stream(rows).sum() + Arrays.stream(columns).sum();
  }

  /**
   * Moves towards Bauer's optimal scaling, in which the columns are weighted by the leading
   * eigenvector of |inverse| |a|. Returns false if that leaves the range of a double.
   */
  boolean improve(Strided sizes, Strided inverseSizes) {
    Strided weights = Strided.scalar(sizes.dtype(), 1.0).broadcastTo(rows.length, 1);
    for (int step = 0; step < POWER_STEPS; step++) {
      Strided next = LocalQr.multiply(inverseSizes, LocalQr.multiply(sizes, weights));
      // The exact product is never the smaller, but cancellation may leave zeros in the inverse.
      weights = Ufunc.apply(Op.ADD, next, weights);
      double largest = Arrays.stream(weights.toDoubleArray()).max().orElseThrow();
      for (int i = 0; i < rows.length; i++) {
        weights.setDouble(weights.getDouble(i, 0) / largest, i, 0);
      }
    }
    double[] sums = LocalQr.multiply(sizes, weights).toDoubleArray();
    for (int i = 0; i < rows.length; i++) {
      if (!(sums[i] > 0 && weights.getDouble(i, 0) > 0)) {
        return false;
      }
      rows[i] -= Math.getExponent(sums[i]);
      columns[i] += Math.getExponent(weights.getDouble(i, 0));
    }
    return true;
  }

  private static int[] columnsFor(Matrix a, int[] rows) {
    int[] columns = new int[(int) a.columns()];
    for (int j = 0; j < columns.length; j++) {
      int largest = NONE;
      for (int i = 0; i < rows.length; i++) {
        largest = Math.max(largest, exponent(a, i, j) + rows[i]);
      }
      columns[j] = largest < NONE / 2 ? 0 : -largest;
    }
    return columns;
  }

  private static int exponent(Matrix a, int row, int column) {
    Strided array = a.array();
    double size = Math.abs(array.real().getDouble(row, column));
    if (array.dtype().isComplex()) {
      size = Math.max(size, Math.abs(array.imag().getDouble(row, column)));
    }
    return size == 0 ? NONE : Math.getExponent(size);
  }

  private static void scale(Matrix a, int[] rows, int[] columns) {
    int parts = a.array().dtype().isComplex() ? 2 : 1;
    long at = a.array().address();
    try {
      for (int column : columns) {
        for (int row : rows) {
          for (int part = 0; part < parts; part++, at += Double.BYTES) {
            Raw.setDouble(at, Math.scalb(Raw.getDouble(at), row + column));
          }
        }
      }
    } finally {
      Reference.reachabilityFence(a);
    }
  }
}
