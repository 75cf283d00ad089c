package dev.tartan.linalg.internal;

import dev.tartan.array.internal.Parallel;
import dev.tartan.array.internal.Raw;
import java.lang.ref.Reference;

/**
 * The LU factorization of a square matrix, with partial pivoting.
 *
 * @param matrix u, and below it l without its diagonal of ones
 * @param pivots as LAPACK holds them, on every rank: see {@link #pivot}
 */
record Lu(Cyclic matrix, Block pivots) implements Factors {
  /** Overwrites a. A zero pivot is left in u. Collective. */
  static Lu factor(Cyclic a) {
    Lu lu = new Lu(a, Block.empty(false, a.rows(), 1));
    if (a.cycle().ranks() == 1 && a.cycle().blocks() == 1) {
      Lapack.getrf(a.local(), lu.pivots);
    } else {
      new Elimination(lu).run();
    }
    return lu;
  }

  /** Takes the factors and the interchanges that {@link #pivot} gave. */
  static Lu of(Cyclic factors, Block interchanges) {
    int n = factors.rows();
    Block pivots = Block.empty(false, n, 1);
    for (int i = 0; i < n; i++) {
      double row = interchanges.re(i, 0);
      if (!(row >= 0 && row < n)) {
        throw new IllegalArgumentException(
            "pivot %d is %.0f, which is no row of a matrix of order %d".formatted(i, row, n));
      }
      setInt(pivots, i, (int) row + 1);
    }
    return new Lu(factors, pivots);
  }

  /** Returns the row with which row i was interchanged in step i. */
  int pivot(int i) {
    return getInt(pivots, i) - 1;
  }

  @Override
  public void solve(char op, Cyclic b) {
    Triangle l = new Triangle(matrix, true, true);
    Triangle u = new Triangle(matrix, false, false);
    if (op == Blas.PLAIN) {
      interchange(b.local(), false);
      l.solve(op, b);
      u.solve(op, b);
    } else {
      u.solve(op, b);
      l.solve(op, b);
      interchange(b.local(), true);
    }
  }

  @Override
  public double[] phase() {
    double sign = 1;
    for (int i = 0; i < matrix.rows(); i++) {
      sign = pivot(i) == i ? sign : -sign;
    }
    return new double[] {sign, 0};
  }

  private void interchange(Block b, boolean undo) {
    b.forColumnRanges(
        (from, to) -> Lapack.laswp(b.columns((int) from, (int) to), pivots, 0, b.rows(), undo));
  }

  private static int getInt(Block memory, int index) {
    try {
      return Raw.getInt(memory.address() + (long) Integer.BYTES * index);
    } finally {
      Reference.reachabilityFence(memory);
    }
  }

  private static void setInt(Block memory, int index, int value) {
    try {
      Raw.setInt(memory.address() + (long) Integer.BYTES * index, value);
    } finally {
      Reference.reachabilityFence(memory);
    }
  }

  /** A panel's last row holds its pivots. */
  private static final class Elimination extends Sweep {
    private final Block pivots;
    private final Block found;

    Elimination(Lu lu) {
      super(lu.matrix, lu.matrix.columns(), lu.matrix, false);
      pivots = lu.pivots;
      found = Block.empty(false, cycle.width(0), 1);
    }

    @Override
    int panelRows(int k) {
      return source.rows() - cycle.start(k) + 1;
    }

    @Override
    void produce(int k, Block panel) {
      Block stored = source.block(k).rowsFrom(cycle.start(k));
      Lapack.getrf(stored, found);
      panel.rows(0, stored.rows()).copyFrom(stored);
      for (int j = 0; j < stored.columns(); j++) {
        panel.set(stored.rows(), j, cycle.start(k) + getInt(found, j), 0);
      }
    }

    @Override
    boolean accept(int k, Block panel) {
      for (int j = 0; j < panel.columns(); j++) {
        setInt(pivots, cycle.start(k) + j, (int) panel.re(panel.rows() - 1, j));
      }
      if (k == cycle.blocks() - 1) {
        Parallel.tasks(Math.ceilDiv(source.local().columns(), cycle.block()), this::catchUp);
      }
      return true;
    }

    @Override
    void apply(int k, Block panel, int from, int to) {
      int start = cycle.start(k);
      int width = panel.columns();
      Block columns = source.local().columns(from, to);
      Block top = columns.rows(start, start + width);
      Lapack.laswp(columns, pivots, start, start + width, false);
      Blas.trsm(panel.rows(0, width), true, true, Blas.PLAIN, top);
      Block below = panel.rows(width, panel.rows() - 1);
      Blas.gemm(-1, below, Blas.PLAIN, top, Blas.PLAIN, 1, columns.rowsFrom(start + width));
    }

    /** Makes in a finished block of l all the interchanges that came after it. */
    private void catchUp(int localBlock) {
      int k = source.global(localBlock * cycle.block()) / cycle.block();
      Lapack.laswp(source.block(k), pivots, cycle.start(k + 1), source.rows(), false);
    }
  }
}
