package dev.tartan.array.internal.simd;

import jdk.incubator.vector.VectorShape;

/** Asks the Vector API what the machine has. */
public final class VectorShapes {
  private VectorShapes() {}

  /** Returns the bytes of the widest vector that serves every element type. */
  public static int preferredBytes() {
    return VectorShape.preferredShape().vectorBitSize() / Byte.SIZE;
  }
}
