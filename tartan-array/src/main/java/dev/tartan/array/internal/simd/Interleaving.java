package dev.tartan.array.internal.simd;

import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.FloatVector;

/**
 * Indices into a pair of vectors. EVEN and ODD take complex numbers apart; LOW and HIGH put their
 * parts together again.
 */
public final class Interleaving {
  public static final DoubleVector EVEN_FLOAT64 =
      DoubleVector.zero(DoubleVector.SPECIES_PREFERRED).addIndex(2);
  public static final DoubleVector ODD_FLOAT64 = EVEN_FLOAT64.add(1);
  public static final DoubleVector LOW_FLOAT64 = zipped(EVEN_FLOAT64);
  public static final DoubleVector HIGH_FLOAT64 = LOW_FLOAT64.add(LOW_FLOAT64.length() * 0.5);

  public static final FloatVector EVEN_FLOAT32 =
      FloatVector.zero(FloatVector.SPECIES_PREFERRED).addIndex(2);
  public static final FloatVector ODD_FLOAT32 = EVEN_FLOAT32.add(1);
  public static final FloatVector LOW_FLOAT32 = zipped(EVEN_FLOAT32);
  public static final FloatVector HIGH_FLOAT32 = LOW_FLOAT32.add(LOW_FLOAT32.length() * 0.5f);

  private Interleaving() {}

  private static DoubleVector zipped(DoubleVector model) {
    DoubleVector indices = model;
    for (int lane = 0; lane < model.length(); lane++) {
      indices = indices.withLane(lane, source(lane, model.length()));
    }
    return indices;
  }

  private static FloatVector zipped(FloatVector model) {
    FloatVector indices = model;
    for (int lane = 0; lane < model.length(); lane++) {
      indices = indices.withLane(lane, (float) source(lane, model.length()));
    }
    return indices;
  }

  private static int source(int lane, int lanes) {
    return lane / 2 + lane % 2 * lanes;
  }
}
