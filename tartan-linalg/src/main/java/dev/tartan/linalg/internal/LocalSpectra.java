package dev.tartan.linalg.internal;

import static dev.tartan.array.DType.FLOAT64;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.array.internal.elementwise.Ufunc;
import dev.tartan.linalg.internal.Lapack.Matrix;
import java.util.Arrays;
import java.util.List;

/** Eigenvalues and singular values on one rank. Each overwrites the matrices that it is given. */
public final class LocalSpectra {
  /** No simple fraction, so that an element of a symmetric vector rarely lies just at it. */
  private static final double LEADING_SHARE = 0.6180339887;

  private LocalSpectra() {}

  /** Takes one matrix, or two for the generalised problem; returns the values and the vectors. */
  public static List<Strided> eigh(List<Matrix> matrices) {
    Matrix a = matrices.getFirst();
    long n = a.rows();
    DType dtype = a.array().dtype();
    Strided values = Strided.empty(FLOAT64, n);
    int info =
        matrices.size() == 1
            ? Lapack.call(dtype, "syevd/heevd", 'V', 'L', n, a, values)
            : Lapack.call(dtype, "sygvd/hegvd", 1L, 'V', 'L', n, a, matrices.get(1), values);
    if (info > n && matrices.size() == 2) {
      throw LocalSolvers.notPositiveDefinite("the second matrix", info - n);
    }
    requireConverged(info, "eigh");
    Ufunc.applyInto(a.array(), Op.DIVIDE, a.array(), phases(a.array().transpose()));
    return List.of(values, a.array());
  }

  /** Returns u, s and vh. */
  public static List<Strided> svd(List<Matrix> matrices) {
    Matrix a = matrices.getFirst();
    DType dtype = a.array().dtype();
    if (dtype.isComplex()) {
      Lapack.requireComplexSvdFits(a.rows(), a.columns());
    }
    long k = Math.min(a.rows(), a.columns());
    Matrix u = Matrix.empty(dtype, a.rows(), k);
    Matrix vh = Matrix.empty(dtype, k, a.columns());
    Strided s = Strided.empty(FLOAT64, k);
    if (k > 0) {
      requireConverged(Lapack.call(dtype, "gesdd", 'S', a.rows(), a.columns(), a, s, u, vh), "svd");
    }
    Strided phases = phases(vh.array());
    Ufunc.applyInto(vh.array(), Op.DIVIDE, vh.array(), phases.insertAxis(1));
    Ufunc.applyInto(u.array(), Op.MULTIPLY, u.array(), phases);
    return List.of(u.array(), s, vh.array());
  }

  /**
   * Returns the sign, or phase, of each row's first large element. Dividing by it keeps a vector
   * from flipping with the rounding errors of another rank count.
   */
  private static Strided phases(Strided vectors) {
    Strided leading = Strided.empty(vectors.dtype(), vectors.extent(0));
    for (long row = 0; row < vectors.extent(0); row++) {
      Strided vector = vectors.select(0, row);
      double[] sizes = Ufunc.apply(Op.ABS, vector).toDoubleArray();
      double large = LEADING_SHARE * Arrays.stream(sizes).max().orElseThrow();
      int first = 0;
      while (sizes[first] < large) {
        first++;
      }
      leading.select(0, row).copyFrom(vector.select(0, first));
    }
    return Ufunc.apply(Op.SIGN, leading);
  }

  private static void requireConverged(int info, String operation) {
    if (info > 0) {
      throw new IllegalArgumentException(operation + " did not converge on this matrix");
    }
  }
}
