package dev.tartan.linalg.internal;

import dev.tartan.linalg.internal.Fortran.Symbol;

/**
 * LAPACK on blocks, on the calling thread. It gets panels and small matrices, so its 32-bit counts
 * of workspace set no limit. Each routine overwrites the matrix that it is given.
 */
final class Lapack {
  /** At least the block size of any LAPACK routine. */
  private static final int BLOCK = 64;

  private static final Symbol POTRF = new Symbol("potrf");
  private static final Symbol GETRF = new Symbol("getrf");
  private static final Symbol LASWP = new Symbol("laswp");
  private static final Symbol GEQRT = new Symbol("geqrt");
  private static final Symbol GEQRF = new Symbol("geqrf");
  private static final Symbol UNGQR = new Symbol("dorgqr", "zungqr");
  private static final Symbol LARFG = new Symbol("larfg");
  private static final Symbol HEEVD = new Symbol("dsyevd", "zheevd");
  private static final Symbol GESDD = new Symbol("gesdd");
  private static final Symbol GEEV = new Symbol("geev");
  private static final Symbol STEDC = new Symbol("stedc");
  private static final Symbol LASQ1 = new Symbol("lasq1");

  private Lapack() {}

  /** Returns the order of the first leading block that is not positive definite, or 0. */
  static int potrf(Block a) {
    int failed = POTRF.on(a).letter('L').integer(a.rows()).matrix(a).info();
    // An overflow in an indefinite matrix leaves NaN, which OpenBLAS lets through.
    for (int i = 0; failed == 0 && i < a.rows(); i++) {
      failed = Double.isNaN(a.re(i, i)) ? i + 1 : 0;
    }
    return failed;
  }

  /** Writes 32-bit row numbers, counted from 1, into the memory of {@code pivots}. */
  static void getrf(Block a, Block pivots) {
    int _ = GETRF.on(a).integer(a.rows()).integer(a.columns()).matrix(a).array(pivots).info();
  }

  /** Makes a range of the interchanges that getrf wrote, or undoes them. */
  static void laswp(Block a, Block pivots, int from, int to, boolean undo) {
    LASWP
        .on(a)
        .integer(a.columns())
        .matrix(a)
        .integer(from + 1)
        .integer(to)
        .array(pivots)
        .integer(undo ? -1 : 1)
        .run();
  }

  /** Leaves r and the reflectors in a, and their triangular factor in t. */
  static void geqrt(Block a, Block t, Block work) {
    int _ =
        GEQRT
            .on(a)
            .integer(a.rows())
            .integer(a.columns())
            .integer(t.columns())
            .matrix(a)
            .matrix(t)
            .array(work)
            .info();
  }

  /** Leaves r and the reflectors in a, and returns the reduced q with {@code columns} columns. */
  static Block qr(Block a, int columns) {
    Block work = Block.empty(a.complex(), a.columns(), 1 + BLOCK);
    Block taus = work.column(BLOCK);
    int room = BLOCK * a.columns();
    int _ =
        GEQRF
            .on(a)
            .integer(a.rows())
            .integer(a.columns())
            .matrix(a)
            .array(taus)
            .array(work)
            .integer(room)
            .info();
    Block q = Block.empty(a.complex(), a.rows(), columns);
    q.copyFrom(a.columns(0, columns));
    int _ =
        UNGQR
            .on(a)
            .integer(a.rows())
            .integer(columns)
            .integer(columns)
            .matrix(q)
            .array(taus)
            .array(work)
            .integer(room)
            .info();
    return q;
  }

  /** Reflects x onto its first element, which becomes real; the rest becomes the reflector. */
  static void larfg(Block x, Block tau) {
    LARFG.on(x).integer(x.rows()).array(x).vector(x.rowsFrom(1)).array(tau).run();
  }

  /** Returns the eigenvalues of a's lower half, and leaves the vectors in a if they are wanted. */
  static double[] heevd(Block a, boolean vectors) {
    int n = a.rows();
    int room = 2 * n * n + (BLOCK + 6) * n + 1;
    Block values = Block.empty(false, n, 1);
    Block work = Block.empty(a.complex(), room, 1);
    Block reals = a.complex() ? Block.empty(false, room, 1) : work;
    Block integers = Block.empty(false, 5 * n + 3, 1);
    Fortran call =
        HEEVD
            .on(a)
            .letter(vectors ? 'V' : 'N')
            .letter('L')
            .integer(n)
            .matrix(a)
            .array(values)
            .array(work)
            .integer(room);
    if (a.complex()) {
      call.array(reals).integer(room);
    }
    requireConverged(call.array(integers).integer(integers.rows()).info());
    return values.read(0);
  }

  /**
   * Returns the singular values.
   *
   * @param job N for no vectors, S for those of the reduced decomposition, A for all
   */
  static double[] gesdd(Block a, char job, Block u, Block vh) {
    int k = Math.min(a.rows(), a.columns());
    int sides = a.rows() + a.columns();
    Block values = Block.empty(false, k, 1);
    Block work = Block.empty(a.complex(), 4 * k * k + 7 * k + BLOCK * sides, 1);
    Block reals = a.complex() ? Block.empty(false, k * (5 * k + 2 * sides + 7), 1) : work;
    Block integers = Block.empty(false, 4 * k, 1);
    Fortran call =
        GESDD
            .on(a)
            .letter(job)
            .integer(a.rows())
            .integer(a.columns())
            .matrix(a)
            .array(values)
            .matrix(u)
            .matrix(vh)
            .array(work)
            .integer(work.rows());
    if (a.complex()) {
      call.array(reals);
    }
    requireConverged(call.array(integers).info());
    return values.read(0);
  }

  /**
   * Writes the eigenvalues: for a real matrix, their real and imaginary parts as two columns. The
   * right vectors are written too, unless that block has no columns.
   */
  static void geev(Block a, Block values, Block vectors) {
    int n = a.rows();
    Block work = Block.empty(a.complex(), (2 * BLOCK + 4) * n + BLOCK * (BLOCK + 1), 1);
    Block reals = Block.empty(false, 2 * n, 1);
    Fortran call =
        GEEV.on(a).letter('N').letter(vectors.isEmpty() ? 'N' : 'V').integer(n).matrix(a);
    for (int part = 0; part < values.columns(); part++) {
      call.array(values.column(part));
    }
    call.vector(vectors).matrix(vectors).array(work).integer(work.rows());
    requireConverged((a.complex() ? call.array(reals) : call).info());
  }

  /** Returns a tridiagonal matrix's eigenvalues, and writes its vectors if z has columns. */
  static double[] stedc(double[] diagonal, double[] offDiagonal, Block z) {
    int n = z.columns();
    Block d = Block.vector(diagonal);
    Block e = Block.vector(offDiagonal);
    Block work = Block.empty(false, n * n + 4 * n + 1, 1);
    Block integers = Block.empty(false, 5 * n + 3, 1);
    requireConverged(
        STEDC
            .on(d)
            .letter(n == 0 ? 'N' : 'I')
            .integer(d.rows())
            .array(d)
            .array(e)
            .matrix(z)
            .array(work)
            .integer(work.rows())
            .array(integers)
            .integer(integers.rows())
            .info());
    return d.read(0);
  }

  /** Returns a bidiagonal matrix's singular values. The two arrays are equally long. */
  static double[] lasq1(double[] diagonal, double[] offDiagonal) {
    Block d = Block.vector(diagonal);
    Block e = Block.vector(offDiagonal);
    Block work = Block.empty(false, d.rows(), 4);
    requireConverged(LASQ1.on(d).integer(d.rows()).array(d).array(e).array(work).info());
    return d.read(0);
  }

  private static void requireConverged(int info) {
    if (info > 0) {
      throw new IllegalArgumentException("LAPACK's iteration did not converge on this matrix");
    }
  }
}
