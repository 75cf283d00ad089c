package dev.tartan.linalg.internal;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Eigenvalues and singular values, with their vectors. Each function uses up its matrices. */
final class Spectra {
  private Spectra() {}

  /** Returns the eigenvalues with these places, and then their vectors if wanted. Collective. */
  static List<Cyclic> eigh(Cyclic a, int from, int to, boolean vectors) {
    return withSigns(eigenpairs(a, from, to, vectors));
  }

  /**
   * As {@link #eigh}, for {@code a v = λ b v}: those of {@code l⁻¹ a l⁻ᴴ}, where {@code b = l lᴴ}.
   */
  static List<Cyclic> eigh(Cyclic a, Cyclic b, int from, int to, boolean vectors) {
    Cholesky.factor(b, "the second matrix");
    Triangle l = new Triangle(b, true, false);
    Cyclic upper = RowsToColumns.adjoint(a, a.rows());
    a.local()
        .forColumns(
            j -> {
              int diagonal = a.global(j);
              a.local()
                  .column(j)
                  .rows(0, diagonal)
                  .copyFrom(upper.local().column(j).rows(0, diagonal));
              a.local().set(diagonal, j, a.local().re(diagonal, j), 0);
            });
    upper.release();
    l.solve(Blas.PLAIN, a);
    Cyclic reduced = RowsToColumns.adjoint(a, a.rows());
    a.release();
    l.solve(Blas.PLAIN, reduced);
    List<Cyclic> pairs = eigenpairs(reduced, from, to, vectors);
    if (vectors) {
      l.solve(Blas.ADJOINT, pairs.get(1));
    }
    return withSigns(pairs);
  }

  /**
   * Returns the largest singular values of a matrix that is not wide; and then, if wanted, u and
   * the transpose of vh. Collective.
   *
   * @param size the largest sum of magnitudes in a column
   * @param signsOnLeft whether the columns of u get a positive leading element, or the rows of vh
   */
  static List<Cyclic> svd(Cyclic a, double size, int count, boolean vectors, boolean signsOnLeft) {
    int shift = Magnitudes.shiftFor(size);
    a.local().forColumns(j -> Magnitudes.shift(a.local().column(j), shift));
    List<Cyclic> factors =
        isSmall(a) ? svdByLapack(a, count, vectors) : svdByReduction(a, count, vectors);
    Magnitudes.shift(factors.getFirst().local(), -shift);
    if (vectors) {
      Block leading = factors.get(signsOnLeft ? 1 : 2).local();
      Block following = factors.get(signsOnLeft ? 2 : 1).local();
      leading.forColumns(
          j -> {
            double[] phase = removePhase(leading.column(j));
            Blas.scale(phase[0], phase[1], following.column(j));
          });
    }
    return factors;
  }

  /** LAPACK is the faster on a matrix of one block, on one rank. */
  private static boolean isSmall(Cyclic a) {
    return a.team().size() == 1 && a.cycle().blocks() == 1;
  }

  private static List<Cyclic> eigenpairs(Cyclic a, int from, int to, boolean vectors) {
    int n = a.rows();
    double size = Magnitudes.largest(Magnitudes.sums(a, j -> j, _ -> n));
    if (Double.isNaN(size)) {
      throw new IllegalArgumentException("the eigenvalues overflow double precision");
    }
    int shift = Magnitudes.shiftFor(size);
    if (shift != 0) {
      a.clearAboveDiagonal();
      a.local().forColumns(j -> Magnitudes.shift(a.local().column(j), shift));
    }
    List<Cyclic> pairs;
    if (isSmall(a)) {
      Cyclic values = vector(Lapack.heevd(a.local(), vectors), from, to);
      pairs =
          vectors ? List.of(values, Cyclic.whole(a.local().columns(from, to))) : List.of(values);
    } else {
      pairs = eigenpairsByReduction(a, from, to, vectors);
      a.release();
    }
    Magnitudes.shift(pairs.getFirst().local(), -shift);
    return pairs;
  }

  private static List<Cyclic> eigenpairsByReduction(Cyclic a, int from, int to, boolean vectors) {
    Tridiagonalization.Result t = Tridiagonalization.of(a);
    if (!vectors) {
      double[] values =
          a.team()
              .once(() -> Lapack.stedc(t.diagonal(), t.offDiagonal(), Block.empty(false, 0, 0)));
      return List.of(vector(values, from, to));
    }
    TridiagonalEigenpairs pairs = new TridiagonalEigenpairs(a, t.diagonal(), t.offDiagonal());
    pairs.run();
    int[] wanted = Arrays.copyOfRange(pairs.ascending(0, a.rows()), from, to);
    Cyclic z = pairs.vectors.toColumns(a, wanted);
    t.q().multiply(Blas.PLAIN, z);
    return List.of(vector(DivideAndConquer.pick(pairs.values, wanted, 0, 1), 0, to - from), z);
  }

  private static List<Cyclic> svdByLapack(Cyclic a, int count, boolean vectors) {
    int k = vectors ? a.columns() : 0;
    Block u = Block.empty(a.complex(), a.rows(), k);
    Block vh = Block.empty(a.complex(), k, k);
    Cyclic values = vector(Lapack.gesdd(a.local(), vectors ? 'S' : 'N', u, vh), 0, count);
    if (!vectors) {
      return List.of(values);
    }
    return List.of(
        values,
        Cyclic.whole(u.columns(0, count)),
        Cyclic.whole(vh.rows(0, count).array().transpose(), a.complex()));
  }

  private static List<Cyclic> svdByReduction(Cyclic a, int count, boolean vectors) {
    Bidiagonalization.Result b = Bidiagonalization.of(a);
    if (!vectors) {
      return List.of(
          vector(a.team().once(() -> Lapack.lasq1(b.diagonal(), b.offDiagonal())), 0, count));
    }
    BidiagonalSvd svd = new BidiagonalSvd(a, b.diagonal(), b.offDiagonal());
    svd.run();
    int[] ascending = svd.ascending(0, a.columns());
    int[] wanted =
        IntStream.range(0, count).map(j -> ascending[ascending.length - 1 - j]).toArray();
    Cyclic u = svd.left.toColumns(a, wanted);
    b.q().multiply(Blas.PLAIN, u);
    Reflectors p = b.p();
    a.release();
    Cyclic v = svd.right.toColumns(p.vectors(), wanted);
    p.multiply(Blas.PLAIN, v);
    p.vectors().release();
    v.local().forColumns(j -> v.local().column(j).conjugate());
    return List.of(vector(DivideAndConquer.pick(svd.values, wanted, 0, 1), 0, count), u, v);
  }

  private static Cyclic vector(double[] values, int from, int to) {
    return Cyclic.whole(Block.vector(Arrays.copyOfRange(values, from, to)));
  }

  private static List<Cyclic> withSigns(List<Cyclic> pairs) {
    if (pairs.size() > 1) {
      Block vectors = pairs.get(1).local();
      vectors.forColumns(j -> removePhase(vectors.column(j)));
    }
    return pairs;
  }

  /**
   * Makes a vector's first large element positive, which keeps it from flipping with the rounding
   * errors of another rank count. Returns the sign, or phase, that it had.
   */
  private static double[] removePhase(Block vector) {
    double[] x = vector.read(0);
    int parts = vector.parts();
    double largest = 0;
    for (int i = 0; i < x.length; i += parts) {
      double size = parts == 1 ? Math.abs(x[i]) : Magnitudes.of(x[i], x[i + 1]);
      largest = size > largest ? size : largest;
      x[i] = size;
    }
    int first = 0;
    while (x[first * parts] < Engines.LEADING_SHARE * largest) {
      first++;
    }
    double size = x[first * parts];
    double[] phase = {vector.re(first, 0) / size, vector.im(first, 0) / size};
    Blas.scale(phase[0], -phase[1], vector);
    vector.set(first, 0, size, 0);
    return phase;
  }
}
