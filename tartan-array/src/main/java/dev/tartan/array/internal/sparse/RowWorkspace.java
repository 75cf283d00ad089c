package dev.tartan.array.internal.sparse;

import dev.tartan.array.internal.Strided;
import java.util.Arrays;

/**
 * One thread's slots for the columns of a sparse product, which serve one row after another. A tree
 * of bits, three levels of 64 wide, lists a row's columns in order without sorting.
 */
final class RowWorkspace {
  private static final int BATCH = 4;

  private final Strided sums;
  private final long[] leaves;
  private final long[] twigs;
  private final long[] branches;
  private final int[] listed;

  RowWorkspace(long columns, Scalar zero) {
    this.sums = zero.toArray(columns);
    this.leaves = new long[Math.toIntExact((columns >>> 6) + 1)];
    this.twigs = new long[(leaves.length >>> 6) + 1];
    this.branches = new long[(twigs.length >>> 6) + 1];
    this.listed = new int[leaves.length + BATCH];
  }

  /** The address of a zero for each column. */
  long sums() {
    return sums.address();
  }

  /** Notes that the row has a column. */
  void add(long column) {
    int leaf = (int) (column >>> 6);
    long before = leaves[leaf];
    leaves[leaf] = before | 1L << column;
    if (before == 0) {
      twigs[leaf >>> 6] |= 1L << leaf;
      branches[leaf >>> 12] |= 1L << (leaf >>> 6);
    }
  }

  /** Returns whether a position within a row is new since {@link #forget}. No row is under way. */
  boolean isFirst(long position) {
    long before = leaves[(int) (position >>> 6)];
    leaves[(int) (position >>> 6)] = before | 1L << position;
    return (before & 1L << position) == 0;
  }

  void forget(long positions) {
    Arrays.fill(leaves, 0, (int) Math.ceilDiv(positions, Long.SIZE), 0);
  }

  /** Lists the leaves that have columns, ascending, and counts them. Each must then be taken. */
  int listLeaves() {
    int count = 0;
    for (int branch = 0; branch < branches.length; branch++) {
      for (long twigBits = branches[branch]; twigBits != 0; twigBits &= twigBits - 1) {
        int twig = (branch << 6) + Long.numberOfTrailingZeros(twigBits);
        count = listTwig(twig, count);
      }
      branches[branch] = 0;
    }
    return count;
  }

  /** Writes four at a time, wanted or not: a loop of unknown length costs a missed prediction. */
  private int listTwig(int twig, int first) {
    long bits = twigs[twig];
    twigs[twig] = 0;
    int end = first + Long.bitCount(bits);
    int next = first;
    do {
      for (int i = 0; i < BATCH; i++) {
        listed[next++] = (twig << 6) + Long.numberOfTrailingZeros(bits);
        bits &= bits - 1;
      }
    } while (bits != 0);
    return end;
  }

  int listedLeaf(int position) {
    return listed[position];
  }

  /** The bits of the 64 columns from {@code 64 * leaf} on, which are then forgotten. */
  long takeLeaf(int leaf) {
    long bits = leaves[leaf];
    leaves[leaf] = 0;
    return bits;
  }
}
