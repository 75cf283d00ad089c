package dev.tartan.linalg;

import static dev.tartan.array.DType.COMPLEX128;
import static dev.tartan.array.DType.FLOAT32;
import static dev.tartan.array.DType.FLOAT64;
import static dev.tartan.linalg.Matrices.assertRefused;
import static dev.tartan.linalg.Matrices.diagonal;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.Krylov;
import dev.tartan.Linalg;
import dev.tartan.Linalg.MatrixNorm;
import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.array.DType;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A result that fits is right, whatever the units of the input. */
class ScalesTest {
  private static final double ROOT_2 = Math.sqrt(2);

  private static void assertRelative(Tensor actual, double tolerance, double... expected) {
    double[] values = Matrices.real(Matrices.whole(actual));
    assertEquals(expected.length, values.length);
    for (int i = 0; i < values.length; i++) {
      double error = Double.isFinite(expected[i]) ? tolerance * Math.abs(expected[i]) : 0;
      assertEquals(expected[i], values[i], error, "element " + i);
    }
  }

  private static Tensor matrix(World world, int rows, double... values) {
    return world.split(0).of(values, rows, values.length / rows);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void normsOfEveryOrder(int ranks) {
    World.run(
        ranks,
        world -> {
          Tensor a = matrix(world, 2, 3e210, 3e-210, 0, 4e210, 4e-210, 0);
          double cubic = Math.cbrt(91);
          for (Tensor x : List.of(a, a.toSparse(), a.astype(COMPLEX128))) {
            assertRelative(Linalg.vectorNorm(x, 3, 0), 1e-14, cubic * 1e210, cubic * 1e-210, 0);
            assertRelative(Linalg.vectorNorm(x, -2, 0), 1e-14, 2.4e210, 2.4e-210, 0);
            assertRelative(Linalg.vectorNorm(x, 5000), 1e-14, 4e210);
          }
          Tensor single = world.of(new double[] {1e20, 1, 1}).astype(FLOAT32);
          assertEquals(FLOAT32, Linalg.vectorNorm(single, 3).dtype());
          assertRelative(Linalg.vectorNorm(single, 3), 1e-6, 1e20);
          assertRelative(Linalg.vectorNorm(single.div(0.0), 3), 0, Double.POSITIVE_INFINITY);
          Tensor flat = matrix(world, 2, 1e200, 1e200, 1e200, 1e200);
          assertRelative(Linalg.matrixNorm(flat, MatrixNorm.SPECTRAL), 1e-14, 2e200);
          assertRelative(Linalg.matrixNorm(flat, MatrixNorm.NUCLEAR), 1e-14, 2e200);
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void decompositionsAtTheEndsOfTheRange(int ranks) {
    World.run(
        ranks,
        world -> {
          for (double s : new double[] {1e308, 1e-200, 1e-310}) {
            Tensor column = matrix(world, 2, s, s);
            assertRelative(Linalg.qr(column).r(), 1e-13, ROOT_2 * s);
            assertRelative(Linalg.qr(column).q(), 1e-15, 1 / ROOT_2, 1 / ROOT_2);
            assertRelative(Linalg.svd(column).s(), 1e-13, ROOT_2 * s);
            assertRelative(Linalg.svd(column).u(), 1e-15, 1 / ROOT_2, 1 / ROOT_2);
            Tensor turn = matrix(world, 2, s, s, s, -s);
            assertRelative(Linalg.eigh(turn).values(), 1e-13, -ROOT_2 * s, ROOT_2 * s);
            Tensor b = world.of(new double[] {s, s / 2});
            assertRelative(Linalg.solve(turn, b), 1e-12, 0.75, 0.25);
            assertRelative(Linalg.lstsq(turn, b), 1e-12, 0.75, 0.25);
            assertRelative(
                Linalg.lstsq(matrix(world, 4, s, s, s, s), matrix(world, 4, s, s, s, s)), 1e-14, 1);
          }
          assertRelative(
              Linalg.randomizedSvd(matrix(world, 1, 1e308, 1e308), 1, 3).s(),
              1e-14,
              ROOT_2 * 1e308);
          assertRelative(Linalg.det(matrix(world, 2, 1e200, 2e200, 3e-200, 4e-200)), 1e-14, -2);
          assertRelative(Linalg.det(matrix(world, 2, 1e200, 3e-200, 2e200, 4e-200)), 1e-14, -2);
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void leastSquaresIgnoreUnits(int ranks) {
    World.run(
        ranks,
        world -> {
          Tensor target = world.split(0).arange(25).astype(FLOAT32);
          Tensor years = world.split(0).fromFunction(at -> at[1] == 0 ? 2000 + at[0] : 1, 25, 2);
          assertRelative(Linalg.lstsq(years.astype(FLOAT32), target), 1e-6, 1, -2000);
          assertRelative(Linalg.pinv(years.astype(FLOAT32)).matmul(target), 1e-4, 1, -2000);
          Tensor times =
              world.split(0).fromFunction(at -> at[1] == 0 ? 2e9 + (double) at[0] : 1, 25, 2);
          assertRelative(Linalg.lstsq(times, target), 1e-6, 1, -2e9);
          Tensor wide = matrix(world, 2, 1, 1, 0, 0, 1e-30, 1e-30);
          assertRelative(Linalg.lstsq(wide, wide.sum(1)), 1e-14, 2 / 3.0, 4 / 3.0, 2 / 3.0);
          // A rank that is short in any units still gives the shortest solution.
          Tensor twice = matrix(world, 3, 1, 1000, 2, 2000, 3, 3000);
          assertRelative(
              Linalg.lstsq(twice, twice.sum(1)), 1e-12, 1001 / 1000001.0, 1001000 / 1000001.0);
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void borderedSystemsAreRegular(int ranks) {
    World.run(
        ranks,
        world -> {
          for (DType dtype : List.of(FLOAT64, COMPLEX128)) {
            Tensor diis =
                matrix(world, 3, 2e-20, 1e-20, -1, 1e-20, 3e-20, -1, -1, -1, 0).astype(dtype);
            double[] x = {2 / 3.0, 1 / 3.0, 5e-20 / 3};
            assertRelative(Linalg.solve(diis, world.of(new double[] {0, 0, -1})), 1e-14, x);
            assertRelative(Linalg.inv(diis).get(":, 2").mul(-1), 1e-14, x);
          }
          // The first pivot swamps the small block, and leaves an exact zero.
          Tensor swamped = matrix(world, 3, 1, 1, 1, 1, 2e-20, 1e-20, 1, 1e-20, 3e-20);
          assertRelative(
              Linalg.solve(swamped, world.of(new double[] {1, 0, 0})),
              1e-14,
              -5e-20 / 3,
              2 / 3.0,
              1 / 3.0);
          Tensor apart = matrix(world, 2, 1e200, 1e-200, 1e200, 2e-200);
          assertRelative(Linalg.solve(apart, world.of(new double[] {2, 3})), 1e-14, 1e-200, 1e200);
        });
  }

  @Test
  void scalingNeitherHidesNorFakesSingularity() {
    World world = World.local();
    SplittableRandom random = new SplittableRandom(5);
    for (int trial = 0; trial < 60; trial++) {
      int n = random.nextInt(3, 14);
      double[] rows = random.ints(n, -150, 150).mapToDouble(e -> Math.scalb(1.0, e)).toArray();
      double[] columns = random.ints(n, -150, 150).mapToDouble(e -> Math.scalb(1.0, e)).toArray();
      double[] core = new double[n * n];
      for (int at = 0; at < core.length; at++) {
        core[at] = at / n == at % n ? 4 * n : random.nextInt(3) == 0 ? random.nextInt(-3, 4) : 0;
      }
      Tensor left = world.of(rows, n, 1);
      Tensor regular = world.of(core, n, n);
      Tensor x =
          Linalg.solve(
              regular.mul(left).mul(world.of(columns)), regular.sum(1).mul(world.of(rows)));
      assertRelative(
          x.mul(world.of(columns)), 1e-9, IntStream.range(0, n).mapToDouble(_ -> 1).toArray());
      for (int j = 0; j < n; j++) {
        core[j] = core[n + j] - 3 * core[2 * n + j];
      }
      assertRefused(
          "singular", () -> Linalg.inv(world.of(core, n, n).mul(left).mul(world.of(columns))));
    }
  }

  @ParameterizedTest
  @ValueSource(doubles = {1e-36, 1e-25, 1, 1e20, 1e37})
  void iterationsIgnoreTheScaleOfTheOperator(double s) {
    World.run(
        2,
        world -> {
          Tensor a = world.split(0).of(diagonal(s, 2 * s, 3 * s)).astype(FLOAT32);
          Tensor b = world.ones(FLOAT32, 3).mul(s);
          assertRelative(
              Linalg.eigh(Krylov.lanczos(a, b, 3).matrix()).values(), 1e-5, s, 2 * s, 3 * s);
          Krylov.Solution solution = Krylov.cg(a, b, 1e-6, 20);
          assertTrue(solution.converged());
          assertRelative(solution.x(), 1e-5, 1, 0.5, 1 / 3.0);
        });
  }

  @Test
  void conjugateGradientsReportTheTrueResidual() {
    World world = World.local();
    Tensor a =
        world
            .fromFunction(
                at -> at[0] == at[1] ? 2 : Math.abs(at[0] - at[1]) == 1 ? -1 : 0, 1000, 1000)
            .toSparse();
    Tensor b = world.random(1).uniform(1000).astype(FLOAT32);
    Krylov.Solution single = Krylov.cg(a.astype(FLOAT32), b, 1e-5, 10_000);
    Tensor rest = b.sub(a.matmul(single.x().astype(FLOAT64)));
    assertEquals(Linalg.norm(rest).div(Linalg.norm(b)).toDouble(), single.residual(), 1e-7);
    assertFalse(single.converged());
    assertTrue(single.residual() < 0.02, "restarts reach what float32 can hold");
    assertTrue(Krylov.cg(a, b, 1e-10, 10_000).converged());
  }
}
