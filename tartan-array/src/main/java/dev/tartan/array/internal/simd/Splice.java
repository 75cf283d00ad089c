package dev.tartan.array.internal.simd;

import jdk.incubator.vector.VectorMask;

/**
 * Markers in the generated pieces of fused loops. A piece is a method without branches, whose
 * bytecode is copied into each loop that needs it, since a vector that is passed to a call which
 * the JIT does not inline is allocated. The copy keeps a marker's argument in place of calling it.
 */
final class Splice {
  private Splice() {}

  /** Marks the next of the piece's results. */
  static void give(Object result) {}

  static void give(int result) {}

  /** Marks the lanes for which the piece's results hold. */
  static void require(VectorMask<?> inside) {}
}
