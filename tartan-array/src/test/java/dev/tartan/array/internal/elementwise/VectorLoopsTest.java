package dev.tartan.array.internal.elementwise;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Simd;
import dev.tartan.array.internal.Strided;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Compares every SIMD loop with its scalar twin, at every tail length. */
class VectorLoopsTest {
  private static final int LENGTH = 136;

  private final Random random = new Random(1);

  @BeforeAll
  static void needsVectors() {
    assumeTrue(Simd.AVAILABLE, "the Vector API is not loaded");
  }

  static Stream<DType> realTypes() {
    return Stream.of(DType.values()).filter(dtype -> !dtype.isComplex());
  }

  @ParameterizedTest
  @EnumSource
  void operations(DType dtype) {
    int compared = 0;
    for (Op op : Op.values()) {
      Loop vector = LoopIndex.vectorLoop(dtype, op);
      if (vector != null) {
        compare(op.label(), Kernels.scalar(op, dtype), vector);
        compared++;
      }
    }
    assertTrue(compared >= (dtype.isComplex() ? 12 : 15), "only " + compared + " SIMD loops");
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
            vector);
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
      for (int count : scalar == null ? new int[0] : new int[] {1, 3, Fold.WAYS}) {
        Loop twin = (out, _, _, _, n) -> scalar.run(out, rows.address(), step, count, n);
        Loop loop = (out, _, _, _, n) -> vector.run(out, rows.address(), step, count, n);
        compare(op.label(), new Kernel(dtype, dtype, twin, null), loop);
      }
    }
    rows.release();
  }

  @ParameterizedTest
  @MethodSource("realTypes")
  void rowFolds(DType dtype) {
    int longest = 11 * RowFold.LINE / dtype.byteSize();
    Strided rows = RandomArrays.tameValues(random, dtype, 3 * longest);
    rows.slice(0, 0, longest).copyFrom(RandomArrays.anyValues(random, dtype, longest));
    Strided expected = Strided.empty(dtype, 3);
    Strided actual = Strided.empty(dtype, 3);
    long step = (long) longest * dtype.byteSize();
    for (Op op : Op.values()) {
      RowFold vector = LoopIndex.vectorRowFold(dtype, op);
      for (int n = 1; vector != null && n <= longest; n += 1 + n / 4) {
        LoopIndex.scalarRowFold(dtype, op).run(expected.address(), rows.address(), step, 3, n);
        vector.run(actual.address(), rows.address(), step, 3, n);
        assertSame(op.label() + " of " + n, expected, actual);
      }
    }
    rows.release();
  }

  private void compare(String name, Kernel twin, Loop vector) {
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
        twin.output() == DType.BOOL
            ? Long.SIZE
            : Simd.VECTOR_BYTES / twin.input().realType().byteSize();
    // Ascending lengths, so that whatever lies past the end is still zero.
    for (int n = 0; n <= LENGTH; n = n <= lanes || n == LENGTH ? n + 1 : Math.min(LENGTH, n + 37)) {
      twin.loop().run(expected.address(), x, y, z, n);
      vector.run(actual.address(), x, y, z, n);
      if (expected.segment().mismatch(actual.segment()) >= 0) {
        assertSame(name + " of " + n, expected, actual);
      }
    }
    in.forEach(Strided::release);
  }

  private static void assertSame(String name, Strided expected, Strided actual) {
    if (expected.dtype().isComplex()) {
      assertSame(name, expected.real(), actual.real());
      assertSame(name, expected.imag(), actual.imag());
      return;
    }
    for (int i = 0; i < expected.size(); i++) {
      if (expected.dtype().isFloating()) {
        assertEquals(expected.getDouble(i), actual.getDouble(i), name);
      } else {
        assertEquals(expected.getLong(i), actual.getLong(i), name);
      }
    }
  }
}
