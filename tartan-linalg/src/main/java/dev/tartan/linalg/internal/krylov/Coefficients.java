package dev.tartan.linalg.internal.krylov;

import dev.tartan.array.DType;
import dev.tartan.array.NdArray;
import dev.tartan.array.Semiring;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.contract.Contraction;
import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.array.internal.elementwise.Ufunc;
import dev.tartan.linalg.internal.Routine;
import dev.tartan.linalg.internal.Stack;
import java.util.Arrays;
import java.util.List;
import org.apache.commons.numbers.complex.Complex;

/** The small dense matrices of which every rank has its own copy. */
final class Coefficients {
  private static final int[] LEFT = {0, 2};
  private static final int[] RIGHT = {2, 1};
  private static final int[] PRODUCT = {0, 1};

  private Coefficients() {}

  /** Returns a vector. A real type drops the imaginary parts. */
  static Strided of(DType dtype, Complex... numbers) {
    Strided vector = Strided.empty(dtype, numbers.length);
    vector.real().copyFrom(NdArray.of(Arrays.stream(numbers).mapToDouble(Complex::real).toArray()));
    if (dtype.isComplex()) {
      vector
          .imag()
          .copyFrom(NdArray.of(Arrays.stream(numbers).mapToDouble(Complex::imag).toArray()));
    }
    return vector;
  }

  static Strided of(double... numbers) {
    return Strided.of(NdArray.of(numbers));
  }

  /** Returns the elements in row-major order. */
  static Complex[] toArray(Strided array) {
    double[] real = array.real().toDoubleArray();
    double[] imag =
        array.dtype().isComplex() ? array.imag().toDoubleArray() : new double[real.length];
    Complex[] numbers = new Complex[real.length];
    Arrays.setAll(numbers, i -> Complex.ofCartesian(real[i], imag[i]));
    return numbers;
  }

  static Complex real(double number) {
    return Complex.ofCartesian(number, 0);
  }

  /** Returns a view of the first rows and columns. */
  static Strided corner(Strided matrix, long rows, long columns) {
    return matrix.slice(0, 0, rows).slice(1, 0, columns);
  }

  /** Returns a copy of some columns. */
  static Strided columns(Strided matrix, int... chosen) {
    Strided copy = Strided.empty(matrix.dtype(), matrix.extent(0), chosen.length);
    for (int j = 0; j < chosen.length; j++) {
      copy.select(1, j).copyFrom(matrix.select(1, chosen[j]));
    }
    return copy;
  }

  static Strided conjugate(Strided array) {
    return array.dtype().isComplex() ? Ufunc.apply(Op.CONJ, array) : array;
  }

  static Strided adjoint(Strided matrix) {
    return conjugate(matrix).transpose();
  }

  static Strided negative(Strided array) {
    return Ufunc.apply(Op.NEGATIVE, array);
  }

  static Strided product(Strided a, Strided b) {
    Strided out = Strided.empty(a.dtype(), a.extent(0), b.extent(1));
    multiply(a, b, out, false);
    return out;
  }

  static void multiply(Strided a, Strided b, Strided out, boolean accumulate) {
    Contraction.contract(a, LEFT, b, RIGHT, out, PRODUCT, Semiring.PLUS_TIMES, accumulate);
  }

  /** Returns the ascending values and the vectors for the lower halves of one matrix, or two. */
  static List<Strided> eigh(String name, Strided... matrices) {
    int order = (int) matrices[0].extent(0);
    return run(new Routine.Eigh(name, matrices.length == 2, 0, order, true), matrices);
  }

  /** Returns s, u and vh of a square matrix. */
  static List<Strided> svd(String name, Strided matrix) {
    return run(new Routine.Svd(name, (int) matrix.extent(0), true, false), matrix);
  }

  /** Returns orthonormal columns that span those of a matrix. */
  static Strided orthonormal(String name, Strided matrix) {
    return run(new Routine.Qr(name, true), matrix).getLast();
  }

  private static List<Strided> run(Routine routine, Strided... matrices) {
    return Stack.run(routine, List.of(matrices), matrices[0].dtype().isComplex(), index -> index);
  }
}
