package dev.tartan.array.internal.sparse;

/** A complex element inside a kernel. */
record Complex(double real, double imaginary) {
  /** Addition or multiplication. */
  interface Operator {
    Complex apply(Complex x, Complex y);
  }

  Complex plus(Complex other) {
    return new Complex(real + other.real, imaginary + other.imaginary);
  }

  Complex times(Complex other) {
    return new Complex(
        real * other.real - imaginary * other.imaginary,
        real * other.imaginary + imaginary * other.real);
  }
}
