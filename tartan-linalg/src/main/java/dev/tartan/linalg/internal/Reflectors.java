package dev.tartan.linalg.internal;

/**
 * A unitary matrix as a product of Householder reflectors {@code 1 - tau v vᴴ}. Vector j lies in
 * column j, from row {@code j + shift}, where its first element stands for a one.
 *
 * @param taus one for each reflector; a rank knows at least those of its own columns
 */
record Reflectors(Cyclic vectors, Block taus, int shift) {
  /** Overwrites c with {@code op(q) c}. Collective. */
  void multiply(char op, Cyclic c) {
    new Product(this, op, c, false).run();
  }

  /** As {@link #multiply}, for a diagonal c, of which each reflector reaches only a corner. */
  void multiplyDiagonal(Cyclic c) {
    new Product(this, Blas.PLAIN, c, true).run();
  }

  /** A panel holds its vectors in full, above the triangle t with which they act as one. */
  int panelRows(int k) {
    return vectors.rows() - firstRow(k) + count(k);
  }

  Block vectorsIn(int k, Block panel) {
    return panel.columns(0, count(k)).rows(0, panel.rows() - count(k));
  }

  Block triangleIn(int k, Block panel) {
    return panel.columns(0, count(k)).rowsFrom(panel.rows() - count(k));
  }

  void packVectors(int k, Block panel) {
    Block v = vectorsIn(k, panel);
    v.copyFrom(vectors.block(k).rowsFrom(firstRow(k)).columns(0, v.columns()));
    for (int j = 0; j < v.columns(); j++) {
      v.column(j).rows(0, j).clear();
      v.set(j, j, 1, 0);
    }
  }

  /** Returns the work block that {@link #applyPanel} needs for all of c. Collective. */
  Block workFor(Cyclic c) {
    return vectors.team().allocate(c.complex(), count(0), c.local().columns());
  }

  /** Applies {@code op(1 - v t vᴴ)} to some columns. The work block has as many. */
  void applyPanel(int k, Block panel, char op, Block columns, Block work) {
    Block v = vectorsIn(k, panel);
    Block c = columns.rowsFrom(firstRow(k));
    Block w = work.rows(0, v.columns());
    Blas.gemm(1, v, Blas.ADJOINT, c, Blas.PLAIN, 0, w);
    Blas.trmm(triangleIn(k, panel), op, w);
    Blas.gemm(-1, v, Blas.PLAIN, w, Blas.PLAIN, 1, c);
  }

  private int count(int k) {
    return Math.min(vectors.cycle().width(k), taus.rows() - vectors.cycle().start(k));
  }

  private int firstRow(int k) {
    return vectors.cycle().start(k) + shift;
  }

  private static final class Product extends Sweep {
    private final Reflectors q;
    private final char op;
    private final Block c;
    private final Block work;
    private final boolean diagonal;

    Product(Reflectors q, char op, Cyclic c, boolean diagonal) {
      super(q.vectors, q.taus.rows(), c, op == Blas.PLAIN);
      this.q = q;
      this.op = op;
      this.c = c.local();
      this.diagonal = diagonal;
      work = q.workFor(c);
    }

    @Override
    int panelRows(int k) {
      return q.panelRows(k);
    }

    @Override
    int firstColumn(int k) {
      return diagonal ? cycle.start(k) : 0;
    }

    @Override
    void produce(int k, Block panel) {
      q.packVectors(k, panel);
      Block t = q.triangleIn(k, panel);
      Blas.upperGram(q.vectorsIn(k, panel), t);
      for (int j = 0; j < t.columns(); j++) {
        double re = q.taus.re(cycle.start(k) + j, 0);
        double im = q.taus.im(cycle.start(k) + j, 0);
        Block above = t.column(j).rows(0, j);
        Blas.trmm(t.rows(0, j).columns(0, j), Blas.PLAIN, above);
        Blas.scale(-re, -im, above);
        t.set(j, j, re, im);
      }
    }

    @Override
    void apply(int k, Block panel, int from, int to) {
      q.applyPanel(k, panel, op, c.columns(from, to), work.columns(from, to));
    }
  }
}
