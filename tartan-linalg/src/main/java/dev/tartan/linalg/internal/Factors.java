package dev.tartan.linalg.internal;

/** A square matrix as an easily inverted factor times the upper triangle of {@link #matrix}. */
interface Factors {
  Cyclic matrix();

  /** Overwrites b with the solution of {@code op(a) x = b}. Collective. */
  void solve(char op, Cyclic b);

  /** Returns the real and imaginary parts of the first factor's determinant. Collective. */
  double[] phase();
}
