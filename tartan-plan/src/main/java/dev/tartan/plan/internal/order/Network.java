package dev.tartan.plan.internal.order;

import java.util.Arrays;

/**
 * The tensors to contract, each a set of labels held as the bits of a {@code long[]}. Sizes are
 * products and never logarithms, whose last bit may differ between machines.
 */
final class Network {
  final long[][] operands;
  final long[] output;
  private final double[] extents;

  Network(int[][] operandLabels, int[] outputLabels, double[] extentByLabel) {
    // An empty axis makes every order free; counting it as 1 keeps the divisions defined.
    extents = Arrays.stream(extentByLabel).map(extent -> Math.max(1, extent)).toArray();
    operands = Arrays.stream(operandLabels).map(this::setOf).toArray(long[][]::new);
    output = setOf(outputLabels);
  }

  int labelCount() {
    return extents.length;
  }

  double extent(int label) {
    return extents[label];
  }

  long[] setOf(int... labels) {
    long[] set = new long[Math.ceilDiv(extents.length, Long.SIZE)];
    for (int label : labels) {
      set[label / Long.SIZE] |= 1L << label;
    }
    return set;
  }

  static boolean contains(long[] set, int label) {
    return (set[label / Long.SIZE] >>> label & 1) != 0;
  }

  double size(long[] set) {
    return unionSize(set, set);
  }

  /** Returns the flops of contracting {@code a} and {@code b} into {@code result}. */
  double flops(long[] a, long[] b, long[] result) {
    boolean sums = false;
    for (int word = 0; word < a.length; word++) {
      sums |= (a[word] | b[word]) != result[word];
    }
    return unionSize(a, b) * (sums ? 2 : 1);
  }

  private double unionSize(long[] a, long[] b) {
    double size = 1;
    for (int word = 0; word < a.length; word++) {
      for (long bits = a[word] | b[word]; bits != 0; bits &= bits - 1) {
        size *= extents[word * Long.SIZE + Long.numberOfTrailingZeros(bits)];
      }
    }
    return size;
  }
}
