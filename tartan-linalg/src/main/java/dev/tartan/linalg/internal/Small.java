package dev.tartan.linalg.internal;

/**
 * A matrix of at most 16 by 16 in Java arrays, with the row operations that algorithms are made of.
 */
final class Small {
  static final int MOST = 16;

  /** Element (i, j) is at {@code i * MOST + j}. */
  private final double[] re = new double[MOST * MOST];

  private final double[] im;
  final boolean complex;
  int rows;
  int columns;

  Small(boolean complex) {
    this.complex = complex;
    im = new double[complex ? re.length : 0];
  }

  /** Sets the shape, with arbitrary contents. */
  Small shaped(int newRows, int newColumns) {
    rows = newRows;
    columns = newColumns;
    return this;
  }

  Small identity(int order) {
    shaped(order, order);
    for (int i = 0; i < order; i++) {
      for (int j = 0; j < order; j++) {
        set(i, j, i == j ? 1 : 0, 0);
      }
    }
    return this;
  }

  double re(int i, int j) {
    return re[i * MOST + j];
  }

  double im(int i, int j) {
    return complex ? im[i * MOST + j] : 0;
  }

  double squared(int i, int j) {
    return complex ? re(i, j) * re(i, j) + im(i, j) * im(i, j) : re(i, j) * re(i, j);
  }

  /** The magnitude by which LAPACK chooses pivots. */
  double size(int i, int j) {
    return complex ? Math.abs(re(i, j)) + Math.abs(im(i, j)) : Math.abs(re(i, j));
  }

  double rowSquared(int i) {
    double sum = 0;
    for (int j = 0; j < columns; j++) {
      sum += squared(i, j);
    }
    return sum;
  }

  void set(int i, int j, double x, double y) {
    re[i * MOST + j] = x;
    if (complex) {
      im[i * MOST + j] = y;
    }
  }

  void swapRows(int p, int q) {
    for (int j = 0; j < columns && p != q; j++) {
      double x = re(p, j);
      double y = im(p, j);
      set(p, j, re(q, j), im(q, j));
      set(q, j, x, y);
    }
  }

  /** Multiplies row i by {@code x + i y}, from a column on. */
  void scaleRow(int i, double x, double y, int from) {
    for (int j = from; j < columns; j++) {
      if (complex) {
        set(i, j, x * re(i, j) - y * im(i, j), x * im(i, j) + y * re(i, j));
      } else {
        re[i * MOST + j] *= x;
      }
    }
  }

  /** Divides row i by {@code x + i y}. */
  void divideRow(int i, double x, double y) {
    if (y != 0) {
      scaleRow(i, x / (x * x + y * y), -y / (x * x + y * y), 0);
      return;
    }
    for (int j = 0; j < columns; j++) {
      set(i, j, re(i, j) / x, complex ? im(i, j) / x : 0);
    }
  }

  /** Subtracts {@code x + i y} times row p from row i, from a column on. */
  void subtractRow(int i, int p, double x, double y, int from) {
    for (int j = from; j < columns; j++) {
      if (complex) {
        set(
            i,
            j,
            re(i, j) - (x * re(p, j) - y * im(p, j)),
            im(i, j) - (x * im(p, j) + y * re(p, j)));
      } else {
        re[i * MOST + j] -= x * re(p, j);
      }
    }
  }

  /** Replaces rows p and q with {@code c p + s q} and {@code c q - conj(s) p}; s is x + i y. */
  void rotateRows(int p, int q, double c, double x, double y) {
    rotate(p * MOST, q * MOST, 1, columns, c, x, y);
  }

  /** Multiplies from the right by the adjoint of that rotation. */
  void rotateColumns(int p, int q, double c, double x, double y) {
    rotate(p, q, MOST, rows, c, x, -y);
  }

  void adjoint() {
    int order = Math.max(rows, columns);
    for (int i = 0; i < order; i++) {
      for (int j = 0; j <= i; j++) {
        double x = re(i, j);
        double y = im(i, j);
        set(i, j, re(j, i), -im(j, i));
        set(j, i, x, -y);
      }
    }
    shaped(columns, rows);
  }

  private void rotate(int first, int second, int step, int count, double c, double x, double y) {
    for (int k = 0, p = first, q = second; k < count; k++, p += step, q += step) {
      double pRe = re[p];
      double qRe = re[q];
      re[p] = c * pRe + x * qRe;
      re[q] = c * qRe - x * pRe;
      if (complex) {
        double pIm = im[p];
        double qIm = im[q];
        re[p] -= y * qIm;
        re[q] -= y * pIm;
        im[p] = c * pIm + x * qIm + y * qRe;
        im[q] = c * qIm - x * pIm + y * pRe;
      }
    }
  }
}
