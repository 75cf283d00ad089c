package dev.tartan.linalg;

import static dev.tartan.array.DType.COMPLEX128;
import static dev.tartan.array.DType.FLOAT64;
import static dev.tartan.array.DType.INT64;
import static dev.tartan.linalg.Matrices.adjoint;
import static dev.tartan.linalg.Matrices.assertClose;
import static dev.tartan.linalg.Matrices.assertRefused;
import static dev.tartan.linalg.Matrices.product;
import static dev.tartan.linalg.Matrices.whole;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.Krylov;
import dev.tartan.Linalg;
import dev.tartan.Stencil;
import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.array.NdArray;
import dev.tartan.fixtures.Spreads;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KrylovTest {
  private static final int N = 30;
  private static final Stencil DIFFERENCES = Stencil.of(new double[] {-1, 2, -1});

  private static Tensor differences(World world) {
    return world
        .split(0)
        .fromFunction(at -> at[0] == at[1] ? 2 : Math.abs(at[0] - at[1]) == 1 ? -1 : 0, N, N);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 7})
  void conjugateGradientsFindTheParabola(int ranks) {
    double[] parabola =
        IntStream.rangeClosed(1, N).mapToDouble(i -> i * (N + 1 - i) / 2.0).toArray();
    World.run(
        ranks,
        world -> {
          Tensor a = differences(world);
          Tensor b = world.split(0).ones(INT64, N);
          for (Krylov.Solution solution :
              List.of(
                  Krylov.cg(a, b, 1e-12, 100),
                  Krylov.cg(a.resplit(1), b.replicate(), 1e-12, 100),
                  Krylov.cg(a.toSparse(), b, 1e-12, 100),
                  Krylov.cg(DIFFERENCES::apply, b, 1e-12, 100))) {
            assertTrue(solution.converged() && solution.residual() <= 1e-12);
            assertEquals(N / 2, solution.steps());
            assertArrayEquals(parabola, solution.x().toDoubleArray(), 1e-10);
          }
          for (double unit : new double[] {1e-200, 1e200}) {
            assertArrayEquals(
                parabola,
                Krylov.cg(a, b.mul(unit), 1e-12, 100).x().div(unit).toDoubleArray(),
                1e-10);
          }
          assertFalse(Krylov.cg(a, b, 1e-12, 3).converged());
          assertEquals(0, Krylov.cg(a, b.mul(0), 0, 3).steps());
          assertArrayEquals(
              parabola, Krylov.cg(a.mul(0.1), b.mul(0.1), 0, 1000).x().toDoubleArray(), 1e-10);
          assertRefused("positive definite", () -> Krylov.cg(a.mul(-1), b, 1e-12, 100));
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 7})
  void lanczosFindsTheSpectrum(int ranks) {
    double[] values =
        IntStream.rangeClosed(1, N)
            .mapToDouble(k -> 2 - 2 * Math.cos(k * Math.PI / (N + 1)))
            .toArray();
    World.run(
        ranks,
        world -> {
          Tensor start = world.split(0).random(5).uniform(N);
          for (Krylov.Tridiagonal full :
              List.of(
                  Krylov.lanczos(differences(world).toSparse(), start, 2 * N),
                  Krylov.lanczos(DIFFERENCES::apply, start, N))) {
            Matrices.assertOrthonormalColumns(whole(full.basis()));
            assertArrayEquals(values, Linalg.eigh(full.matrix()).values().toDoubleArray(), 1e-13);
          }
          // A symmetric start never leaves the symmetric half of the space.
          assertEquals(
              N / 2,
              Krylov.lanczos(differences(world), world.ones(FLOAT64, N), N).matrix().extent(0));
        });
  }

  @Test
  void hermitianOperators() {
    World.run(
        3,
        world -> {
          SplittableRandom random = new SplittableRandom(4);
          NdArray root = Matrices.random(random, COMPLEX128, 40, 10);
          NdArray h = product(adjoint(root), root);
          NdArray b = Matrices.random(random, FLOAT64, 10);
          Tensor a = Spreads.random(world, h, random);
          NdArray x = whole(Krylov.cg(a, world.of(b), 1e-14, 50).x());
          assertClose(b, product(h, x.reshape(10, 1)).reshape(10), 1e-12);
          Krylov.Tridiagonal part = Krylov.lanczos(a, world.of(b), 6);
          NdArray basis = whole(part.basis());
          assertClose(part.matrix().local(), product(adjoint(basis), product(h, basis)), 1e-12);
        });
  }
}
