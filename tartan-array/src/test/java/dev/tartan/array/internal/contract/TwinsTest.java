package dev.tartan.array.internal.contract;

import static dev.tartan.array.internal.contract.Registers.TILE_ROWS;
import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Elements;
import dev.tartan.array.internal.SemiringOps.Kind;
import dev.tartan.array.internal.Simd;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.copy.Axis;
import dev.tartan.array.internal.copy.Nests;
import dev.tartan.array.internal.simd.SemiringKernels;
import dev.tartan.testkit.Prerequisite;
import java.lang.foreign.ValueLayout;
import java.lang.ref.Reference;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Ranks switch from twin to kernel at different times, so the two must agree to the bit. */
final class TwinsTest {
  private static final int SIZE = 2048;

  private interface Loop {
    void run(SimdKernel kernel, long a, long b, long c);
  }

  private record Pair(Twin twin, SimdKernel simd, Strided a, Strided b, Strided old) {
    void check(String name, Loop loop) {
      byte[] expected = after(loop, simd);
      assertArrayEquals(expected, after(loop, twin), a.dtype() + " " + name);
    }

    byte[] after(Loop loop, SimdKernel kernel) {
      Strided c = Strided.empty(a.dtype(), SIZE);
      c.copyFrom(old);
      try {
        loop.run(kernel, a.address(), b.address(), c.address());
      } finally {
        Reference.reachabilityFence(this);
      }
      return c.segment().toArray(ValueLayout.JAVA_BYTE);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"PLUS_TIMES", "MIN_PLUS", "MAX_PLUS", "MAX_TIMES", "MAX_MIN"})
  void everyLoopHasItsKernelsBits(Kind kind) {
    Prerequisite.require(Simd.AVAILABLE, "the SIMD kernels did not load");
    checkAll(kind);
  }

  static void checkAll(Kind kind) {
    Random random = new Random(7);
    for (DType dtype : List.of(DType.FLOAT64, DType.FLOAT32, DType.INT64, DType.INT32)) {
      Pair pair =
          new Pair(
              requireNonNull(SemiringTwins.find(kind, dtype)),
              requireNonNull(SemiringKernels.find(kind, dtype)),
              values(random, kind, dtype),
              values(random, kind, dtype),
              values(random, kind, dtype));
      for (boolean add : new boolean[] {false, true}) {
        checkTiles(pair, dtype.byteSize(), add);
        if (pair.twin.streams()) {
          checkStreams(pair, dtype.byteSize(), add);
        }
      }
    }
  }

  private static void checkTiles(Pair pair, int bytes, boolean add) {
    long[] rows = Nests.offsets(List.of(new Axis(TILE_ROWS, 0, 0, 70L * bytes)), Axis.Role.C);
    for (int depth : new int[] {1, 13}) {
      TileSteps steps = new TileSteps(depth, 9L * bytes, 40L * bytes, add ? -1 : 0);
      Loop wide = (k, a, b, c) -> k.tile2(steps, a, b, rows, 0, c, c + 35L * bytes);
      pair.check("tile1", (k, a, b, c) -> k.tile1(steps, a, b, rows, 0, c));
      pair.check("tile2", wide);
      assertFalse(
          Arrays.equals(pair.after(wide, pair.twin), pair.after((_, _, _, _) -> {}, pair.twin)));
    }
    for (int columns = 1; columns <= 2 * Simd.VECTOR_BYTES / bytes; columns++) {
      int count = columns;
      pair.check("store " + count, (k, a, _, c) -> k.store(a, c, rows, 1, TILE_ROWS, count, add));
    }
  }

  private static void checkStreams(Pair pair, int bytes, boolean add) {
    int lanes = Simd.VECTOR_BYTES / bytes;
    OffsetTables box =
        new OffsetTables(
            List.of(
                new Axis(2, 3L * bytes, bytes, 200L * bytes),
                new Axis(3, 150L * bytes, 170L * bytes, 0)));
    for (int length = lanes; length <= 10 * lanes; length += length < 2 * lanes ? 1 : lanes - 1) {
      int run = length;
      for (boolean moves : new boolean[] {false, true}) {
        pair.check("dots " + run, (k, a, b, c) -> k.dots(a, b, c, box, run, moves, add));
        pair.check("axpys " + run, (k, a, b, c) -> k.axpys(a, b, c, box, run, moves, add));
      }
    }
  }

  /** Numbers whose sums round, zeros of both signs, and the semiring's own infinity. */
  private static Strided values(Random random, Kind kind, DType dtype) {
    double infinity =
        switch (kind) {
          case MIN_PLUS -> Double.POSITIVE_INFINITY;
          case MAX_PLUS, MAX_MIN -> Double.NEGATIVE_INFINITY;
          default -> 0;
        };
    Strided array = Strided.empty(dtype, SIZE);
    for (int i = 0; i < SIZE; i++) {
      double[] choices = {
        0.0, -0.0, infinity, 100 * random.nextGaussian(), 100 * random.nextDouble()
      };
      long address = array.address() + (long) i * dtype.byteSize();
      Elements.setDouble(dtype, address, choices[random.nextInt(choices.length)]);
    }
    return array;
  }
}
