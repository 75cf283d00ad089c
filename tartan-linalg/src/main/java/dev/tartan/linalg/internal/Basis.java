package dev.tartan.linalg.internal;

import dev.tartan.array.internal.Parallel;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * A real orthogonal matrix that divide and conquer builds up from blocks on its diagonal. Its rows
 * are dealt out to the ranks. A merge only combines columns, with coefficients that each rank can
 * compute from a few vectors, so no part of the matrix is ever sent.
 */
final class Basis {
  /** The coefficients of a merge's new columns. */
  interface Coefficients {
    /**
     * Returns what writes, for a new column, its coefficients of the old ones with these numbers.
     */
    Column of(int[] used);
  }

  interface Column {
    void write(int j, double[] out);
  }

  private static final int UPPER = 1;
  private static final int LOWER = 2;
  private static final int WIDEST_TASK = 256;

  private final Team team;
  private final Cycle rows;
  private final Block local;

  /** For each column, in which halves of the present merge it may have other elements than 0. */
  private final int[] halves;

  private int first;
  private int middle;
  private int end;

  /** Makes a matrix of zeros whose rows are dealt out as the model's columns are. Collective. */
  Basis(Cyclic model) {
    team = model.team();
    rows = model.cycle();
    local = team.agree(() -> Block.zeros(false, rows.count(team.rank()), rows.extent()));
    halves = new int[rows.extent()];
  }

  /** Puts a square block on the diagonal. */
  void setBlock(int start, Block block) {
    Block target = local.columns(start, start + block.columns());
    int stop = before(start + block.rows());
    for (int i = before(start), runEnd; i < stop; i = runEnd) {
      runEnd = rows.runEnd(i, stop);
      int row = rows.global(i, team.rank()) - start;
      target.rows(i, runEnd).copyFrom(block.rows(row, row + runEnd - i));
    }
  }

  /** Begins to merge the block from {@code first} with that from {@code middle} to {@code end}. */
  void beginMerge(int first, int middle, int end) {
    this.first = first;
    this.middle = middle;
    this.end = end;
    Arrays.fill(halves, first, middle, UPPER);
    Arrays.fill(halves, middle, end, LOWER);
  }

  /** Returns the upper block's last row and the lower block's first, scaled. Collective. */
  double[] facingRows(double upperFactor, double lowerFactor) {
    double[] z = new double[end - first];
    for (int j = first; j < end; j++) {
      int row = j < middle ? middle - 1 : middle;
      if (rows.ownerOfIndex(row) == team.rank()) {
        z[j - first] = local.re(before(row), j) * (j < middle ? upperFactor : lowerFactor);
      }
    }
    return team.sum(z);
  }

  /** Replaces columns p and q with {@code c p + s q} and {@code c q - s p}. */
  void rotate(int p, int q, double c, double s) {
    Block merged = local.rows(before(first), before(end));
    Blas.rotate(merged.column(p), merged.column(q), c, s);
    halves[p] |= halves[q];
    halves[q] = halves[p];
  }

  /** Replaces some columns with combinations of them. Collective. */
  void combine(int[] columns, Coefficients coefficients) {
    team.agree(
        () -> {
          combine(local.rows(before(first), before(middle)), UPPER, columns, coefficients);
          combine(local.rows(before(middle), before(end)), LOWER, columns, coefficients);
        });
  }

  /** Returns some columns in a matrix like the model, above zeros. Frees this one. Collective. */
  Cyclic toColumns(Cyclic model, int[] columns) {
    Cyclic target = model.another(model.rows(), columns.length);
    target.local().rowsFrom(rows.extent()).clear();
    RowsToColumns.fill(
        target,
        rows.extent(),
        false,
        (start, out) -> {
          for (int j = 0; j < out.columns(); j++) {
            out.column(j).copyFrom(local.column(columns[start + j]));
          }
        });
    local.release();
    return target;
  }

  private void combine(Block part, int half, int[] columns, Coefficients coefficients) {
    if (part.rows() == 0) {
      return;
    }
    int[] used =
        IntStream.range(0, columns.length).filter(i -> (halves[columns[i]] & half) != 0).toArray();
    Column source = coefficients.of(used);
    Block old = Block.empty(false, part.rows(), used.length);
    old.forColumns(i -> old.column(i).copyFrom(part.column(columns[used[i]])));
    int threads = Parallel.threads();
    int tasks = Math.ceilDiv(columns.length, threads * WIDEST_TASK) * threads;
    Parallel.tasks(
        Math.min(tasks, columns.length),
        task -> {
          int from = (int) Parallel.boundary(columns.length, tasks, task);
          int count = (int) Parallel.boundary(columns.length, tasks, task + 1) - from;
          Block factors = Block.empty(false, used.length, count);
          Block product = Block.empty(false, part.rows(), count);
          double[] column = new double[used.length];
          for (int j = 0; j < count; j++) {
            source.write(from + j, column);
            factors.write(j, column);
          }
          Blas.gemm(1, old, Blas.PLAIN, factors, Blas.PLAIN, 0, product);
          for (int j = 0; j < count; j++) {
            part.column(columns[from + j]).copyFrom(product.column(j));
          }
          factors.release();
          product.release();
        });
    old.release();
  }

  private int before(int row) {
    return rows.before(row, team.rank());
  }
}
