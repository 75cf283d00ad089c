package dev.tartan.array.internal.simd;

import static dev.tartan.array.internal.Raw.MEMORY;

import java.nio.ByteOrder;
import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorSpecies;

/**
 * Stores weighted sums of runs that lie at given distances, in bytes, from a source. A run holds at
 * least one vector; the last vector overlaps the one before it.
 */
public final class WeightedSums {
  private static final VectorSpecies<Double> DOUBLES = DoubleVector.SPECIES_PREFERRED;
  private static final VectorSpecies<Float> FLOATS = FloatVector.SPECIES_PREFERRED;
  private static final ByteOrder ORDER = ByteOrder.nativeOrder();

  private WeightedSums() {}

  public static void doubles(
      long out, long source, long bytes, long[] distances, double[] weights, int count) {
    for (long next = 0; next < bytes; next += DOUBLES.vectorByteSize()) {
      long at = Math.min(next, bytes - DOUBLES.vectorByteSize());
      DoubleVector sum = DoubleVector.zero(DOUBLES);
      for (int i = 0; i < count; i++) {
        sum =
            sum.add(
                DoubleVector.fromMemorySegment(DOUBLES, MEMORY, source + at + distances[i], ORDER)
                    .mul(weights[i]));
      }
      sum.intoMemorySegment(MEMORY, out + at, ORDER);
    }
  }

  public static void floats(
      long out, long source, long bytes, long[] distances, double[] weights, int count) {
    for (long next = 0; next < bytes; next += FLOATS.vectorByteSize()) {
      long at = Math.min(next, bytes - FLOATS.vectorByteSize());
      FloatVector sum = FloatVector.zero(FLOATS);
      for (int i = 0; i < count; i++) {
        sum =
            sum.add(
                FloatVector.fromMemorySegment(FLOATS, MEMORY, source + at + distances[i], ORDER)
                    .mul((float) weights[i]));
      }
      sum.intoMemorySegment(MEMORY, out + at, ORDER);
    }
  }
}
