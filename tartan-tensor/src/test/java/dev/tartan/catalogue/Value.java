package dev.tartan.catalogue;

import dev.tartan.array.DType;
import dev.tartan.array.NdArray;
import java.util.Arrays;

/** One part of a result, on the heap, so that it outlives its world. */
final class Value {
  /** The type and shape, or for what is not an array, all of it. */
  final String kind;

  final boolean single;
  final long[] integers;
  final double[] real;
  final double[] imaginary;

  Value(String text) {
    kind = text;
    single = false;
    integers = new long[0];
    real = new double[0];
    imaginary = real;
  }

  Value(NdArray array) {
    DType dtype = array.dtype();
    boolean exact = !dtype.realType().isFloating();
    kind = dtype + Arrays.toString(array.shape());
    single = dtype.realType() == DType.FLOAT32;
    integers = exact ? array.toLongArray() : new long[0];
    real = exact ? new double[0] : array.real().toDoubleArray();
    imaginary = dtype.isComplex() ? array.imag().toDoubleArray() : new double[real.length];
  }

  boolean isNaN(int at) {
    return Double.isNaN(real[at]) || Double.isNaN(imaginary[at]);
  }

  boolean isInfinite(int at) {
    return Double.isInfinite(real[at]) || Double.isInfinite(imaginary[at]);
  }

  boolean sharesAnInfinity(Value other, int at) {
    return (Double.isInfinite(real[at]) && real[at] == other.real[at])
        || (Double.isInfinite(imaginary[at]) && imaginary[at] == other.imaginary[at]);
  }

  /** The larger of an element's finite parts. */
  double size(int at) {
    return Math.max(finiteSize(real[at]), finiteSize(imaginary[at]));
  }

  private static double finiteSize(double part) {
    return Double.isFinite(part) ? Math.abs(part) : 0;
  }

  String format(int at) {
    return imaginary[at] == 0 ? Double.toString(real[at]) : real[at] + "+" + imaginary[at] + "j";
  }
}
