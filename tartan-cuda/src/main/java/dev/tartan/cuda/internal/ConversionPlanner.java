package dev.tartan.cuda.internal;

import static dev.tartan.cuda.internal.Hardware.LANE;
import static dev.tartan.cuda.internal.Hardware.LANES;
import static dev.tartan.cuda.internal.Hardware.LANE_BITS;
import static dev.tartan.cuda.internal.Hardware.REGISTER;
import static dev.tartan.cuda.internal.Hardware.TILE_LEVELS;
import static dev.tartan.cuda.internal.Hardware.WARP;

import dev.tartan.layout.LayoutConversion;
import dev.tartan.layout.LinearLayout;
import dev.tartan.layout.internal.XorSpan;
import java.util.Arrays;
import java.util.function.LongBinaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Picks the cheapest conversion between two one-to-one layouts over register, lane, warp and block.
 * A position here is a register number in the low bits, and a thread number above it.
 */
final class ConversionPlanner {
  private final int registerBits;
  private final int threadBits;
  // For each bit of a target position, the source position that it reads.
  private final long[] reads;

  private ConversionPlanner(LinearLayout tile) {
    registerBits = tile.bases(REGISTER).length;
    threadBits = LANE_BITS + tile.bases(WARP).length;
    reads =
        Arrays.stream(tile.flattenIns().flattenOuts().bases(REGISTER))
            .mapToLong(image -> image[0])
            .toArray();
  }

  static Conversion plan(LinearLayout source, LinearLayout target, int elementBytes) {
    LayoutConversion conversion = LayoutConversion.between(source, target);
    LinearLayout tile =
        conversion
            .map()
            .quotient(Hardware.BLOCK)
            .orElseThrow(() -> new IllegalArgumentException("the blocks must keep their elements"));
    if (!tile.inputs().stream().map(LinearLayout.Dim::name).toList().equals(TILE_LEVELS)
        || tile.bases(LANE).length != LANE_BITS
        || !source.isInjective()
        || !tile.isInjective()
        || !tile.isSurjective()) {
      throw new IllegalArgumentException(
          "cannot convert %s to %s: each must hold every element once, over %s and 32 lanes"
              .formatted(source, target, TILE_LEVELS));
    }
    ConversionPlanner planner = new ConversionPlanner(tile);
    return switch (conversion.level().orElse(REGISTER)) {
      case REGISTER -> new Conversion.Registers(planner.index(planner::sourceRegister));
      case LANE -> planner.shuffles();
      default -> planner.shared(Hardware.lanesPerPhase(elementBytes));
    };
  }

  private Conversion shuffles() {
    long[] skew = skew();
    LongBinaryOperator keep = (round, thread) -> round ^ XorSpan.combine(skew, thread % LANES);
    LongBinaryOperator from =
        (round, thread) -> sourceLane(keep.applyAsLong(round, thread), thread);
    XorSpan takers =
        new XorSpan(
            IntStream.range(0, LANE_BITS)
                .mapToLong(bit -> from.applyAsLong(0, 1L << bit))
                .toArray());
    LongBinaryOperator offer =
        (round, thread) -> {
          long warp = thread - thread % LANES;
          long taker = warp + takers.solve((thread % LANES) ^ from.applyAsLong(round, warp));
          return sourceRegister(keep.applyAsLong(round, taker), taker);
        };
    return new Conversion.Shuffles(index(offer), index(from), index(keep));
  }

  /**
   * For each lane bit, how it shifts the register that a round fills. A lane can offer one value a
   * round, so lanes that would all ask the same lane are made to start at different registers.
   */
  private long[] skew() {
    long[] asked = new long[LANE_BITS + registerBits];
    Arrays.setAll(
        asked, i -> i < LANE_BITS ? sourceLane(0, 1L << i) : sourceLane(1L << (i - LANE_BITS), 0));
    long dependent = new XorSpan(asked).dependent();
    long spareRegisters = ~dependent >>> LANE_BITS;
    long[] skew = new long[LANE_BITS];
    for (int bit = 0; bit < LANE_BITS; bit++) {
      if ((dependent & (1L << bit)) != 0) {
        skew[bit] = Long.lowestOneBit(spareRegisters);
        spareRegisters ^= skew[bit];
      }
    }
    return skew;
  }

  /**
   * Two positions share a bank when they differ by a sum of row vectors. Rows are chosen so that no
   * such sum is a difference between the lanes of a phase, whether they write or read.
   */
  private Conversion shared(int lanesPerPhase) {
    int bankBits = Integer.numberOfTrailingZeros(lanesPerPhase);
    long[] writers =
        IntStream.range(0, bankBits).mapToLong(bit -> position(0, 1L << bit)).toArray();
    long[] readers = Arrays.stream(writers).map(lane -> XorSpan.combine(reads, lane)).toArray();
    while (writers.length < reads.length) {
      long x = outside(writers);
      long y = outside(readers);
      long row = !spans(readers, x) ? x : !spans(writers, y) ? y : x ^ y;
      writers = appended(writers, row);
      readers = appended(readers, row);
    }
    XorSpan slots = new XorSpan(writers);
    return new Conversion.Shared(
        index((register, thread) -> slots.solve(position(register, thread))),
        index((register, thread) -> slots.solve(source(register, thread))));
  }

  private static boolean spans(long[] vectors, long vector) {
    return new XorSpan(vectors).solve(vector) >= 0;
  }

  private static long outside(long[] vectors) {
    long unit = 1;
    while (spans(vectors, unit)) {
      unit *= 2;
    }
    return unit;
  }

  private static long[] appended(long[] vectors, long vector) {
    return LongStream.concat(Arrays.stream(vectors), LongStream.of(vector)).toArray();
  }

  private ThreadIndex index(LongBinaryOperator function) {
    return new ThreadIndex(registerBits, threadBits, function);
  }

  private long position(long register, long thread) {
    return register | (thread << registerBits);
  }

  private long source(long register, long thread) {
    return XorSpan.combine(reads, position(register, thread));
  }

  private long sourceRegister(long register, long thread) {
    return source(register, thread) % (1L << registerBits);
  }

  private long sourceLane(long register, long thread) {
    return (source(register, thread) >>> registerBits) % LANES;
  }
}
