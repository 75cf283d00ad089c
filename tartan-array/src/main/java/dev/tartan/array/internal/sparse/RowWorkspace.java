package dev.tartan.array.internal.sparse;

import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.sparse.SparseLoops.Csr;

/**
 * One thread's slots for the columns of a sparse product, which find the columns of one row after
 * another. A tree of bits, three levels of 64 wide, lists them in order without sorting.
 */
final class RowWorkspace {
  private final Strided sums;
  private final long sumsAddress;
  private final long[] leaves;
  private final long[] twigs;
  private final long[] branches;

  RowWorkspace(long columns, Scalar zero) {
    this.sums = zero.toArray(columns);
    this.sumsAddress = sums.address();
    this.leaves = new long[Math.toIntExact((columns >>> 6) + 1)];
    this.twigs = new long[(leaves.length >>> 6) + 1];
    this.branches = new long[(twigs.length >>> 6) + 1];
  }

  /** The address of a zero for each column. */
  long sums() {
    return sumsAddress;
  }

  /** Writes the columns of a row of the product, ascending. */
  void listColumns(Csr left, Csr right, Csr product, long row) {
    Indices columns = right.columns();
    for (long p = left.start(row), end = left.start(row + 1); p < end; p += Step.one) {
      long picked = left.columns().get(p);
      if (picked < 0) {
        continue;
      }
      for (long q = right.start(picked), last = right.start(picked + 1); q < last; q += Step.one) {
        long column = columns.get(q);
        int leaf = (int) (column >>> 6);
        leaves[leaf] |= 1L << column;
        twigs[leaf >>> 6] |= 1L << leaf;
        branches[leaf >>> 12] |= 1L << (leaf >>> 6);
      }
    }
    drain(product.columns(), product.start(row));
  }

  private void drain(Indices target, long first) {
    long next = first;
    for (int branch = 0; branch < branches.length; branch++) {
      for (long twigBits = branches[branch]; twigBits != 0; twigBits &= twigBits - 1) {
        int twig = (branch << 6) + Long.numberOfTrailingZeros(twigBits);
        for (long leafBits = twigs[twig]; leafBits != 0; leafBits &= leafBits - 1) {
          int leaf = (twig << 6) + Long.numberOfTrailingZeros(leafBits);
          for (long bits = leaves[leaf]; bits != 0; bits &= bits - 1) {
            target.set(next++, ((long) leaf << 6) + Long.numberOfTrailingZeros(bits));
          }
          leaves[leaf] = 0;
        }
        twigs[twig] = 0;
      }
      branches[branch] = 0;
    }
  }
}
