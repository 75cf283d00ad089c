package dev.tartan.array.internal.fft;

import static dev.tartan.array.DType.COMPLEX128;
import static dev.tartan.array.DType.FLOAT64;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.tartan.array.DType;
import dev.tartan.array.NdArray;
import dev.tartan.array.internal.Parallel;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.copy.RandomViews;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LocalFftTest {
  private static Strided filled(Random random, DType type, long... shape) {
    Strided x = RandomViews.of(random, type, shape);
    x.real().copyFrom(NdArray.of(random.doubles(x.size(), 0, 9).toArray(), shape));
    if (type.isComplex()) {
      x.imag().copyFrom(NdArray.of(random.doubles(x.size(), 0, 9).toArray(), shape));
    }
    return x;
  }

  /**
   * Transforms one contiguous COMPLEX128 or FLOAT64 line at a time, as {@link AccuracyTest} does.
   */
  private static Strided lineByLine(Strided x, int axis, Kind kind, long length) {
    long[] shape = x.shape();
    shape[axis] = kind.resultExtent(length);
    Strided result = Strided.empty(kind == Kind.TO_REAL ? FLOAT64 : COMPLEX128, shape);
    if (x.ndim() == 1) {
      Strided line =
          Strided.zeros(kind == Kind.FROM_REAL ? FLOAT64 : COMPLEX128, kind.sourceExtent(length));
      line.slice(0, 0, x.size()).copyFrom(x.slice(0, 0, line.size()));
      return LocalFft.transform(line, new int[] {0}, kind, length);
    }
    int other = axis == 0 ? 1 : 0;
    for (long i = 0; i < x.extent(other); i++) {
      result
          .select(other, i)
          .copyFrom(lineByLine(x.select(other, i), Math.max(0, axis - 1), kind, length));
    }
    return result;
  }

  private static double[] parts(Strided x) {
    Strided complex = x.astype(COMPLEX128).reshape(-1);
    Strided parts = Strided.empty(FLOAT64, 2, x.size());
    parts.select(0, 0).copyFrom(complex.real());
    parts.select(0, 1).copyFrom(complex.imag());
    return parts.toDoubleArray();
  }

  private static void assertAsLineByLine(Strided x, int[] axes, Kind kind, long length) {
    int last = axes[axes.length - 1];
    double[] before = parts(x);
    Strided expected = kind == Kind.TO_REAL ? x : lineByLine(x, last, kind, length);
    for (int i = 0; i < axes.length - 1; i++) {
      expected = lineByLine(expected, axes[i], kind.complex(), x.extent(axes[i]));
    }
    expected = kind == Kind.TO_REAL ? lineByLine(expected, last, kind, length) : expected;
    Strided actual = LocalFft.transform(x, axes, kind, length);
    assertArrayEquals(expected.shape(), actual.shape());
    assertEquals(LocalFft.resultType(x.dtype(), kind), actual.dtype());
    double largest = 9.0 * (kind.complex() == Kind.FORWARD ? (double) x.size() : 2);
    double tolerance = largest * (x.dtype().realType() == DType.FLOAT32 ? 3e-7 : 2e-15);
    assertArrayEquals(parts(expected), parts(actual), tolerance, kind + " of " + x.layout());
    assertArrayEquals(before, parts(x));
  }

  @Test
  void anyTypeStridesAxesAndLength() {
    Random random = new Random(1);
    for (int trial = 0; trial < 200; trial++) {
      long[] shape = random.longs(1 + random.nextInt(3), 1, 12).toArray();
      Kind kind = List.of(Kind.values()).get(trial % 4);
      DType type = List.of(DType.values()).get(random.nextInt(3, kind == Kind.FROM_REAL ? 8 : 10));
      List<Integer> order = new ArrayList<>(IntStream.range(0, shape.length).boxed().toList());
      Collections.shuffle(order, random);
      int[] axes = order.stream().limit(1 + random.nextInt(3)).mapToInt(axis -> axis).toArray();
      long length = random.nextBoolean() ? shape[axes[axes.length - 1]] : 1 + random.nextInt(24);
      assertAsLineByLine(filled(random, type, shape), axes, kind, length);
    }
  }

  @Test
  void longLinesAlongAnyAxis() {
    Random random = new Random(2);
    for (Kind kind : Kind.values()) {
      DType type = kind == Kind.FROM_REAL ? FLOAT64 : COMPLEX128;
      assertAsLineByLine(filled(random, type, 211, 2), new int[] {0, 1}, kind, 2);
      assertAsLineByLine(filled(random, FLOAT64, 300, 2), new int[] {0, 1}, kind, 2);
      assertAsLineByLine(filled(random, type, 16_400, 9), new int[] {0}, kind, 16_400);
    }
  }

  @Test
  void linesDoNotAffectEachOther() {
    for (Kind kind : Kind.values()) {
      for (int n : new int[] {12, 15, 131}) {
        Strided x = filled(new Random(n), FLOAT64, 11, n);
        double[] clean = parts(LocalFft.transform(x, new int[] {1}, kind, n).select(0, 9));
        x.select(0, 8).fill(Double.NaN);
        x.select(0, 10).fill(1e300);
        assertArrayEquals(clean, parts(LocalFft.transform(x, new int[] {1}, kind, n).select(0, 9)));
      }
    }
  }

  @Test
  void threadsDoNotChangeTheBits() {
    for (long[] shape : new long[][] {{40_000}, {20_011}, {150, 210}, {9, 9000}}) {
      Strided x = filled(new Random(3), COMPLEX128, shape);
      int[] axes = IntStream.range(0, shape.length).toArray();
      double[] shared = parts(LocalFft.transform(x, axes, Kind.INVERSE, x.extent(-1)));
      try (Parallel.Budget _ = Parallel.limit(1)) {
        assertArrayEquals(shared, parts(LocalFft.transform(x, axes, Kind.INVERSE, x.extent(-1))));
      }
    }
  }

  @Test
  void aSinglePrecisionInverseDoesNotOverflowOnTheWay() {
    Strided x = Strided.empty(DType.COMPLEX64, 4, 1024);
    x.fill(0x1p127);
    Strided line = x.select(0, 0);
    assertEquals(
        0x1p127,
        LocalFft.transform(x, new int[] {0, 1}, Kind.INVERSE, 1024).real().getDouble(0, 0));
    assertEquals(
        0x1p127, LocalFft.transform(line, new int[] {0}, Kind.INVERSE, 1024).real().getDouble(0));
  }
}
