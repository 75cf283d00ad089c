package dev.tartan.linalg.internal;

import dev.tartan.array.Semiring;
import dev.tartan.array.internal.MemoryScope;
import dev.tartan.array.internal.Parallel;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.contract.Contraction;
import java.util.List;

/** The reduced QR factors of one rank's tall matrix. If q is not wanted, it has no columns. */
public record LocalQr(Strided q, Strided r) {
  /** A narrow matrix is swept many times, so a block of its rows should stay in the cache. */
  private static final long BLOCK_ELEMENTS = 1 << 15;

  /** Returns into how many blocks of rows a matrix is cut. */
  static int blocks(long rows, long columns) {
    return (int) (rows / Math.max(8 * columns, BLOCK_ELEMENTS / columns));
  }

  static LocalQr of(Routine.Qr routine, Strided a, boolean complex) {
    long rows = a.extent(0);
    long columns = a.extent(1);
    int blocks = blocks(rows, columns);
    if (blocks < 2) {
      return ofBlock(routine, a, complex);
    }
    Strided q = Strided.empty(Block.dtype(complex), rows, routine.withQ() ? columns : 0);
    Strided triangles = Strided.empty(q.dtype(), blocks, columns, columns);
    Parallel.tasks(
        blocks,
        block -> {
          try (var _ = MemoryScope.open()) {
            LocalQr part = ofBlock(routine, rowsOf(a, blocks, block), complex);
            rowsOf(q, blocks, block).copyFrom(part.q);
            triangles.select(0, block).copyFrom(part.r);
          }
        });
    LocalQr top = of(routine, triangles.reshape(-1, columns), complex);
    Parallel.tasks(
        routine.withQ() ? blocks : 0,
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

  private static Strided rowsOf(Strided matrix, int blocks, int block) {
    long rows = matrix.extent(0);
    return matrix.slice(
        0, Parallel.boundary(rows, blocks, block), Parallel.boundary(rows, blocks, block + 1));
  }

  private static LocalQr ofBlock(Routine.Qr routine, Strided block, boolean complex) {
    Strided none = Strided.empty(Block.dtype(complex), block.extent(0), 0);
    if (block.extent(0) == 0) {
      return new LocalQr(none, Strided.empty(none.dtype(), 0, block.extent(1)));
    }
    List<Cyclic> factors = Stack.onOneRank(routine, List.of(block), complex);
    return new LocalQr(routine.withQ() ? factors.get(1).array() : none, factors.get(0).array());
  }
}
