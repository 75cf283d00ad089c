package dev.tartan.array.internal.fft;

import static dev.tartan.array.internal.fft.Lanes.SLOT;

import dev.tartan.array.internal.Simd;
import dev.tartan.array.internal.Warmup;
import dev.tartan.array.internal.simd.SimdLaneLoops;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Chooses between the two forms of each of the {@link LaneLoops}: SIMD once it is compiled. */
@SuppressWarnings("ImmutableEnumChecker") // Which form runs changes no result.
enum Kernel {
  RADIX_2,
  RADIX_3,
  RADIX_4,
  RADIX_5,
  ODD_RADIX,
  UNTANGLE,
  ROTATE,
  TWIST;

  /** What {@link #exercise} overwrites. */
  static final int EXERCISED_SLOTS = 64;

  /** The scalar loops take about 10 ms for so many slots. */
  private static final long WORTH_COMPILING = 1 << 19;

  private static final LaneLoops SCALAR = new ScalarLaneLoops();

  private final Warmup warmup = new Warmup(WORTH_COMPILING, this::prepare);

  /** Returns the loops with which to run this kernel over so many slots. */
  LaneLoops loops(int slots) {
    return warmup.ready(slots) ? SimdLaneLoops.INSTANCE : SCALAR;
  }

  private @Nullable Runnable prepare() {
    if (!Simd.AVAILABLE) {
      return null;
    }
    Consumer<double[]> exercise = exercise(SimdLaneLoops.INSTANCE);
    double[] zeros = new double[EXERCISED_SLOTS * SLOT];
    return () -> exercise.accept(zeros);
  }

  /** Returns a short run through every branch of this kernel. */
  Consumer<double[]> exercise(LaneLoops loops) {
    double[] table = MixedRadix.roots(EXERCISED_SLOTS);
    double[] roots = MixedRadix.roots(7);
    double[] laneFactors = MixedRadix.roots(16 * Lanes.COUNT);
    int[] slots = Lanes.inOrder(16);
    return switch (this) {
      case RADIX_2 -> data -> loops.radix2(data, 0, 48 * SLOT, 4, table);
      case RADIX_3 -> data -> loops.radix3(data, 0, 48 * SLOT, 4, table);
      case RADIX_4 -> data -> loops.radix4(data, 0, 48 * SLOT, 3, table);
      case RADIX_5 -> data -> loops.radix5(data, 0, 60 * SLOT, 3, table);
      case ODD_RADIX -> data -> loops.oddRadix(data, 0, 42 * SLOT, 3, table, roots, 42 * SLOT);
      case UNTANGLE -> data -> loops.untangle(data, slots, slots.length, table);
      case ROTATE -> data -> loops.rotate(data, 0, slots, 32 * SLOT, table);
      case TWIST -> data -> loops.twist(data, slots, table, laneFactors);
    };
  }
}
