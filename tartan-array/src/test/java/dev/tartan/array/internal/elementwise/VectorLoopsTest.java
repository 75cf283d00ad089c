package dev.tartan.array.internal.elementwise;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Simd;
import dev.tartan.array.internal.Strided;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Compares every SIMD loop with its scalar twin, at every tail length. */
class VectorLoopsTest {
  private static final int LENGTH = 136;
  private static final Set<Op> SERIES =
      EnumSet.of(Op.EXP, Op.EXPM1, Op.LOG, Op.LOG1P, Op.LOG2, Op.SIN, Op.COS, Op.TANH);
  private static final double SERIES_ULPS = 3;

  private final Random random = new Random(1);

  @BeforeAll
  static void needsVectors() {
    assumeTrue(Simd.AVAILABLE, "the Vector API is not loaded");
  }

  static Stream<DType> realTypes() {
    return Stream.of(DType.values()).filter(dtype -> !dtype.isComplex());
  }

  @ParameterizedTest
  @MethodSource("realTypes")
  void operations(DType dtype) {
    int compared = 0;
    for (Op op : Op.values()) {
      Loop vector = LoopIndex.vectorLoop(dtype, op);
      if (vector != null) {
        compare(
            op.label(), Kernels.scalar(op, dtype), vector, SERIES.contains(op) ? SERIES_ULPS : 0);
        compared++;
      }
    }
    assertTrue(compared >= 15, "only " + compared + " SIMD loops");
  }

  @ParameterizedTest
  @MethodSource("realTypes")
  void casts(DType dtype) {
    for (DType target : DType.values()) {
      Loop vector = LoopIndex.vectorCast(dtype, target);
      if (vector != null) {
        compare(
            "to " + target,
            new Kernel(dtype, target, LoopIndex.scalarCast(dtype, target), null),
            vector,
            0);
      }
    }
  }

  @ParameterizedTest
  @MethodSource("realTypes")
  void folds(DType dtype) {
    long step = (long) LENGTH * dtype.byteSize();
    Strided rows = RandomArrays.anyValues(random, dtype, Fold.WAYS * LENGTH);
    for (Op op : Op.values()) {
      Fold vector = LoopIndex.vectorFold(dtype, op);
      Fold scalar = vector == null ? null : Kernels.scalar(op, dtype).fold();
      if (vector != null && scalar != null) {
        Loop twin = (out, _, _, _, n) -> scalar.run(out, rows.address(), step, Fold.WAYS, n);
        Loop loop = (out, _, _, _, n) -> vector.run(out, rows.address(), step, Fold.WAYS, n);
        compare(op.label(), new Kernel(dtype, dtype, twin, null), loop, 0);
      }
    }
    rows.release();
  }

  @ParameterizedTest
  @EnumSource(names = {"FLOAT32", "FLOAT64"})
  void seriesHoldOverTheirRangeAndAnywhereInAnArray(DType dtype) {
    int n = 4000;
    Strided x = Strided.empty(dtype, n);
    for (int i = 0; i < n; i++) {
      double spread = Math.scalb(random.nextDouble(-1, 1), random.nextInt(-30, 26));
      double nearZeroOfSine = random.nextInt(20_000) * Math.PI / 2;
      x.setDouble(i % 4 == 0 ? nearZeroOfSine : i % 4 == 1 ? 1 + spread : spread, i);
    }
    for (Op op : SERIES) {
      Strided twin = Ufunc.evaluate(new Expression(Kernels.scalar(op, dtype), List.of(x)));
      Strided series = Ufunc.apply(op, x);
      assertClose(op.label(), twin, series, n, SERIES_ULPS);
      assertClose(op.label(), series.slice(0, 3, n), Ufunc.apply(op, x.slice(0, 3, n)), 500, 0);
    }
  }

  private void compare(String name, Kernel twin, Loop vector, double ulps) {
    List<Strided> in =
        Stream.generate(() -> RandomArrays.anyValues(random, twin.input(), LENGTH))
            .limit(3)
            .toList();
    long x = in.get(0).address();
    long y = in.get(1).address();
    long z = in.get(2).address();
    Strided expected = Strided.zeros(twin.output(), LENGTH);
    Strided actual = Strided.zeros(twin.output(), LENGTH);
    int lanes =
        twin.output() == DType.BOOL ? Long.SIZE : Simd.VECTOR_BYTES / twin.input().byteSize();
    // Ascending lengths, so that whatever lies past the end is still zero.
    for (int n = 0; n <= LENGTH; n = n <= lanes || n == LENGTH ? n + 1 : Math.min(LENGTH, n + 37)) {
      twin.loop().run(expected.address(), x, y, z, n);
      vector.run(actual.address(), x, y, z, n);
      if (expected.segment().mismatch(actual.segment()) >= 0) {
        assertClose(name + " of " + n, expected, actual, LENGTH, ulps);
      }
    }
    in.forEach(Strided::release);
  }

  private static void assertClose(
      String name, Strided expected, Strided actual, int n, double ulps) {
    for (int i = 0; i < n; i++) {
      double wanted = expected.getDouble(i);
      if (!expected.dtype().isFloating()) {
        assertEquals(expected.getLong(i), actual.getLong(i), name);
      } else if (ulps == 0 || wanted == 0 || !Double.isFinite(wanted)) {
        assertEquals(wanted, actual.getDouble(i), name);
      } else {
        double ulp =
            expected.dtype() == DType.FLOAT32 ? Math.ulp((float) wanted) : Math.ulp(wanted);
        assertEquals(wanted, actual.getDouble(i), ulps * ulp, name);
      }
    }
  }
}
