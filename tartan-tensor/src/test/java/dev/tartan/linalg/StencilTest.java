package dev.tartan.linalg;

import static dev.tartan.array.DType.COMPLEX128;
import static dev.tartan.array.DType.COMPLEX64;
import static dev.tartan.array.DType.FLOAT32;
import static dev.tartan.array.DType.FLOAT64;
import static dev.tartan.linalg.Matrices.assertRefused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.tartan.Stencil;
import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.array.DType;
import dev.tartan.array.NdArray;
import dev.tartan.fixtures.Spreads;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StencilTest {
  private static double[] naive(
      double[] x, long[] shape, double[] weights, long[] window, boolean[] periodic) {
    double[] sums = new double[x.length];
    for (int at = 0; at < x.length; at++) {
      for (int tap = 0; tap < weights.length; tap++) {
        long from = 0;
        long step = 1;
        long tapStep = 1;
        boolean inside = true;
        for (int axis = shape.length - 1; axis >= 0; axis--) {
          long index = at / step % shape[axis] + tap / tapStep % window[axis] - window[axis] / 2;
          inside &= periodic[axis] || (index >= 0 && index < shape[axis]);
          from += Math.floorMod(index, shape[axis]) * step;
          step *= shape[axis];
          tapStep *= window[axis];
        }
        sums[at] += inside ? weights[tap] * x[(int) from] : 0;
      }
    }
    return sums;
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 7})
  void matchesTheDefinition(int ranks) {
    World.run(
        ranks,
        world -> {
          SplittableRandom random = new SplittableRandom(ranks);
          for (int round = 0; round < 40; round++) {
            int ndim = random.nextInt(1, 4);
            long[] shape = random.longs(ndim, 0, 7).toArray();
            shape[ndim - 1] = random.nextInt(1, 45);
            long[] window = random.longs(ndim, 0, 3).map(reach -> 2 * reach + 1).toArray();
            double[] weights = Matrices.random(random, FLOAT64, window).toDoubleArray();
            weights[random.nextInt(weights.length)] = 0;
            Stencil stencil = Stencil.of(weights, window);
            boolean[] periodic = new boolean[ndim];
            for (int axis = 0; axis < ndim; axis++) {
              periodic[axis] = random.nextBoolean();
              stencil = periodic[axis] ? stencil.periodic(axis) : stencil;
            }
            DType dtype = List.of(FLOAT64, FLOAT32, COMPLEX128, COMPLEX64).get(round % 4);
            NdArray x = Matrices.random(random, dtype, shape);
            NdArray sums = Matrices.whole(stencil.apply(Spreads.random(world, x, random)));
            assertEquals(dtype, sums.dtype());
            double tolerance = dtype.realType() == FLOAT32 ? 2e-5 : 1e-13;
            assertArrayEquals(
                naive(Matrices.real(x), shape, weights, window, periodic),
                Matrices.real(sums),
                tolerance);
            assertArrayEquals(
                naive(Matrices.imag(x), shape, weights, window, periodic),
                Matrices.imag(sums),
                tolerance);
          }
        });
  }

  @Test
  void threadsShareOneLongRow() {
    Tensor squares = World.local().fromLongFunction(at -> at[0] * at[0], 200_001);
    double[] curvature = Stencil.of(new double[] {1, -2, 1}).apply(squares).toDoubleArray();
    for (int i = 1; i < curvature.length - 1; i++) {
      assertEquals(2, curvature[i]);
    }
  }

  @Test
  void refusals() {
    assertRefused("odd extents", () -> Stencil.of(new double[] {1, -1}));
    assertRefused(
        "(2, 2)", () -> Stencil.of(new double[] {1}).apply(World.local().ones(FLOAT64, 2, 2)));
  }
}
