package dev.tartan.linalg.internal;

import static dev.tartan.array.DType.COMPLEX128;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.tartan.array.NdArray;
import dev.tartan.array.internal.Strided;
import java.util.List;
import java.util.SplittableRandom;

/** A complex matrix with schoolbook arithmetic: the oracle of these tests. */
final class Naive {
  final int rows;
  final int columns;
  final double[] re;
  final double[] im;

  interface Element {
    double at(int i, int j);
  }

  Naive(int rows, int columns, Element real, Element imaginary) {
    this.rows = rows;
    this.columns = columns;
    re = new double[rows * columns];
    im = new double[rows * columns];
    for (int at = 0; at < re.length; at++) {
      re[at] = real.at(at / columns, at % columns);
      im[at] = imaginary.at(at / columns, at % columns);
    }
  }

  static Naive real(int rows, int columns, Element element) {
    return new Naive(rows, columns, element, (_, _) -> 0);
  }

  static Naive diagonal(double... values) {
    return real(values.length, values.length, (i, j) -> i == j ? values[i] : 0);
  }

  static Naive identity(int n) {
    return real(n, n, (i, j) -> i == j ? 1 : 0);
  }

  static Naive random(SplittableRandom random, int rows, int columns, boolean complex) {
    return new Naive(
        rows,
        columns,
        (_, _) -> random.nextDouble(-1, 1),
        (_, _) -> complex ? random.nextDouble(-1, 1) : 0);
  }

  /** A product of three reflections. */
  static Naive unitary(SplittableRandom random, int n, boolean complex) {
    Naive q = identity(n);
    for (int k = 0; k < 3; k++) {
      Naive v = random(random, n, 1, complex);
      q = q.minus(q.times(v).times(v.adjoint()).scaled(2 / v.adjoint().times(v).re[0]));
    }
    return q;
  }

  /** Reads a number, a column or a matrix. */
  static Naive of(Strided array) {
    Strided wide = array.astype(COMPLEX128);
    int columns = array.ndim() == 2 ? (int) array.extent(1) : 1;
    double[] x = wide.real().toDoubleArray();
    double[] y = wide.imag().toDoubleArray();
    return new Naive(
        array.ndim() == 0 ? 1 : (int) array.extent(0),
        columns,
        (i, j) -> x[i * columns + j],
        (i, j) -> y[i * columns + j]);
  }

  Strided array(boolean complex) {
    Strided array = Strided.empty(Block.dtype(complex), rows, columns);
    array.real().copyFrom(NdArray.of(re).reshape(rows, columns));
    if (complex) {
      array.imag().copyFrom(NdArray.of(im).reshape(rows, columns));
    }
    return array;
  }

  double re(int i, int j) {
    return re[i * columns + j];
  }

  double im(int i, int j) {
    return im[i * columns + j];
  }

  Naive times(Naive b) {
    assertEquals(columns, b.rows);
    Naive c = real(rows, b.columns, (_, _) -> 0);
    for (int i = 0; i < rows; i++) {
      for (int k = 0; k < columns; k++) {
        for (int j = 0; j < b.columns; j++) {
          c.re[i * c.columns + j] += re(i, k) * b.re(k, j) - im(i, k) * b.im(k, j);
          c.im[i * c.columns + j] += re(i, k) * b.im(k, j) + im(i, k) * b.re(k, j);
        }
      }
    }
    return c;
  }

  Naive minus(Naive b) {
    assertEquals(List.of(rows, columns), List.of(b.rows, b.columns));
    return new Naive(
        rows, columns, (i, j) -> re(i, j) - b.re(i, j), (i, j) -> im(i, j) - b.im(i, j));
  }

  Naive weighted(Element weight) {
    return new Naive(
        rows, columns, (i, j) -> weight.at(i, j) * re(i, j), (i, j) -> weight.at(i, j) * im(i, j));
  }

  Naive scaled(double factor) {
    return weighted((_, _) -> factor);
  }

  Naive adjoint() {
    return new Naive(
        /* rows= */ columns, /* columns= */ rows, (i, j) -> re(j, i), (i, j) -> -im(j, i));
  }

  Naive triangle(boolean lower, boolean unit) {
    Naive half = weighted((i, j) -> i == j ? (unit ? 0 : 1) : (i > j) == lower ? 1 : 0);
    return unit ? half.minus(identity(rows).scaled(-1)) : half;
  }

  /** The 1-norm. */
  double norm() {
    double largest = 0;
    for (int j = 0; j < columns; j++) {
      double sum = 0;
      for (int i = 0; i < rows; i++) {
        sum += Math.hypot(re(i, j), im(i, j));
      }
      largest = Math.max(largest, sum);
    }
    return largest;
  }
}
