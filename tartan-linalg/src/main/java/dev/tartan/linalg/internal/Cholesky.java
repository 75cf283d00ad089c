package dev.tartan.linalg.internal;

/** The Cholesky factorization. A panel's last row says where it failed, if it did. */
final class Cholesky extends Sweep {
  private int failedOrder;

  private Cholesky(Cyclic a) {
    super(a, a.columns(), a, false);
  }

  /** Replaces the lower half of a with its factor, or refuses it by this name. Collective. */
  static void factor(Cyclic a, String name) {
    Cholesky sweep = new Cholesky(a);
    if (a.cycle().ranks() == 1 && a.cycle().blocks() == 1) {
      sweep.failedOrder = Lapack.potrf(a.local());
    } else {
      sweep.run();
    }
    if (sweep.failedOrder > 0) {
      throw new IllegalArgumentException(
          "%s is not positive definite: its leading %d x %d block is not"
              .formatted(name, sweep.failedOrder, sweep.failedOrder));
    }
  }

  /** Subtracts {@code left rightᴴ} from the lower half of some local columns of a. */
  static void subtractFromLower(Cyclic a, int from, int to, Block left, Block right) {
    int top = a.rows() - left.rows();
    for (int j = from, end; j < to; j = end) {
      end = a.cycle().runEnd(j, to);
      int first = a.global(j);
      int last = first + end - j;
      Block columns = a.local().columns(j, end);
      Block across = right.rows(first - top, last - top);
      if (left.equals(right)) {
        Blas.subtractGram(across, columns.rows(first, last));
        first = last;
      }
      Blas.gemm(
          -1,
          left.rowsFrom(first - top),
          Blas.PLAIN,
          across,
          Blas.ADJOINT,
          1,
          columns.rowsFrom(first));
    }
  }

  @Override
  int panelRows(int k) {
    return source.rows() - cycle.start(k + 1) + 1;
  }

  @Override
  void produce(int k, Block panel) {
    Block diagonal = source.block(k).rows(cycle.start(k), cycle.start(k + 1));
    Block below = source.block(k).rowsFrom(cycle.start(k + 1));
    int failed = Lapack.potrf(diagonal);
    panel.set(below.rows(), 0, failed == 0 ? 0 : cycle.start(k) + failed, 0);
    if (failed == 0) {
      Blas.divideByAdjoint(below, diagonal);
      panel.rows(0, below.rows()).copyFrom(below);
    }
  }

  @Override
  boolean accept(int k, Block panel) {
    failedOrder = (int) panel.re(panel.rows() - 1, 0);
    return failedOrder == 0;
  }

  @Override
  void apply(int k, Block panel, int from, int to) {
    Block below = panel.rows(0, panel.rows() - 1);
    subtractFromLower(source, from, to, below, below);
  }

  @Override
  int skew() {
    return 2;
  }
}
