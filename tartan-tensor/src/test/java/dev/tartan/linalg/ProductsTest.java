package dev.tartan.linalg;

import static dev.tartan.linalg.Matrices.assertRefused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.tartan.Linalg;
import dev.tartan.Linalg.MatrixNorm;
import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.array.NdArray;
import dev.tartan.fixtures.Spreads;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The expected values are NumPy's, or small enough to work out by hand. */
class ProductsTest {
  private record Maker(World world, SplittableRandom random) {
    /** Returns consecutive integers in some distribution, dense or sparse. */
    Tensor counting(long first, long... shape) {
      long size = LongStream.of(shape).reduce(1, Math::multiplyExact);
      Tensor dense =
          Spreads.random(
              world,
              NdArray.of(LongStream.range(first, first + size).toArray()).reshape(shape),
              random);
      return random.nextBoolean() ? dense : dense.toSparse();
    }
  }

  private static void inManyLayouts(int ranks, Consumer<Maker> checks) {
    World.run(
        ranks,
        world -> {
          Maker maker = new Maker(world, new SplittableRandom(ranks));
          for (int round = 0; round < 4; round++) {
            checks.accept(maker);
          }
        });
  }

  private static void assertTensor(Tensor actual, long[] shape, long... values) {
    assertArrayEquals(shape, actual.shape());
    assertArrayEquals(values, actual.toLongArray());
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 7})
  void products(int ranks) {
    inManyLayouts(
        ranks,
        make -> {
          assertTensor(
              Linalg.tensordot(
                  make.counting(0, 3, 4, 5),
                  make.counting(0, 4, 3, 2),
                  new int[] {1, 0},
                  new int[] {0, 1}),
              new long[] {5, 2},
              4400,
              4730,
              4532,
              4874,
              4664,
              5018,
              4796,
              5162,
              4928,
              5306);
          assertTensor(
              Linalg.tensordot(make.counting(1, 2, 2), make.counting(1, 2, 2), 2), new long[0], 30);
          assertTensor(Linalg.dot(make.counting(1, 3), make.counting(4, 3)), new long[0], 32);
          assertTensor(
              Linalg.dot(make.counting(1, 2), make.counting(0, 2, 2, 2)),
              new long[] {2, 2},
              4,
              7,
              16,
              19);
          assertTensor(
              Linalg.vecdot(make.counting(0, 2, 3), make.counting(1, 3)), new long[] {2}, 8, 26);
          assertTensor(
              Linalg.outer(make.counting(1, 2, 1), make.counting(1, 3)),
              new long[] {2, 3},
              1,
              2,
              3,
              2,
              4,
              6);
          assertTensor(
              Linalg.kron(make.counting(1, 2, 2), make.counting(5, 2)),
              new long[] {2, 4},
              5,
              6,
              10,
              12,
              15,
              18,
              20,
              24);
          assertTensor(Linalg.trace(make.counting(0, 2, 2, 3)), new long[] {2}, 4, 16);
          assertTensor(
              Linalg.matrixTranspose(make.counting(0, 1, 2, 2)), new long[] {1, 2, 2}, 0, 2, 1, 3);
          assertRefused(
              "do not line up", () -> Linalg.dot(make.counting(0, 2, 1), make.counting(0, 3, 2)));
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 7})
  void norms(int ranks) {
    inManyLayouts(
        ranks,
        make -> {
          Tensor a = make.counting(-4, 3, 3);
          assertEquals(Math.sqrt(60), Linalg.norm(a).toDouble(), 1e-14);
          assertArrayEquals(
              new double[] {Math.sqrt(29), Math.sqrt(2), Math.sqrt(29)},
              Linalg.norm(a, 1).toDoubleArray(),
              1e-14);
          assertEquals(8, Linalg.vectorNorm(a, 0).toDouble());
          assertEquals(20, Linalg.vectorNorm(a, 1).toDouble());
          assertEquals(Math.cbrt(200), Linalg.vectorNorm(a, 3).toDouble(), 1e-14);
          assertEquals(4, Linalg.vectorNorm(a, Double.POSITIVE_INFINITY).toDouble());
          assertEquals(0, Linalg.vectorNorm(a, Double.NEGATIVE_INFINITY).toDouble());
          assertEquals(Math.sqrt(60), Linalg.matrixNorm(a, MatrixNorm.FROBENIUS).toDouble(), 1e-14);
          assertEquals(7, Linalg.matrixNorm(a, MatrixNorm.ONE).toDouble());
          assertEquals(9, Linalg.matrixNorm(a, MatrixNorm.INFINITY).toDouble());
          assertEquals(
              Math.sqrt(54), Linalg.matrixNorm(a.toDense(), MatrixNorm.SPECTRAL).toDouble(), 1e-14);
          assertEquals(
              Math.sqrt(54) + Math.sqrt(6),
              Linalg.matrixNorm(a.toDense(), MatrixNorm.NUCLEAR).toDouble(),
              1e-14);
        });
  }
}
