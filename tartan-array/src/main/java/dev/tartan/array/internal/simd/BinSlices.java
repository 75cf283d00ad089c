package dev.tartan.array.internal.simd;

import dev.tartan.array.internal.Raw;
import java.nio.ByteOrder;
import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.LongVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;

/** The SIMD loop of the order-independent sum. */
public final class BinSlices {
  private static final VectorSpecies<Double> DOUBLES = DoubleVector.SPECIES_PREFERRED;
  private static final VectorSpecies<Long> LONGS = LongVector.SPECIES_PREFERRED;
  private static final ByteOrder ORDER = ByteOrder.nativeOrder();
  private static final long UPPER_MAGNITUDE = (long) Integer.MAX_VALUE << Integer.SIZE;

  /**
   * Reading at several places keeps the prefetchers ahead; one stream takes three times as long.
   */
  private static final int STREAMS = 4;

  private BinSlices() {}

  /**
   * Rounds each value with three constants in turn, each taking what the one before left. Stores
   * the three wrapped totals of the rounded sums' bits, then the largest magnitude's upper bits.
   *
   * @return how many of the {@code n} contiguous values it took
   */
  public static int add(long values, int n, double first, double second, double third, long[] out) {
    int each = DOUBLES.loopBound(n / STREAMS);
    long streamBytes = (long) each * Double.BYTES;
    LongVector high = LongVector.zero(LONGS);
    LongVector middle = high;
    LongVector low = high;
    // Only AVX-512 has a maximum of longs, and the exponent lies in the upper half.
    IntVector largest = IntVector.zero(IntVector.SPECIES_PREFERRED);
    for (long at = 0; at < streamBytes; at += DOUBLES.vectorByteSize()) {
      for (int stream = 0; stream < STREAMS; stream++) {
        long address = values + stream * streamBytes + at;
        DoubleVector rest = DoubleVector.fromMemorySegment(DOUBLES, Raw.MEMORY, address, ORDER);
        largest = largest.max(rest.reinterpretAsLongs().and(UPPER_MAGNITUDE).reinterpretAsInts());
        DoubleVector rounded = rest.add(first);
        high = high.add(rounded.reinterpretAsLongs());
        rest = rest.sub(rounded.sub(first));
        rounded = rest.add(second);
        middle = middle.add(rounded.reinterpretAsLongs());
        rest = rest.sub(rounded.sub(second));
        low = low.add(rest.add(third).reinterpretAsLongs());
      }
    }
    out[0] = high.reduceLanes(VectorOperators.ADD);
    out[1] = middle.reduceLanes(VectorOperators.ADD);
    out[2] = low.reduceLanes(VectorOperators.ADD);
    out[3] = (long) largest.reduceLanes(VectorOperators.MAX) << Integer.SIZE;
    return each * STREAMS;
  }
}
