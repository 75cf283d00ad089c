package dev.tartan.array.internal.sparse;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Raw;
import dev.tartan.array.internal.Strided;

/**
 * One thread's slots for the columns of a sparse product, which serve one row after another. A tree
 * of bits, three levels of 64 wide, lists a row's columns in order without sorting.
 */
final class RowWorkspace {
  private final Strided sums;
  private final Strided tree;
  private final long leaves;
  private final long twigs;
  private final long branches;
  private final long branchCount;

  RowWorkspace(long columns, Scalar zero) {
    long leafCount = (columns >>> 6) + 1;
    long twigCount = (leafCount >>> 6) + 1;
    this.branchCount = (twigCount >>> 6) + 1;
    this.sums = zero.toArray(columns);
    this.tree = Strided.zeros(DType.INT64, leafCount + twigCount + branchCount);
    this.leaves = tree.address();
    this.twigs = leaves + leafCount * Long.BYTES;
    this.branches = twigs + twigCount * Long.BYTES;
  }

  /** The address of a zero for each column. */
  long sums() {
    return sums.address();
  }

  /** Notes that the row has a column. */
  void add(long column) {
    setBit(leaves, column);
    setBit(twigs, column >>> 6);
    setBit(branches, column >>> 12);
  }

  private static void setBit(long words, long bit) {
    long address = words + (bit >>> 6 << 3);
    Raw.setLong(address, Raw.getLong(address) | 1L << bit);
  }

  private static long takeWord(long words, long word) {
    long bits = Raw.getLong(words + (word << 3));
    Raw.setLong(words + (word << 3), 0);
    return bits;
  }

  /** Writes the columns, ascending, from position {@code first} on, and forgets them. */
  void drain(Indices target, long first) {
    long next = first;
    for (long branch = 0; branch < branchCount; branch += Step.one) {
      for (long twigBits = takeWord(branches, branch); twigBits != 0; twigBits &= twigBits - 1) {
        long twig = (branch << 6) + Long.numberOfTrailingZeros(twigBits);
        for (long leafBits = takeWord(twigs, twig); leafBits != 0; leafBits &= leafBits - 1) {
          long leaf = (twig << 6) + Long.numberOfTrailingZeros(leafBits);
          for (long bits = takeWord(leaves, leaf); bits != 0; bits &= bits - 1) {
            target.set(next++, (leaf << 6) + Long.numberOfTrailingZeros(bits));
          }
        }
      }
    }
  }
}
