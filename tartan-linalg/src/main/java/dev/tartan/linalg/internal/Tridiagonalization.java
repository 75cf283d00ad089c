package dev.tartan.linalg.internal;

import dev.tartan.array.internal.Parallel;

/**
 * Reduces a Hermitian matrix, held in its lower half, to a real tridiagonal one {@code qᴴ a q}. For
 * a panel of columns the matrix stays as it was, and stands for {@code a - v wᴴ - w vᴴ}. The
 * panel's owner makes the reflectors, and all ranks and threads multiply by the matrix.
 */
final class Tridiagonalization {
  /** The reflectors, and the two diagonals on every rank. The last of the off-diagonal is 0. */
  @SuppressWarnings("ArrayRecordComponent") // Results are never compared.
  record Result(Reflectors q, double[] diagonal, double[] offDiagonal) {}

  static final int PANEL = 32;

  /** So much of the matrix stays in the cache between the two products that read it. */
  static final int CACHED_DOUBLES = 1 << 16;

  /** A product of fewer elements is over before another thread has joined it. */
  static final int ELEMENTS_PER_THREAD = 1 << 14;

  private final Cyclic a;
  private final Team team;
  private final int n;
  private final Block taus;
  private final double[] diagonal;
  private final double[] offDiagonal;
  private final Block room;
  private final Block partials;
  private final Block coefficients;

  /** Columns v0, w0, v1, w1 and so on, for the rows from {@link #top}. */
  private Block pairs;

  private int top;

  private Tridiagonalization(Cyclic a) {
    this.a = a;
    team = a.team();
    n = a.rows();
    taus = Block.zeros(a.complex(), n - 1, 1);
    diagonal = new double[n];
    offDiagonal = new double[n];
    room = team.allocate(a.complex(), n, 4 * PANEL);
    partials = team.allocate(a.complex(), n, Parallel.threads());
    coefficients = Block.empty(a.complex(), 2 * PANEL, 1);
    pairs = room;
  }

  /** Overwrites a, which has at least one row. Collective. */
  static Result of(Cyclic a) {
    return new Tridiagonalization(a).run();
  }

  private Result run() {
    for (int end; top < n; top = end) {
      int k = top / a.cycle().block();
      int owner = a.cycle().owner(k);
      end = Math.min(top + PANEL, a.cycle().start(k + 1));
      pairs = room.reshaped(n - top, 2 * (end - top));
      for (int c = top; c < end; c++) {
        reduceColumn(c, owner);
      }
      if (end < n) {
        team.broadcast(pairs, owner);
        update(end);
      }
    }
    room.release();
    return new Result(new Reflectors(a, taus, 1), team.sum(diagonal), team.sum(offDiagonal));
  }

  private void reduceColumn(int c, int owner) {
    boolean mine = owner == team.rank();
    Block earlier = pairs.columns(0, 2 * (c - top)).rowsFrom(c - top);
    Block v = pairs.column(2 * (c - top)).rowsFrom(c + 1 - top);
    Block w = pairs.column(2 * (c - top) + 1).rowsFrom(c + 1 - top);
    if (mine) {
      reflect(c, earlier, v);
    }
    if (c == n - 1) {
      return;
    }
    team.broadcast(v, owner);
    multiply(c + 1, v, earlier.rowsFrom(1).columns(0, mine ? earlier.columns() : 0), w);
    team.sumTo(w, partials.column(0), owner);
    if (mine) {
      double re = taus.re(c, 0);
      double im = taus.im(c, 0);
      Block product = coefficients.rows(0, 1);
      Blas.gemv(1, w, Blas.ADJOINT, v, 0, product);
      Blas.scale(re, im, w);
      Blas.axpy(-0.5 * (re * re + im * im) * product.re(0, 0), 0, v, w);
    }
  }

  /** Brings column c up to date, and makes the reflector that clears it. */
  private void reflect(int c, Block earlier, Block v) {
    Block column = a.local().column(a.before(c)).rowsFrom(c);
    for (int j = 0; j < earlier.columns(); j++) {
      coefficients.set(j ^ 1, 0, earlier.re(0, j), -earlier.im(0, j));
    }
    Blas.gemv(-1, earlier, Blas.PLAIN, coefficients, 1, column);
    diagonal[c] = column.re(0, 0);
    if (c < n - 1) {
      Lapack.larfg(column.rowsFrom(1), taus.rows(c, c + 1));
      offDiagonal[c] = column.re(1, 0);
      v.copyFrom(column.rowsFrom(1));
      v.set(0, 0, 1, 0);
    }
  }

  /** Writes this rank's share of the product of v and the matrix from row and column first. */
  private void multiply(int first, Block v, Block earlier, Block out) {
    int from = a.before(first);
    int count = a.local().columns() - from;
    int parts =
        Math.clamp((long) count * v.rows() / (2 * ELEMENTS_PER_THREAD), 1, partials.columns());
    Parallel.tasks(
        parts,
        part -> {
          Block y = part == 0 ? out : partials.column(part).rowsFrom(first);
          y.clear();
          // The caller usually gets part 0, and has the panel in its cache.
          int strip = parts - 1 - part;
          multiplyStrip(
              from + stripStart(count, parts, strip),
              from + stripStart(count, parts, strip + 1),
              first,
              v,
              y);
          if (part == 0) {
            correct(earlier, v, y);
          }
        });
    for (int part = 1; part < parts; part++) {
      Blas.axpy(1, 0, partials.column(part).rowsFrom(first), out);
    }
  }

  /** Cuts a triangle into strips of equal area. */
  private static int stripStart(int columns, int parts, int part) {
    return columns - (int) (columns * Math.sqrt(1 - (double) part / parts));
  }

  private void multiplyStrip(int from, int to, int first, Block x, Block y) {
    for (int j = from, end; j < to; j = end) {
      end = a.cycle().runEnd(j, to);
      int start = a.global(j) - first;
      int stop = start + end - j;
      Block run = a.local().columns(j, end).rowsFrom(first);
      Blas.hemv(run.rows(start, stop), x.rows(start, stop), y.rows(start, stop));
      Block below = run.rowsFrom(stop);
      int width = Math.max(8, CACHED_DOUBLES / (1 + below.rows() * below.parts()) & -8);
      for (int at = 0; at < below.columns() && below.rows() > 0; at += width) {
        Block part = below.columns(at, Math.min(at + width, below.columns()));
        Blas.gemv(1, part, Blas.ADJOINT, x.rowsFrom(stop), 1, y.rowsFrom(start + at));
        Blas.gemv(1, part, Blas.PLAIN, x.rowsFrom(start + at), 1, y.rowsFrom(stop));
      }
    }
  }

  /** Subtracts what the panel's earlier reflectors would have changed. */
  private void correct(Block earlier, Block v, Block y) {
    Block t = coefficients.rows(0, earlier.columns());
    Blas.gemv(1, earlier, Blas.ADJOINT, v, 0, t);
    for (int j = 0; j < t.rows(); j += 2) {
      double re = t.re(j, 0);
      double im = t.im(j, 0);
      t.set(j, 0, t.re(j + 1, 0), t.im(j + 1, 0));
      t.set(j + 1, 0, re, im);
    }
    Blas.gemv(-1, earlier, Blas.PLAIN, t, 1, y);
  }

  private void update(int first) {
    Block left = pairs.rowsFrom(first - top);
    Block right = room.columns(2 * PANEL, 4 * PANEL).reshaped(left.rows(), left.columns());
    for (int j = 0; j < left.columns(); j++) {
      right.column(j ^ 1).copyFrom(left.column(j));
    }
    int from = a.before(first);
    int count = a.local().columns() - from;
    // A task also computes the square above its part of the diagonal, so it should be narrow.
    int width = Math.clamp(left.rows() / 16 & -16, 64, 256);
    Parallel.tasks(
        Math.ceilDiv(count, width),
        task ->
            Cholesky.subtractFromLower(
                a, from + task * width, from + Math.min(count, (task + 1) * width), left, right));
  }
}
