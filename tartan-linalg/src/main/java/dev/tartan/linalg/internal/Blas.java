package dev.tartan.linalg.internal;

import dev.tartan.linalg.internal.Fortran.Symbol;

/** BLAS on blocks, on the calling thread. Hermitian matrices are held in their lower half. */
final class Blas {
  static final char PLAIN = 'N';
  static final char ADJOINT = 'C';

  /** Up to this many columns, packing the other factor costs more than reading it for each. */
  private static final int FEW_COLUMNS = 3;

  private static final Symbol GEMM = new Symbol("gemm");
  private static final Symbol GEMV = new Symbol("gemv");
  private static final Symbol HEMV = new Symbol("dsymv", "zhemv");
  private static final Symbol HERK = new Symbol("dsyrk", "zherk");
  private static final Symbol TRSM = new Symbol("trsm");
  private static final Symbol TRSV = new Symbol("trsv");
  private static final Symbol TRMM = new Symbol("trmm");
  private static final Symbol TRMV = new Symbol("trmv");
  private static final Symbol AXPY = new Symbol("axpy");
  private static final Symbol SCAL = new Symbol("scal");
  private static final Symbol ASUM = new Symbol("dasum", "dzasum");
  private static final Symbol ROT = new Symbol("drot", "zdrot");

  private Blas() {}

  /** c = alpha op(a) op(b) + beta c. */
  static void gemm(double alpha, Block a, char opA, Block b, char opB, double beta, Block c) {
    if (opB == PLAIN && c.columns() <= FEW_COLUMNS) {
      for (int j = 0; j < c.columns(); j++) {
        gemv(alpha, a, opA, b.column(j), beta, c.column(j));
      }
    } else if (!c.isEmpty()) {
      GEMM.on(c)
          .letter(opA)
          .letter(opB)
          .integer(c.rows())
          .integer(c.columns())
          .integer(opA == PLAIN ? a.columns() : a.rows())
          .scalar(alpha)
          .matrix(a)
          .matrix(b)
          .scalar(beta)
          .matrix(c)
          .run();
    }
  }

  /** y = alpha op(a) x + beta y, for a beta of 0 or 1. */
  static void gemv(double alpha, Block a, char op, Block x, double beta, Block y) {
    if (beta == 0) {
      y.clear();
    }
    if (!a.isEmpty()) {
      GEMV.on(y)
          .letter(op)
          .integer(a.rows())
          .integer(a.columns())
          .scalar(alpha)
          .matrix(a)
          .vector(x)
          .scalar(1)
          .vector(y)
          .run();
    }
  }

  /** y += a x. */
  static void hemv(Block a, Block x, Block y) {
    HEMV.on(y)
        .letter('L')
        .integer(a.rows())
        .scalar(1)
        .matrix(a)
        .vector(x)
        .scalar(1)
        .vector(y)
        .run();
  }

  /** c -= a aᴴ. */
  static void subtractGram(Block a, Block c) {
    herk('L', PLAIN, a.columns(), -1, a, 1, c);
  }

  /** Writes the upper half of aᴴ a. */
  static void upperGram(Block a, Block c) {
    herk('U', ADJOINT, a.rows(), 1, a, 0, c);
  }

  /** b = op(t)⁻¹ b. */
  static void trsm(Block t, boolean lower, boolean unit, char op, Block b) {
    if (b.columns() <= FEW_COLUMNS) {
      for (int j = 0; j < b.columns(); j++) {
        shape(TRSV.on(b), lower, op, unit).integer(b.rows()).matrix(t).vector(b.column(j)).run();
      }
    } else {
      triangular(shape(TRSM.on(b).letter('L'), lower, op, unit), t, b);
    }
  }

  /** b = b l⁻ᴴ, for a lower triangular l. */
  static void divideByAdjoint(Block b, Block l) {
    triangular(shape(TRSM.on(b).letter('R'), true, ADJOINT, false), l, b);
  }

  /** b = op(u) b, for an upper triangular u. */
  static void trmm(Block u, char op, Block b) {
    if (b.columns() == 1) {
      shape(TRMV.on(b), false, op, false).integer(b.rows()).matrix(u).vector(b).run();
    } else {
      triangular(shape(TRMM.on(b).letter('L'), false, op, false), u, b);
    }
  }

  /** y += (re + i im) x. */
  static void axpy(double re, double im, Block x, Block y) {
    AXPY.on(y).integer(y.rows()).scalar(re, im).vector(x).vector(y).run();
  }

  static void scale(double re, double im, Block x) {
    if (re != 1 || im != 0) {
      SCAL.on(x).integer(x.rows()).scalar(re, im).vector(x).run();
    }
  }

  /** Sums the magnitudes of the real and imaginary parts. */
  static double asum(Block x) {
    return x.rows() == 0 ? 0 : ASUM.on(x).integer(x.rows()).vector(x).run();
  }

  /** (x, y) = (c x + s y, c y - s x). */
  static void rotate(Block x, Block y, double c, double s) {
    ROT.on(x).integer(x.rows()).vector(x).vector(y).scalar(c).scalar(s).run();
  }

  private static void herk(
      char half, char op, int depth, double alpha, Block a, double beta, Block c) {
    // The real routine knows no adjoint.
    HERK.on(c)
        .letter(half)
        .letter(op == ADJOINT && !c.complex() ? 'T' : op)
        .integer(c.rows())
        .integer(depth)
        .scalar(alpha)
        .matrix(a)
        .scalar(beta)
        .matrix(c)
        .run();
  }

  private static Fortran shape(Fortran call, boolean lower, char op, boolean unit) {
    return call.letter(lower ? 'L' : 'U').letter(op).letter(unit ? 'U' : 'N');
  }

  private static void triangular(Fortran call, Block t, Block b) {
    call.integer(b.rows()).integer(b.columns()).scalar(1).matrix(t).matrix(b).run();
  }
}
