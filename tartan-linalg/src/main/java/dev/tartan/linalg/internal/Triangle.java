package dev.tartan.linalg.internal;

import dev.tartan.array.internal.Parallel;

/** One triangle of a square matrix. With {@code unit}, its diagonal counts as ones. */
record Triangle(Cyclic matrix, boolean lower, boolean unit) {
  /** Overwrites b with the solution of {@code op(t) x = b}. Collective. */
  void solve(char op, Cyclic b) {
    boolean backward = lower == (op == Blas.ADJOINT);
    if (matrix.team().size() == 1) {
      Parallel.ranges(
          b.columns(),
          1 + (1 << 20) / (1 + (long) b.rows() * b.rows()),
          (from, to) -> travel(op, backward, b.local().columns((int) from, (int) to)));
    } else if (b.team().size() == 1) {
      travel(op, backward, b.local());
    } else {
      new Sweep(matrix, matrix.columns(), b, backward) {
        @Override
        int panelRows(int k) {
          return lower ? matrix.rows() - cycle.start(k) : cycle.start(k + 1);
        }

        @Override
        void produce(int k, Block panel) {
          panel.copyFrom(stored(k));
        }

        @Override
        void apply(int k, Block panel, int from, int to) {
          eliminate(k, panel, op, b.local().columns(from, to));
        }
      }.run();
    }
  }

  /** A few right sides are less to send than the triangle, so they go from owner to owner. */
  private void travel(char op, boolean backward, Block b) {
    Cycle cycle = matrix.cycle();
    Team team = matrix.team();
    int last = cycle.blocks() - 1;
    int direction = backward ? -1 : 1;
    for (int step = 0; step <= last; step++) {
      int k = backward ? last - step : step;
      if (matrix.owns(k)) {
        if (step > 0 && team.size() > 1) {
          team.receive(b, cycle.owner(k - direction));
        }
        eliminate(k, stored(k), op, b);
        if (step < last && team.size() > 1) {
          team.send(b, cycle.owner(k + direction));
        }
      }
    }
    team.broadcast(b, backward || last < 0 ? 0 : cycle.owner(last));
  }

  private Block stored(int k) {
    Cycle cycle = matrix.cycle();
    return lower
        ? matrix.block(k).rowsFrom(cycle.start(k))
        : matrix.block(k).rows(0, cycle.start(k + 1));
  }

  private void eliminate(int k, Block panel, char op, Block b) {
    int start = matrix.cycle().start(k);
    int width = panel.columns();
    Block diagonal = lower ? panel.rows(0, width) : panel.rowsFrom(start);
    Block beside = lower ? panel.rowsFrom(width) : panel.rows(0, start);
    Block unknowns = b.rows(start, start + width);
    Block others = lower ? b.rowsFrom(start + width) : b.rows(0, start);
    if (op == Blas.ADJOINT) {
      Blas.gemm(-1, beside, op, others, Blas.PLAIN, 1, unknowns);
    }
    Blas.trsm(diagonal, lower, unit, op, unknowns);
    if (op == Blas.PLAIN) {
      Blas.gemm(-1, beside, op, unknowns, Blas.PLAIN, 1, others);
    }
  }
}
