package dev.tartan.linalg.internal;

import dev.tartan.array.DType;
import dev.tartan.array.Semiring;
import dev.tartan.array.internal.Parallel;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.contract.Contraction;
import dev.tartan.linalg.internal.Lapack.Matrix;

/** The reduced QR factors of one rank's matrix. The diagonal of r is not negative. */
public record LocalQr(Strided q, Strided r) {
  /** LAPACK sweeps a narrow matrix once for each column, so a block should stay in the cache. */
  private static final long BLOCK_ELEMENTS = 1 << 15;

  static LocalQr of(Strided a, DType dtype) {
    long rows = a.extent(0);
    long columns = a.extent(1);
    int blocks = columns == 0 ? 0 : (int) (rows / Math.max(8 * columns, BLOCK_ELEMENTS / columns));
    if (blocks < 2) {
      return ofBlock(a, dtype);
    }
    Strided q = Strided.empty(dtype, rows, columns);
    Strided triangles = Strided.empty(dtype, blocks, columns, columns);
    Parallel.tasks(
        blocks,
        block -> {
          LocalQr part = ofBlock(rowsOf(a, blocks, block), dtype);
          rowsOf(q, blocks, block).copyFrom(part.q);
          triangles.select(0, block).copyFrom(part.r);
          part.q.release();
        });
    LocalQr top = of(triangles.reshape(-1, columns), dtype);
    Parallel.tasks(
        blocks,
        block -> {
          Strided rotated = multiply(rowsOf(q, blocks, block), rowsOf(top.q, blocks, block));
          rowsOf(q, blocks, block).copyFrom(rotated);
          rotated.release();
        });
    return new LocalQr(q, top.r);
  }

  static Strided multiply(Strided a, Strided b) {
    Strided out = Strided.empty(a.dtype(), a.extent(0), b.extent(1));
    Contraction.contract(
        a,
        new int[] {0, 1},
        b,
        new int[] {1, 2},
        out,
        new int[] {0, 2},
        Semiring.PLUS_TIMES,
        false);
    return out;
  }

  static void clearBelowDiagonal(Strided matrix) {
    for (long row = 1; row < matrix.extent(0); row++) {
      matrix.select(0, row).slice(0, 0, row).fill(0);
    }
  }

  private static Strided rowsOf(Strided matrix, int blocks, int block) {
    long rows = matrix.extent(0);
    return matrix.slice(
        0, Parallel.boundary(rows, blocks, block), Parallel.boundary(rows, blocks, block + 1));
  }

  private static LocalQr ofBlock(Strided block, DType dtype) {
    long rows = block.extent(0);
    long columns = block.extent(1);
    long k = Math.min(rows, columns);
    if (k == 0) {
      return new LocalQr(Strided.empty(dtype, rows, 0), Strided.empty(dtype, 0, columns));
    }
    Lapack.requireFits(rows, columns, "qr");
    Matrix a = Matrix.copyOf(block, dtype);
    Strided reflectors = Strided.empty(dtype, k);
    Lapack.call(dtype, "geqrfp", rows, columns, a, reflectors);
    Strided r = a.array().slice(0, 0, k).copy();
    clearBelowDiagonal(r);
    Lapack.call(dtype, "orgqr/ungqr", rows, k, k, a, reflectors);
    return new LocalQr(a.array().slice(1, 0, k), r);
  }
}
