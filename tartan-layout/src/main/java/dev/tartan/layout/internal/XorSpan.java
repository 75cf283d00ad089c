package dev.tartan.layout.internal;

import java.util.Arrays;

/**
 * The span of at most 63 vectors over GF(2), each held in the bits of a long, by Gaussian
 * elimination. A combination of the vectors is a mask with bit i set if vector i takes part.
 */
public final class XorSpan {
  // By highest set bit: a vector of the span, and the combination that gives it.
  private final long[] pivots = new long[Long.SIZE];
  private final long[] combinations = new long[Long.SIZE];
  private final long[] kernel;

  /** Eliminates the vectors in order, so that solutions prefer earlier ones to later ones. */
  public XorSpan(long... vectors) {
    long[] dependent = new long[vectors.length];
    int count = 0;
    for (int i = 0; i < vectors.length; i++) {
      long rest = vectors[i];
      long combination = 1L << i;
      while (rest != 0 && pivots[top(rest)] != 0) {
        combination ^= combinations[top(rest)];
        rest ^= pivots[top(rest)];
      }
      if (rest == 0) {
        dependent[count++] = combination;
      } else {
        pivots[top(rest)] = rest;
        combinations[top(rest)] = combination;
      }
    }
    kernel = Arrays.copyOf(dependent, count);
  }

  /** The XOR of the vectors that a combination selects. */
  public static long combine(long[] vectors, long combination) {
    long sum = 0;
    for (long rest = combination; rest != 0; rest &= rest - 1) {
      sum ^= vectors[Long.numberOfTrailingZeros(rest)];
    }
    return sum;
  }

  /** The smallest combination that gives {@code vector}, or -1 if there is none. Linear. */
  public long solve(long vector) {
    long combination = 0;
    for (long rest = vector; rest != 0; rest ^= pivots[top(rest)]) {
      if (pivots[top(rest)] == 0) {
        return -1;
      }
      combination ^= combinations[top(rest)];
    }
    return combination;
  }

  /** A basis of the combinations that give zero: one for each vector that earlier ones span. */
  public long[] kernel() {
    return kernel.clone();
  }

  /** The vectors that earlier ones span, as a mask. */
  public long dependent() {
    return Arrays.stream(kernel).map(Long::highestOneBit).sum();
  }

  /** The dimension of the span. */
  public int rank() {
    return (int) Arrays.stream(pivots).filter(pivot -> pivot != 0).count();
  }

  private static int top(long vector) {
    return Long.SIZE - 1 - Long.numberOfLeadingZeros(vector);
  }
}
