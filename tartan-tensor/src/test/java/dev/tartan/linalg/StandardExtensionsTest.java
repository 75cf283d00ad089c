package dev.tartan.linalg;

import static dev.tartan.array.DType.COMPLEX128;
import static dev.tartan.array.DType.FLOAT64;
import static dev.tartan.linalg.Matrices.assertClose;
import static dev.tartan.linalg.Matrices.assertOrthonormalColumns;
import static dev.tartan.linalg.Matrices.assertRefused;
import static dev.tartan.linalg.Matrices.product;
import static dev.tartan.linalg.Matrices.whole;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.tartan.Fft;
import dev.tartan.Linalg;
import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.array.NdArray;
import dev.tartan.fixtures.Spreads;
import java.util.Arrays;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the array API standard's linalg and fft extensions ask for beyond the other tests. */
class StandardExtensionsTest {
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 7})
  void squareFactorsAreUnitary(int ranks) {
    World.run(
        ranks,
        world -> {
          SplittableRandom random = new SplittableRandom(ranks);
          for (long[] shape : new long[][] {{ranks == 2 ? 40 : 6, 3}, {2, 5}}) {
            NdArray a = Matrices.random(random, ranks % 2 == 0 ? COMPLEX128 : FLOAT64, shape);
            Tensor spread = Spreads.random(world, a, random);
            Linalg.Qr qr = Linalg.completeQr(spread);
            assertArrayEquals(shape, qr.r().shape());
            assertOrthonormalColumns(whole(qr.q()));
            assertClose(a, product(whole(qr.q()), whole(qr.r())), 1e-14);
            Linalg.Svd svd = Linalg.fullSvd(spread);
            assertArrayEquals(shape, new long[] {svd.u().extent(1), svd.vh().extent(0)});
            assertOrthonormalColumns(whole(svd.u()));
            assertOrthonormalColumns(whole(svd.vh()));
            long k = svd.s().size();
            Tensor left = svd.u().get(":, :" + k).mul(svd.s());
            assertClose(a, product(whole(left), whole(svd.vh().get(":" + k))), 1e-14);
          }
          Tensor stack = Linalg.completeQr(world.random(1).normal(3, 4, 2)).q();
          assertOrthonormalColumns(whole(stack.get("2")));
        });
  }

  @Test
  void crossProductsAndCutOffs() {
    World.run(
        3,
        world -> {
          Tensor rows = world.split(1).of(new long[] {1, 2, 3, 1, 0, 0}, 2, 3);
          assertArrayEquals(
              new long[] {-3, 6, -3, 0, -6, 5},
              Linalg.cross(rows, world.of(new long[] {4, 5, 6})).toLongArray());
          assertRefused("3 elements", () -> Linalg.cross(rows.transpose(), rows));
          Tensor a = world.of(new double[] {4, 0, 0, 0, 0.1, 0}, 2, 3);
          assertArrayEquals(
              new double[] {0.25, 0, 0, 0, 0, 0}, Linalg.pinv(a, 0.05).toDoubleArray(), 1e-15);
          assertArrayEquals(
              new double[] {0.25, 0, 0, 10, 0, 0}, Linalg.pinv(a, 0).toDoubleArray(), 1e-14);
          assertRefused("at least 0", () -> Linalg.pinv(a, -1));
        });
  }

  @Test
  void hermitianTransformsMatchTheirSums() {
    World.run(
        2,
        world -> {
          double[] real = {1, 2, -1};
          double[] imag = {0, 3, 0.5};
          Tensor half = world.split(0).of(Matrices.complex(real, imag, 3));
          double[] spectrum = new double[5];
          for (int k = 0; k < 5; k++) {
            for (int j = -2; j <= 2; j++) {
              double angle = 2 * Math.PI * Math.abs(j) * k / 5;
              spectrum[k] +=
                  real[Math.abs(j)] * Math.cos(angle) + imag[Math.abs(j)] * Math.sin(angle);
            }
          }
          assertArrayEquals(spectrum, Fft.hfft(half, 5).toDoubleArray(), 1e-14);
          assertClose(whole(half), whole(Fft.ihfft(world.of(spectrum))), 1e-15);
          assertClose(
              whole(half), whole(Fft.ihfft(world.of(Arrays.copyOf(spectrum, 8)), 5)), 1e-15);
        });
  }
}
