package dev.tartan.linalg.internal;

import java.util.Arrays;
import java.util.List;

/** The QR factorization: r in the upper triangle of a matrix, and q as reflectors below it. */
record Householder(Reflectors q) implements Factors {
  /** Up to this many elements, reflecting one column at a time is faster than building panels. */
  private static final int SMALL = 1 << 12;

  /** Overwrites a. Collective. */
  static Householder factor(Cyclic a) {
    Reflectors q =
        new Reflectors(a, Block.zeros(a.complex(), Math.min(a.rows(), a.columns()), 1), 0);
    new Reduction(q).run();
    return new Householder(q);
  }

  /**
   * Returns the reduced r, with no negative number on its diagonal, and then q if it is wanted. The
   * matrix is used up. Collective.
   */
  static List<Cyclic> reduced(Cyclic a, String operation, boolean withQ) {
    double[] sizes = Magnitudes.requireFinite(a, operation);
    int k = Math.min(a.rows(), a.columns());
    a.local()
        .forColumns(
            j -> Magnitudes.shift(a.local().column(j), Magnitudes.shiftFor(sizes[a.global(j)])));
    Cyclic q = factorAndExpand(a, withQ ? k : 0);
    Block diagonal = a.diagonal();
    double[] signs = new double[k * diagonal.parts()];
    Arrays.setAll(signs, i -> diagonal.re(i / diagonal.parts(), 0) < 0 ? -1 : 1);
    q.local()
        .forColumns(j -> Blas.scale(signs[q.global(j) * diagonal.parts()], 0, q.local().column(j)));
    Cyclic r = k == a.rows() ? a : a.another(k, a.columns());
    r.local()
        .forColumnRanges(
            (from, to) -> {
              double[] values = new double[signs.length];
              for (int j = (int) from; j < to; j++) {
                int length = Math.min(k, a.global(j) + 1);
                a.local().rows(0, length).read(j, values);
                for (int i = 0; i < length * diagonal.parts(); i++) {
                  values[i] = values[i] * signs[i] + 0.0;
                }
                Block column = r.local().column(j);
                column.rows(0, length).write(0, values);
                column.rowsFrom(length).clear();
                Magnitudes.shift(column, -Magnitudes.shiftFor(sizes[a.global(j)]));
              }
            });
    if (k != a.rows()) {
      a.release();
    }
    return withQ ? List.of(r, q) : List.of(r);
  }

  /** Overwrites a, and returns the first columns of q. */
  private static Cyclic factorAndExpand(Cyclic a, int columns) {
    if (a.isWhole() && (long) a.rows() * a.columns() <= SMALL) {
      return Cyclic.whole(Lapack.qr(a.local(), columns));
    }
    Reflectors reflectors = factor(a).q;
    Cyclic q = a.identity(a.rows(), columns);
    if (columns > 0) {
      reflectors.multiplyDiagonal(q);
    }
    return q;
  }

  @Override
  public Cyclic matrix() {
    return q.vectors();
  }

  @Override
  public void solve(char op, Cyclic b) {
    Triangle r = new Triangle(matrix(), false, false);
    if (op == Blas.PLAIN) {
      q.multiply(Blas.ADJOINT, b);
      r.solve(op, b);
    } else {
      r.solve(op, b);
      q.multiply(Blas.PLAIN, b);
      if (b.team().size() == 1) {
        matrix().team().broadcast(b.local(), 0);
      }
    }
  }

  /** A reflector's determinant is {@code -tau / conj(tau)}, or 1 if tau is 0. */
  @Override
  public double[] phase() {
    double[] taus = matrix().team().sum(q.taus().read(0));
    int parts = q.taus().parts();
    double angle = 0;
    double sign = 1;
    for (int i = 0; i < taus.length; i += parts) {
      angle += parts == 1 ? 0 : 2 * StrictMath.atan2(taus[i + 1], taus[i]);
      sign = taus[i] == 0 && taus[i + parts - 1] == 0 ? sign : -sign;
    }
    return new double[] {sign * StrictMath.cos(angle), sign * StrictMath.sin(angle)};
  }

  private static final class Reduction extends Sweep {
    private final Reflectors q;
    private final Block work;

    Reduction(Reflectors q) {
      super(q.vectors(), q.taus().rows(), q.vectors(), false);
      this.q = q;
      work = q.workFor(source);
    }

    @Override
    int panelRows(int k) {
      return q.panelRows(k);
    }

    @Override
    void produce(int k, Block panel) {
      int start = cycle.start(k);
      int own = source.before(start);
      Block t = q.triangleIn(k, panel);
      Lapack.geqrt(source.block(k).rowsFrom(start), t, work.columns(own, own + cycle.width(k)));
      for (int j = 0; j < t.columns(); j++) {
        q.taus().set(start + j, 0, t.re(j, j), t.im(j, j));
      }
      q.packVectors(k, panel);
    }

    @Override
    void apply(int k, Block panel, int from, int to) {
      q.applyPanel(
          k, panel, Blas.ADJOINT, source.local().columns(from, to), work.columns(from, to));
    }
  }
}
