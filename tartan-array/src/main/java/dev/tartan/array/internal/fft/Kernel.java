package dev.tartan.array.internal.fft;

import dev.tartan.array.internal.Simd;
import dev.tartan.array.internal.simd.SimdLaneLoops;

/** Chooses between the two forms of each of the {@link LaneLoops}. */
enum Kernel {
  RADIX_2,
  RADIX_3,
  RADIX_4,
  RADIX_5,
  ODD_RADIX,
  UNTANGLE,
  ROTATE,
  TWIST;

  private static final LaneLoops SCALAR = new ScalarLaneLoops();

  /** Returns the loops with which to run this kernel over so many slots. */
  LaneLoops loops(int slots) {
    return Simd.AVAILABLE ? SimdLaneLoops.INSTANCE : SCALAR;
  }
}
