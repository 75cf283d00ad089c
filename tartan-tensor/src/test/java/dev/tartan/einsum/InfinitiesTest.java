package dev.tartan.einsum;

import static dev.tartan.array.DType.COMPLEX128;
import static dev.tartan.array.DType.FLOAT32;
import static dev.tartan.array.DType.FLOAT64;
import static dev.tartan.array.DType.INT16;
import static dev.tartan.array.DType.INT32;
import static dev.tartan.array.DType.INT64;
import static dev.tartan.array.DType.INT8;
import static java.lang.Double.NaN;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.tartan.Einsum;
import dev.tartan.Elementwise;
import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.array.DType;
import dev.tartan.array.Semiring;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class InfinitiesTest {
  private static final double INF = Double.POSITIVE_INFINITY;
  private static final Semiring MIN_MAX =
      Semiring.ofDouble("min-max", INF, Math::min, -INF, Math::max);

  /** The value as a type holds it: an integer type has its limits for the infinities. */
  private static double held(double value, DType dtype) {
    double half = Math.pow(2, 8 * dtype.byteSize() - 1);
    return dtype.isInteger() ? Math.clamp(value, -half, half - 1) : value;
  }

  /** A dense vector, and the sparse one that stores all its elements but zeros. */
  private static List<Tensor> bothStorages(World world, Semiring ring, DType dtype, double... all) {
    double[] values = Arrays.stream(all).map(value -> held(value, dtype)).toArray();
    Tensor dense = world.split(0).of(values).astype(dtype);
    return List.of(dense, dense.toSparse().withFill(ring.zero()));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void aBetaOfTheSemiringsZeroIgnoresTheAddend(int ranks) {
    World.run(
        ranks,
        world -> {
          for (Semiring ring :
              List.of(
                  Semiring.PLUS_TIMES,
                  Semiring.MIN_PLUS,
                  Semiring.MAX_PLUS,
                  Semiring.MAX_TIMES,
                  Semiring.MAX_MIN)) {
            for (DType dtype : List.of(FLOAT32, FLOAT64)) {
              for (Tensor x : bothStorages(world, ring, dtype, 1, 2, 3)) {
                for (Tensor c : bothStorages(world, ring, dtype, NaN, INF, -INF)) {
                  Tensor sum = Einsum.of("i", x).over(ring).plus(ring.zero(), c).evaluate();
                  assertArrayEquals(new double[] {1, 2, 3}, sum.toDoubleArray(), ring.name());
                  assertEquals(x.isSparse() && c.isSparse(), sum.isSparse());
                }
              }
            }
          }
          Tensor z = world.ones(COMPLEX128, 2, 2);
          Tensor square = Einsum.of("ik,kj", z, z).plus(0, z.mul(NaN)).evaluate();
          assertArrayEquals(new double[] {2, 2, 2, 2}, Elementwise.abs(square).toDoubleArray());
        });
  }

  @Test
  void aBetaOf0IsTheOneOfMinPlus() {
    Tensor x = World.local().of(new double[] {1, 2, 3});
    Tensor c = World.local().of(new double[] {NaN, -4, INF});
    Einsum copy = Einsum.of("i", x).over(Semiring.MIN_PLUS);
    assertArrayEquals(new double[] {NaN, -4, 3}, copy.plus(0, c).evaluate().toDoubleArray());
    assertArrayEquals(new double[] {NaN, -4, 3}, copy.plus(0.0, c).evaluate().toDoubleArray());
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void anIntegersInfinityStaysInfiniteInAWiderType(int ranks) {
    World.run(
        ranks,
        world -> {
          for (DType narrow : List.of(INT8, INT16, INT32)) {
            for (DType wide : List.of(INT16, INT32, INT64, FLOAT32, FLOAT64)) {
              assertKept(world, Semiring.MAX_MIN, narrow, wide, INF, INF, -INF, 5);
              assertKept(world, Semiring.MIN_PLUS, narrow, wide, 0, INF, -7, 5);
              assertKept(world, Semiring.MAX_PLUS, narrow, wide, 0, -INF, -7, 5);
              assertKept(world, MIN_MAX, narrow, wide, -INF, INF, -INF, 5);
            }
          }
        });
  }

  /** Multiplies by the one, and adds to the zero, which must change nothing but the type. */
  private static void assertKept(
      World world, Semiring ring, DType narrow, DType wide, double one, double... values) {
    Tensor ones = world.full(FLOAT64, held(one, wide), 3).astype(wide);
    Tensor zeros = world.full(FLOAT64, held(ring.zero(), wide), 3).astype(wide);
    for (Tensor x : bothStorages(world, ring, narrow, values)) {
      for (Einsum einsum :
          List.of(Einsum.of("i,i->i", x, ones), Einsum.of("i", zeros).plus(one, x))) {
        Tensor result = einsum.over(ring).evaluate();
        assertArrayEquals(
            Arrays.stream(values).map(value -> held(value, result.dtype())).toArray(),
            result.toDoubleArray(),
            ring + " of " + x + " and " + wide);
      }
    }
  }

  @Test
  void anUnsignedZeroStaysANumber() {
    Tensor bytes = World.local().of(new long[] {0, 255, 9}).astype(DType.UINT8);
    Einsum widest =
        Einsum.of("i,i->i", bytes, World.local().full(FLOAT64, INF, 3)).over(Semiring.MAX_MIN);
    assertArrayEquals(new double[] {0, INF, 9}, widest.evaluate().toDoubleArray());
  }
}
