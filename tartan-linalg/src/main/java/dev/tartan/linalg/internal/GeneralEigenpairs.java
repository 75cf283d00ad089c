package dev.tartan.linalg.internal;

import java.util.List;

/** The eigenpairs of any square matrix, by LAPACK on one rank. They are always complex. */
final class GeneralEigenpairs {
  private GeneralEigenpairs() {}

  /** Returns the values, and then the vectors if they are wanted. Overwrites a. */
  static List<Cyclic> of(Block a, boolean withVectors) {
    int n = a.rows();
    Block values = Block.empty(a.complex(), n, a.complex() ? 1 : 2);
    Block vectors = Block.empty(a.complex(), n, withVectors ? n : 0);
    Lapack.geev(a, values, vectors);
    if (!a.complex()) {
      vectors = withVectors ? unpackVectors(values, vectors) : vectors;
      values = unpackValues(values);
    }
    return withVectors
        ? List.of(Cyclic.whole(values), Cyclic.whole(vectors))
        : List.of(Cyclic.whole(values));
  }

  private static Block unpackValues(Block parts) {
    Block values = Block.empty(true, parts.rows(), 1);
    for (int i = 0; i < parts.rows(); i++) {
      values.set(i, 0, parts.re(i, 0), parts.re(i, 1));
    }
    return values;
  }

  /** Two conjugate values share two real columns: the parts of the first one's vector. */
  private static Block unpackVectors(Block values, Block packed) {
    Block vectors = Block.empty(true, packed.rows(), packed.columns());
    for (int j = 0; j < packed.columns(); j++) {
      double sign = Math.signum(values.re(j, 1));
      int real = sign < 0 ? j - 1 : j;
      for (int i = 0; i < packed.rows(); i++) {
        vectors.set(i, j, packed.re(i, real), sign == 0 ? 0 : sign * packed.re(i, real + 1));
      }
    }
    return vectors;
  }
}
