package dev.tartan.array.internal.contract;

/** A {@link SimdKernel} in scalar code with the same bits, which also knows the kernel's limits. */
interface Twin extends SimdKernel {
  /** Whether a panel is free of what tiles get wrong: NaN, what makes NaN, and huge integers. */
  boolean tilesAreExact(long block, int rows, long rowBytes, int columns);

  /** Whether {@link #dots} and {@link #axpys} exist. */
  default boolean streams() {
    return false;
  }
}
