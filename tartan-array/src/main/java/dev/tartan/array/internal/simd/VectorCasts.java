package dev.tartan.array.internal.simd;

import jdk.incubator.vector.VectorShape;
import jdk.incubator.vector.VectorSpecies;

/** Chooses the vector shapes of the generated casts. */
final class VectorCasts {
  private VectorCasts() {}

  /**
   * Returns the species that has as many lanes as a full vector of the wider of two element types,
   * or the smallest species if that one would be smaller still.
   */
  static <E> VectorSpecies<E> narrowed(VectorSpecies<E> full, int ownBytes, int otherBytes) {
    int bits = full.vectorBitSize() * ownBytes / Math.max(ownBytes, otherBytes);
    return full.withShape(VectorShape.forBitSize(Math.max(Long.SIZE, bits)));
  }
}
