package dev.tartan.linalg;

import static dev.tartan.array.DType.COMPLEX128;
import static dev.tartan.array.DType.FLOAT64;
import static dev.tartan.linalg.Matrices.adjoint;
import static dev.tartan.linalg.Matrices.assertClose;
import static dev.tartan.linalg.Matrices.assertRefused;
import static dev.tartan.linalg.Matrices.diagonal;
import static dev.tartan.linalg.Matrices.identity;
import static dev.tartan.linalg.Matrices.product;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.tartan.Linalg;
import dev.tartan.Shapes;
import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.array.DType;
import dev.tartan.array.NdArray;
import dev.tartan.fixtures.Spreads;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SquareMatricesTest {
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 7})
  void resultsSatisfyTheirEquations(int ranks) {
    World.run(
        ranks,
        world -> {
          SplittableRandom random = new SplittableRandom(3);
          for (int n : new int[] {0, 1, 5, 12}) {
            for (DType dtype : List.of(FLOAT64, COMPLEX128)) {
              NdArray a = Matrices.random(random, dtype, n, n);
              NdArray b = Matrices.random(random, dtype, n, 3);
              Tensor placed = Spreads.random(world, a, random);
              assertClose(
                  b,
                  product(a, Linalg.solve(placed, Spreads.random(world, b, random)).local()),
                  1e-11);
              assertClose(identity(n), product(a, Linalg.inv(placed).local()), 1e-11);

              NdArray h = gram(Matrices.random(random, dtype, 3L * n, n));
              NdArray metric = gram(Matrices.random(random, dtype, 3L * n, n));
              NdArray l = Linalg.cholesky(Spreads.random(world, h, random)).local();
              assertClose(h, product(l, adjoint(l)), 1e-12);
              assertEigenpairs(h, identity(n), Linalg.eigh(Spreads.random(world, h, random)));
              assertEigenpairs(
                  h, metric, Linalg.eigh(world.split(1).of(h), world.split(0).of(metric)));
            }
          }
        });
  }

  private static NdArray gram(NdArray a) {
    NdArray gram = product(adjoint(a), a);
    return a.dtype().isComplex() ? gram : gram.real();
  }

  private static void assertEigenpairs(NdArray a, NdArray b, Linalg.Eigh pairs) {
    NdArray v = pairs.vectors().local();
    assertClose(identity(v.extent(0)), product(adjoint(v), product(b, v)), 1e-12);
    assertClose(
        diagonal(pairs.values().toDoubleArray()), product(adjoint(v), product(a, v)), 1e-11);
  }

  @Test
  void secondDifferencesHaveTheirClosedForms() {
    World.run(
        3,
        world -> {
          int n = 20;
          Tensor a =
              world
                  .split(0)
                  .fromFunction(
                      at -> at[0] == at[1] ? 2 : Math.abs(at[0] - at[1]) == 1 ? -1 : 0, n, n);
          double[] values =
              IntStream.rangeClosed(1, n)
                  .mapToDouble(k -> 2 - 2 * Math.cos(k * Math.PI / (n + 1)))
                  .toArray();
          assertArrayEquals(values, Linalg.eigh(a).values().toDoubleArray(), 1e-14);
          assertEquals(n + 1, Linalg.det(a).toDouble(), 1e-12);
          double[] parabola =
              IntStream.rangeClosed(1, n).mapToDouble(i -> i * (n + 1 - i) / 2.0).toArray();
          assertArrayEquals(
              parabola, Linalg.solve(a, world.ones(FLOAT64, n)).toDoubleArray(), 1e-11);
        });
  }

  @Test
  void determinantsKeepSignPhaseAndRange() {
    World world = World.local();
    assertEquals(-2, Linalg.det(world.of(new long[] {1, 2, 3, 4}, 2, 2)).toDouble(), 1e-15);
    assertEquals(0, Linalg.det(world.ones(FLOAT64, 3, 3)).toDouble());
    assertEquals(1, Linalg.det(world.ones(FLOAT64, 0, 0)).toDouble());
    assertEquals(1, Linalg.det(world.of(diagonal(1e200, 1e200, 1e-200, 1e-200))).toDouble(), 1e-15);
    Tensor complex =
        world.of(Matrices.complex(new double[] {0, 2, 3, 1}, new double[] {1, 0, 0, 0}, 2, 2));
    assertClose(
        Matrices.complex(new double[] {-6}, new double[] {1}), Linalg.det(complex).local(), 1e-15);
  }

  @Test
  void badScalingIsNotSingularity() {
    Tensor a = World.local().of(new double[] {1e-30, 2e-30, 3e20, 4e20}, 2, 2);
    assertArrayEquals(new double[] {1, 1}, Linalg.solve(a, a.sum(1)).toDoubleArray(), 1e-14);
  }

  @Test
  void refusalsNameTheCauseAndLeaveTheWorldUsable() {
    World.run(
        3,
        world -> {
          Tensor counting = world.split(0).arange(1, 10).reshape(3, 3);
          assertRefused("singular", () -> Linalg.inv(counting.mul(0.1)));
          assertRefused("singular", () -> Linalg.solve(counting.mul(0), world.arange(3)));
          assertRefused("not positive definite", () -> Linalg.cholesky(counting));
          assertRefused("second matrix", () -> Linalg.eigh(counting, counting));
          assertRefused("NaN", () -> Linalg.svd(counting.div(0.0)));
          assertRefused("square", () -> Linalg.det(world.ones(FLOAT64, 2, 3)));
          assertRefused("3 rows", () -> Linalg.solve(counting, world.arange(4)));
          assertRefused("toDense", () -> Linalg.qr(counting.toSparse()));
          assertRefused(
              "2^30", () -> Linalg.eigh(Shapes.broadcastTo(world.scalar(1.0), 1L << 31, 1L << 31)));
          assertEquals(45, counting.sum().toLong());
        });
  }
}
