package dev.tartan.array.internal.elementwise;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.tartan.array.DType;
import dev.tartan.array.Monoid;
import dev.tartan.array.NdArray;
import dev.tartan.array.internal.Strided;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

class UfuncTest {
  private static final DType[] TYPES = {
    DType.INT8,
    DType.INT16,
    DType.INT32,
    DType.INT64,
    DType.FLOAT32,
    DType.FLOAT64,
    DType.COMPLEX128
  };

  @Test
  void anyStridesTypesAndBroadcastsMatchANaiveLoop() {
    for (int seed = 0; seed < 250; seed++) {
      Random random = new Random(seed);
      long[] shape = RandomArrays.shape(random, seed % 25 == 0 ? 80_000 : 5_000);
      Strided[] in = {operand(random, shape), operand(random, shape), operand(random, shape)};
      Strided out = RandomArrays.view(random, TYPES[random.nextInt(TYPES.length)], shape);
      Ufunc.applyInto(out, Op.ADD_SCALED, in);
      Strided fresh = Ufunc.apply(Op.SUBTRACT, in[0], in[1]).real().broadcastTo(shape);
      Strided[] wide =
          Arrays.stream(in).map(x -> x.real().broadcastTo(shape)).toArray(Strided[]::new);
      Strided stored = out.real();
      for (long i = 0; i < out.size(); i++) {
        long[] at = RandomArrays.index(i, shape);
        long x = wide[0].getLong(at);
        long y = wide[1].getLong(at);
        assertEquals(x + y * wide[2].getLong(at), stored.getLong(at));
        assertEquals(x - y, fresh.getLong(at));
      }
    }
  }

  private static Strided operand(Random random, long[] shape) {
    long[] own =
        Arrays.copyOfRange(
            shape, random.nextInt(4) > 0 ? 0 : random.nextInt(shape.length + 1), shape.length);
    Arrays.setAll(own, axis -> random.nextInt(6) == 0 ? 1 : own[axis]);
    return RandomArrays.view(random, TYPES[random.nextInt(TYPES.length)], own);
  }

  @Test
  void combinesInPlaceWithAnyMonoid() {
    assertArrayEquals(new double[] {5, 0, -1}, combined(Monoid.SUM, DType.FLOAT32));
    assertArrayEquals(new double[] {6, 0, -20}, combined(Monoid.PRODUCT, DType.INT8));
    assertArrayEquals(new double[] {2, 0, -5}, combined(Monoid.MIN, DType.INT64));
    assertArrayEquals(new double[] {1, 0, 1}, combined(Monoid.AND, DType.FLOAT64));
    assertArrayEquals(new double[] {1, 0, -1}, combined(Monoid.BIT_XOR, DType.INT16));
    assertArrayEquals(
        new double[] {11, 0, -21},
        combined(Monoid.ofLong("own", 0, (x, y) -> x + y + x * y), DType.INT32));
    assertArrayEquals(
        new double[] {3, 0, 5},
        combined(
            Monoid.ofDouble("own", 0, (x, y) -> Math.max(Math.abs(x), Math.abs(y))),
            DType.FLOAT32));
    assertThrows(IllegalArgumentException.class, () -> combined(Monoid.BIT_OR, DType.FLOAT64));
  }

  private static double[] combined(Monoid monoid, DType dtype) {
    Strided target = Strided.of(NdArray.of(new double[] {2, 0, 4})).astype(dtype);
    Ufunc.combine(monoid, target, Strided.of(NdArray.of(new double[] {3, 0, -5})).astype(dtype));
    return target.toDoubleArray();
  }

  @Test
  void refusesAnOutputThatDoesNotFit() {
    Strided x = Strided.zeros(DType.FLOAT64, 2, 3);
    assertThrows(
        IllegalArgumentException.class,
        () -> Ufunc.applyInto(Strided.empty(DType.FLOAT64, 3), Op.ADD, x, x));
    assertThrows(
        UnsupportedOperationException.class, () -> Ufunc.applyInto(x.asReadOnly(), Op.ADD, x, x));
  }
}
