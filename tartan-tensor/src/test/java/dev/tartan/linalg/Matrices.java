package dev.tartan.linalg;

import static dev.tartan.array.DType.COMPLEX128;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.Tensor;
import dev.tartan.array.DType;
import dev.tartan.array.NdArray;
import dev.tartan.fixtures.Spreads;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.function.Executable;

/** Naive complex matrix arithmetic on one rank: the oracle of these tests. */
final class Matrices {
  private Matrices() {}

  static NdArray random(SplittableRandom random, DType dtype, long... shape) {
    NdArray array = NdArray.zeros(dtype, shape);
    array.real().copyFrom(NdArray.of(random.doubles(array.size(), -1, 1).toArray()).reshape(shape));
    if (dtype.isComplex()) {
      array
          .imag()
          .copyFrom(NdArray.of(random.doubles(array.size(), -1, 1).toArray()).reshape(shape));
    }
    return array;
  }

  static NdArray whole(Tensor tensor) {
    return Spreads.gather(tensor);
  }

  static NdArray product(NdArray a, NdArray b) {
    int m = (int) a.extent(0);
    int k = (int) a.extent(1);
    int n = (int) b.extent(1);
    double[] ar = real(a);
    double[] ai = imag(a);
    double[] br = real(b);
    double[] bi = imag(b);
    double[] cr = new double[m * n];
    double[] ci = new double[m * n];
    for (int i = 0; i < m; i++) {
      for (int p = 0; p < k; p++) {
        for (int j = 0; j < n; j++) {
          cr[i * n + j] += ar[i * k + p] * br[p * n + j] - ai[i * k + p] * bi[p * n + j];
          ci[i * n + j] += ar[i * k + p] * bi[p * n + j] + ai[i * k + p] * br[p * n + j];
        }
      }
    }
    return complex(cr, ci, m, n);
  }

  static NdArray adjoint(NdArray a) {
    double[] negated = imag(a);
    Arrays.setAll(negated, i -> -negated[i]);
    return complex(real(a), negated, a.shape()).transpose();
  }

  static NdArray diagonal(double... values) {
    NdArray matrix = NdArray.zeros(DType.FLOAT64, values.length, values.length);
    for (int i = 0; i < values.length; i++) {
      matrix.setDouble(values[i], i, i);
    }
    return matrix;
  }

  static NdArray identity(long n) {
    return diagonal(DoubleStream.generate(() -> 1).limit(n).toArray());
  }

  static NdArray complex(double[] real, double[] imag, long... shape) {
    NdArray array = NdArray.zeros(COMPLEX128, shape);
    array.real().copyFrom(NdArray.of(real).reshape(shape));
    array.imag().copyFrom(NdArray.of(imag).reshape(shape));
    return array;
  }

  static double[] real(NdArray array) {
    return array.real().toDoubleArray();
  }

  static double[] imag(NdArray array) {
    return array.astype(COMPLEX128).imag().toDoubleArray();
  }

  static void assertClose(NdArray expected, NdArray actual, double tolerance) {
    assertArrayEquals(expected.shape(), actual.shape());
    assertArrayEquals(real(expected), real(actual), tolerance);
    assertArrayEquals(imag(expected), imag(actual), tolerance);
  }

  static void assertOrthonormalColumns(NdArray q) {
    assertClose(identity(q.extent(1)), product(adjoint(q), q), 1e-13);
  }

  static void assertRefused(String cause, Executable call) {
    String message = assertThrows(IllegalArgumentException.class, call).getMessage();
    assertTrue(message.contains(cause), message);
  }
}
