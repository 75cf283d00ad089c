package dev.tartan.linalg.internal;

import dev.tartan.array.internal.Parallel;

/**
 * Reduces a matrix with no fewer rows than columns to a real upper bidiagonal one {@code qᴴ a p}.
 * For a panel of columns the matrix stays as it was, and stands for {@code a - v yᴴ - x uᴴ}.
 *
 * <p>A step needs the products {@code aᴴ v} and {@code a u}. Up to a factor, each element of u
 * follows from its own column, so both are taken in one pass over memory, where LAPACK makes two.
 */
final class Bidiagonalization {
  /** The diagonals are on every rank; the last of the off-diagonal is 0. */
  @SuppressWarnings("ArrayRecordComponent") // Results are never compared.
  record Result(Reflectors q, Block rightTaus, double[] diagonal, double[] offDiagonal) {
    /** Returns p, whose vectors lie in the rows of the matrix, in new memory. Collective. */
    Reflectors p() {
      return new Reflectors(RowsToColumns.adjoint(q.vectors(), diagonal.length), rightTaus, 1);
    }
  }

  private static final int PANEL = Tridiagonalization.PANEL;

  /** In a matrix of ordinary size, a row whose squared norm is below this counts as zero. */
  private static final double NEGLIGIBLE = 0x1p-900;

  private final Cyclic a;
  private final Team team;
  private final int m;
  private final int n;
  private final Block leftTaus;
  private final Block rightTaus;
  private final double[] diagonal;
  private final double[] offDiagonal;
  private final Block room;

  /** Columns y0, u0, y1, u1 and so on, with a row for each local column. */
  private final Block right;

  /** What the owner tells the others: tau, v, {@code leftᴴ v}, and the adjoint of left's row. */
  private final Block message;

  /** For each thread, {@code a u} and then {@code rightᴴ u}. */
  private final Block partials;

  /** Columns v0, x0, v1, x1 and so on, for the rows from {@link #top}. */
  private Block left;

  private int top;

  private Bidiagonalization(Cyclic a) {
    this.a = a;
    team = a.team();
    m = a.rows();
    n = a.columns();
    leftTaus = Block.zeros(a.complex(), n, 1);
    rightTaus = Block.zeros(a.complex(), n - 1, 1);
    diagonal = new double[n];
    offDiagonal = new double[n];
    room = team.allocate(a.complex(), m, 2 * PANEL);
    right = team.allocate(a.complex(), a.local().columns(), 2 * PANEL);
    message = team.allocate(a.complex(), 1 + m + 4 * PANEL, 1);
    partials = team.allocate(a.complex(), m + 2 * PANEL, Parallel.threads());
    left = room;
  }

  /** Overwrites a, which has at least one column and elements of ordinary size. Collective. */
  static Result of(Cyclic a) {
    return new Bidiagonalization(a).run();
  }

  private Result run() {
    for (int end; top < n; top = end) {
      int k = top / a.cycle().block();
      int owner = a.cycle().owner(k);
      end = Math.min(top + PANEL, a.cycle().start(k + 1));
      left = room.reshaped(m - top, 2 * (end - top));
      for (int c = top; c < end; c++) {
        reduce(c, owner);
      }
      storeRightVectors(end);
      if (end < n) {
        team.broadcast(left, owner);
        update(end);
      }
    }
    room.release();
    right.release();
    return new Result(new Reflectors(a, leftTaus, 0), rightTaus, team.sum(diagonal), offDiagonal);
  }

  private void reduce(int c, int owner) {
    int done = 2 * (c - top);
    Block news = message.rows(0, 1 + m - c + 2 * done);
    if (owner == team.rank()) {
      reflectColumn(c, done, news);
    }
    if (c == n - 1) {
      return;
    }
    team.broadcast(news, owner);
    int from = a.before(c + 1);
    int count = a.local().columns() - from;
    int parts =
        Math.clamp(
            (long) count * (m - c) / Tridiagonalization.ELEMENTS_PER_THREAD, 1, partials.columns());
    Block sums = partials.rows(0, m - c - 1 + done + 1);
    Parallel.tasks(
        parts,
        part ->
            multiply(
                c,
                from + (int) Parallel.boundary(count, parts, part),
                from + (int) Parallel.boundary(count, parts, part + 1),
                news,
                sums.column(part)));
    Block sum = sums.column(0);
    for (int part = 1; part < parts; part++) {
      Blas.axpy(1, 0, sums.column(part), sum);
    }
    reflectRow(c, sum);
    team.sumTo(sum, message, owner);
    if (owner == team.rank()) {
      Block x = left.column(done + 1).rowsFrom(c + 1 - top);
      x.copyFrom(sum.rows(0, x.rows()));
      Blas.gemv(
          -1,
          left.columns(0, done + 1).rowsFrom(c + 1 - top),
          Blas.PLAIN,
          sum.rowsFrom(x.rows()),
          1,
          x);
      Blas.scale(rightTaus.re(c, 0), rightTaus.im(c, 0), x);
    }
  }

  /** Brings column c up to date, and makes the reflector that clears it. */
  private void reflectColumn(int c, int done, Block news) {
    int own = a.before(c);
    Block column = a.local().column(own).rowsFrom(c);
    Block earlier = left.columns(0, done).rowsFrom(c - top);
    Block row = news.rowsFrom(1 + m - c + done);
    adjointOfRow(right, own, row);
    Blas.gemv(-1, earlier, Blas.PLAIN, row, 1, column);
    Lapack.larfg(column, news);
    leftTaus.set(c, 0, news.re(0, 0), news.im(0, 0));
    diagonal[c] = column.re(0, 0);
    Block v = news.rows(1, 1 + m - c);
    v.copyFrom(column);
    v.set(0, 0, 1, 0);
    left.column(done).rowsFrom(c - top).copyFrom(v);
    Blas.gemv(1, earlier, Blas.ADJOINT, v, 0, news.rows(1 + m - c, 1 + m - c + done));
    adjointOfRow(earlier, 0, row);
  }

  /**
   * For some local columns, writes y, and the adjoint r of row c in the place of u. Sums the
   * products with r, leaving out column c + 1, where u has a one.
   */
  private void multiply(int c, int from, int to, Block news, Block sum) {
    int done = 2 * (c - top);
    Block v = news.rows(1, 1 + m - c);
    Block y = right.column(done);
    Block r = right.column(done + 1);
    Block earlier = right.columns(0, done).rows(from, to);
    Blas.gemv(-1, earlier, Blas.PLAIN, news.rowsFrom(1 + m - c), 0, y.rows(from, to));
    Blas.gemv(-1, earlier, Blas.PLAIN, news.rowsFrom(1 + m - c + done), 0, r.rows(from, to));
    sum.clear();
    double re = news.re(0, 0);
    double im = news.im(0, 0);
    int tail = Math.clamp(a.before(c + 2), from, to);
    Block rest = a.local().rowsFrom(c);
    int width = Math.max(8, Tridiagonalization.CACHED_DOUBLES / (v.rows() * v.parts()) & -8);
    for (int j = from, end; j < to; j = end) {
      end = Math.min(to, j + width);
      Blas.gemv(1, rest.columns(j, end), Blas.ADJOINT, v, 1, y.rows(j, end));
      for (int i = j; i < end; i++) {
        double yRe = re * y.re(i, 0) - im * y.im(i, 0);
        double yIm = re * y.im(i, 0) + im * y.re(i, 0);
        y.set(i, 0, yRe, yIm);
        r.set(i, 0, r.re(i, 0) + rest.re(0, i) - yRe, r.im(i, 0) - rest.im(0, i) - yIm);
      }
      int first = Math.max(j, tail);
      Blas.gemv(1, rest.rowsFrom(1).columns(first, end), Blas.PLAIN, r.rows(first, end), 1, sum);
    }
    Blas.gemv(
        1,
        right.columns(0, done + 1).rows(tail, to),
        Blas.ADJOINT,
        r.rows(tail, to),
        1,
        sum.rowsFrom(m - c - 1));
  }

  /** Turns r into the reflector u, and the sums into products with u. Collective. */
  private void reflectRow(int c, Block sum) {
    int done = 2 * (c - top);
    int head = a.before(c + 1);
    boolean hasHead = a.before(c + 2) > head;
    Block u = right.column(done + 1);
    Block tail = u.rowsFrom(a.before(c + 2));
    Block scratch = message.rows(0, done + 1);
    Blas.gemv(1, tail, Blas.ADJOINT, tail, 0, scratch.rows(0, 1));
    double[] all =
        team.sum(
            new double[] {
              scratch.re(0, 0), hasHead ? u.re(head, 0) : 0, hasHead ? u.im(head, 0) : 0
            });
    double squared = all[0] + all[1] * all[1] + all[2] * all[2];
    double scaleRe = 0;
    double scaleIm = 0;
    if (squared >= NEGLIGIBLE) {
      double beta = -Math.copySign(Math.sqrt(squared), all[1]);
      double gap = all[1] - beta;
      scaleRe = gap / (gap * gap + all[2] * all[2]);
      scaleIm = -all[2] / (gap * gap + all[2] * all[2]);
      offDiagonal[c] = beta;
      rightTaus.set(c, 0, -gap / beta, -all[2] / beta);
    }
    Blas.scale(scaleRe, scaleIm, tail);
    Blas.scale(scaleRe, scaleIm, sum);
    if (hasHead) {
      u.set(head, 0, 1, 0);
      Blas.axpy(1, 0, a.local().column(head).rowsFrom(c + 1), sum.rows(0, m - c - 1));
      adjointOfRow(right, head, scratch);
      Blas.axpy(1, 0, scratch, sum.rowsFrom(m - c - 1));
    }
  }

  private void storeRightVectors(int end) {
    for (int j = a.before(top); j < a.local().columns(); j++) {
      for (int c = top; c < Math.min(end, a.global(j)); c++) {
        int u = 2 * (c - top) + 1;
        a.local().set(c, j, right.re(j, u), -right.im(j, u));
      }
    }
  }

  private void update(int first) {
    int from = a.before(first);
    Block rest = a.local().rowsFrom(first).columns(from, a.local().columns());
    Block across = right.rowsFrom(from).columns(0, left.columns());
    rest.forColumnRanges(
        (j, end) ->
            Blas.gemm(
                -1,
                left.rowsFrom(first - top),
                Blas.PLAIN,
                across.rows((int) j, (int) end),
                Blas.ADJOINT,
                1,
                rest.columns((int) j, (int) end)));
  }

  private static void adjointOfRow(Block matrix, int row, Block out) {
    for (int j = 0; j < out.rows(); j++) {
      out.set(j, 0, matrix.re(row, j), -matrix.im(row, j));
    }
  }
}
