package dev.tartan.linalg;

import static dev.tartan.Krylov.Which.LARGEST;
import static dev.tartan.Krylov.Which.LARGEST_MAGNITUDE;
import static dev.tartan.Krylov.Which.SMALLEST;
import static dev.tartan.SolverOption.mass;
import static dev.tartan.SolverOption.preconditioner;
import static dev.tartan.SolverOption.start;
import static dev.tartan.SolverOption.subspace;
import static dev.tartan.array.DType.COMPLEX128;
import static dev.tartan.array.DType.COMPLEX64;
import static dev.tartan.array.DType.FLOAT32;
import static dev.tartan.array.DType.FLOAT64;
import static dev.tartan.linalg.Matrices.adjoint;
import static dev.tartan.linalg.Matrices.assertClose;
import static dev.tartan.linalg.Matrices.assertRefused;
import static dev.tartan.linalg.Matrices.product;
import static dev.tartan.linalg.Matrices.whole;
import static dev.tartan.linalg.TestOperators.band;
import static dev.tartan.linalg.TestOperators.hermitian;
import static dev.tartan.linalg.TestOperators.mode;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.Elementwise;
import dev.tartan.Krylov;
import dev.tartan.Linalg;
import dev.tartan.Shapes;
import dev.tartan.SolverOption;
import dev.tartan.Stencil;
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

class IterativeSpectraTest {
  private static final Stencil LAPLACIAN =
      Stencil.of(new double[] {0, -1, 0, -1, 4, -1, 0, -1, 0}, 3, 3);

  private static void assertPairs(
      NdArray a, Krylov.Eigenpairs found, double error, double... values) {
    assertTrue(found.converged(), found.toString());
    assertArrayEquals(values, found.values().toDoubleArray(), error);
    NdArray vectors = whole(found.vectors());
    assertClose(product(vectors, Matrices.diagonal(values)), product(a, vectors), error);
    assertClose(Matrices.identity(values.length), product(adjoint(vectors), vectors), error);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 7})
  void extremePairsAndTripletsOnAnyLayout(int ranks) {
    DType dtype =
        List.of(COMPLEX128, FLOAT64, COMPLEX64, FLOAT32, COMPLEX128).get(Math.min(ranks, 5) - 1);
    double error = dtype.realType() == FLOAT32 ? 1e-3 : 1e-9;
    int n = ranks == 7 ? 6 : 24;
    double[] values =
        IntStream.range(0, n)
            .mapToDouble(i -> i == 0 ? -9 : i == n - 1 ? 8 : i == n - 2 ? 5 : i / (double) n)
            .toArray();
    NdArray a =
        hermitian(new SplittableRandom(ranks), dtype.promote(FLOAT64), values).astype(dtype);
    World.run(
        ranks,
        world -> {
          SplittableRandom random = new SplittableRandom(ranks);
          Tensor spread = Spreads.random(world, a, random);
          double tolerance = error / 100;
          assertPairs(
              a, Krylov.eigsh(spread, 2, LARGEST, tolerance, 300, subspace(8)), error, 5, 8);
          assertPairs(
              a,
              Krylov.eigsh(spread.toSparse(), 2, LARGEST_MAGNITUDE, tolerance, 300),
              error,
              -9,
              8);
          assertPairs(a, Krylov.lobpcg(spread, 1, SMALLEST, tolerance, 300), error, -9);
          assertPairs(a, Krylov.lobpcg(spread.toSparse(), 2, LARGEST, tolerance, 300), error, 5, 8);

          Tensor tall = Shapes.concat(0, spread.mul(0.6), spread.mul(0.8));
          for (Tensor matrix : List.of(tall, tall.transpose().toSparse())) {
            Krylov.Triplets found = Krylov.svds(matrix, 2, tolerance, 300, subspace(7));
            assertTrue(found.converged());
            assertArrayEquals(new double[] {9, 8}, found.s().toDoubleArray(), error);
            NdArray image = product(whole(matrix.toDense()), adjoint(whole(found.vh())));
            assertClose(product(whole(found.u()), Matrices.diagonal(9, 8)), image, error);
          }
        });
  }

  @Test
  void repeatedValuesAreFoundAsOftenAsTheyOccur() {
    int n = 14;
    double[] lowest = {
      2 * mode(1, n), mode(1, n) + mode(2, n), mode(1, n) + mode(2, n), 2 * mode(2, n)
    };
    World world = World.local();
    Tensor grid = world.ones(FLOAT64, n, n);
    for (Krylov.Eigenpairs found :
        List.of(
            Krylov.eigsh(LAPLACIAN::apply, grid, 4, SMALLEST, 1e-6, 999),
            Krylov.eigsh(LAPLACIAN::apply, grid, 4, SMALLEST, 0, 999),
            Krylov.lobpcg(LAPLACIAN::apply, grid, 4, SMALLEST, 0, 999))) {
      assertTrue(found.converged(), found.toString());
      assertArrayEquals(lowest, found.values().toDoubleArray(), 1e-11);
      assertArrayEquals(new long[] {n, n, 4}, found.vectors().shape());
    }
    Tensor triple = Shapes.diag(Elementwise.minimum(world.arange(60), 57.0)).toSparse();
    assertArrayEquals(
        new double[] {57, 57, 57, 56}, Krylov.svds(triple, 4, 1e-6, 999).s().toDoubleArray(), 1e-9);
  }

  @Test
  void degenerateOperatorsAndStarts() {
    World world = World.local();
    for (double value : new double[] {0, 1}) {
      Tensor a = world.eye(40).mul(value);
      assertPairs(whole(a), Krylov.eigsh(a, 3, LARGEST, 1e-10, 99), 1e-14, value, value, value);
      assertPairs(whole(a), Krylov.lobpcg(a, 3, LARGEST, 1e-10, 99), 1e-14, value, value, value);
      Krylov.Triplets flat = Krylov.svds(a, 2, 1e-10, 99);
      assertArrayEquals(new double[] {value, value}, flat.s().toDoubleArray(), 1e-14);
      Matrices.assertOrthonormalColumns(whole(flat.u()));
    }
    Tensor steps = Shapes.diag(world.arange(40)).astype(FLOAT64);
    SolverOption trapped = start(world.eye(40).get("3"));
    assertPairs(whole(steps), Krylov.eigsh(steps, 1, LARGEST, 1e-10, 999, trapped), 1e-8, 39);
    assertPairs(whole(steps), Krylov.eigsh(steps, 1, SMALLEST, 1e-10, 999), 1e-11, 0);
    Tensor small = steps.get(":3, :3");
    assertPairs(whole(small), Krylov.eigsh(small, 3, SMALLEST, 0, 9), 1e-14, 0, 1, 2);
    assertPairs(whole(small), Krylov.lobpcg(small, 3, SMALLEST, 0, 9), 1e-14, 0, 1, 2);

    Krylov.Eigenpairs early = Krylov.eigsh(steps, 1, LARGEST, 1e-10, 5);
    Tensor rest = steps.matmul(early.vectors()).sub(early.vectors().mul(early.values()));
    assertTrue(!early.converged() && early.steps() == 5);
    assertEquals(Linalg.norm(rest).toDouble(), early.residual(), 1e-12);
    assertFalse(Krylov.lobpcg(steps, 1, LARGEST, 1e-10, 2).converged());
    assertFalse(Krylov.eigsh(band(world, 40, 1, 2, -3), 2, LARGEST, 1e-8, 200).converged());

    assertRefused("1 to 40", () -> Krylov.eigsh(steps, 41, LARGEST, 0, 99));
    assertRefused("subspace", () -> Krylov.svds(steps, 3, 0, 99, subspace(3)));
    assertRefused(
        "norm 0", () -> Krylov.eigsh(steps, 1, LARGEST, 0, 99, start(world.zeros(FLOAT64, 40))));
    assertRefused("use eigsh", () -> Krylov.lobpcg(steps, 1, LARGEST_MAGNITUDE, 0, 99));
    assertRefused(
        "positive definite", () -> Krylov.lobpcg(steps, 1, LARGEST, 0, 99, mass(v -> v.mul(-1))));
  }

  @Test
  void lobpcgTakesAMassAndAPreconditionerInAnyUnits() {
    int n = 200;
    double[] exact =
        IntStream.rangeClosed(1, 3).mapToDouble(k -> mode(k, n) / (6 - mode(k, n))).toArray();
    World.run(
        2,
        world -> {
          for (double unit : new double[] {1, 1e-150, 1e150}) {
            Tensor a = band(world, n, -1, 2, -1).mul(unit);
            Tensor b = band(world, n, 1, 4, 1).div(unit);
            Krylov.Eigenpairs found =
                Krylov.lobpcg(
                    a, 3, SMALLEST, 1e-8, 40, mass(b), preconditioner(Krylov.blockJacobi(a)));
            assertTrue(found.converged(), found.toString());
            assertArrayEquals(exact, found.values().div(unit * unit).toDoubleArray(), 1e-15);
            Tensor v = found.vectors();
            assertClose(Matrices.identity(3), whole(v.transpose().matmul(b.matmul(v))), 1e-12);
            assertEquals(0, Krylov.lobpcg(a, 3, SMALLEST, 1e-7, 40, mass(b), start(v)).steps());
          }
        });
  }

  @Test
  void unitsAndSmallSingularValuesKeepTheirDigits() {
    World world = World.local();
    Tensor graded = Shapes.diag(world.fromFunction(at -> Math.pow(0.01, (double) at[0]), 50));
    for (double unit : new double[] {1, 1e-200, 1e300}) {
      Tensor a = graded.mul(unit);
      double[] s = Krylov.svds(a, 6, 1e-6, 99).s().div(unit).toDoubleArray();
      assertArrayEquals(new double[] {1, 1e-2, 1e-4, 1e-6, 1e-8, 1e-10}, s, 1e-15);
      double[] values = Krylov.eigsh(a, 2, LARGEST, 0, 99).values().div(unit).toDoubleArray();
      assertArrayEquals(new double[] {1e-2, 1}, values, 1e-15);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 7})
  void exponentialsAdvectDiffuseAndTurn(int ranks) {
    World.run(
        ranks,
        world -> {
          // A shift's exponential takes the first unit vector to the terms of its series.
          Tensor first = world.split(0).fromFunction(at -> at[0] == 0 ? 1 : 0, 70);
          double[] poisson = new double[70];
          poisson[0] = Math.exp(-20);
          IntStream.range(1, 70).forEach(k -> poisson[k] = poisson[k - 1] * 20 / k);
          Tensor drift = band(world, 70, 1, -1, 0);
          assertArrayEquals(poisson, Krylov.expmMultiply(drift, first, 20).toDoubleArray(), 2e-15);
          Tensor single = Krylov.expmMultiply(drift.astype(FLOAT32), first.astype(FLOAT32), 20);
          assertEquals(FLOAT32, single.dtype());
          assertArrayEquals(poisson, single.toDoubleArray(), 1e-6);

          SplittableRandom random = new SplittableRandom(ranks);
          Tensor a = Spreads.random(world, Matrices.random(random, COMPLEX128, 5, 5), random);
          Tensor columns = Spreads.random(world, Matrices.random(random, FLOAT64, 5, 2), random);
          assertClose(
              whole(Linalg.expm(a.mul(-1.5)).matmul(columns)),
              whole(Krylov.expmMultiply(a, columns, -1.5)),
              1e-13);
        });
  }

  /** Short recurrences give such matrices a basis that is far from orthogonal. */
  @Test
  void exponentialsOfMatricesFarFromHermitian() {
    World world = World.local();
    Tensor random = world.random(7).normal(60, 60);
    Tensor b = world.random(8).normal(60);
    Tensor lowRank = random.get(":, :4").matmul(random.get("4:8"));
    for (Tensor a :
        List.of(random, Shapes.triu(random, 0), lowRank, random.sub(random.transpose()))) {
      for (double time : new double[] {0.01, 3}) {
        Tensor exact = Linalg.expm(a.mul(time)).matmul(b);
        Tensor error = Krylov.expmMultiply(a, b, time).sub(exact);
        assertEquals(0, Linalg.norm(error).div(Linalg.norm(exact)).toDouble(), 1e-12);
      }
    }
  }

  @Test
  void exponentialsAtTheEdgesOfTheRange() {
    World world = World.local();
    Tensor ones = world.ones(FLOAT64, 4);
    Tensor huge = world.eye(4).mul(1e250);
    assertEquals(1, Krylov.expmMultiply(huge, ones, 1e-250).mean().toDouble() / Math.E, 1e-15);
    assertEquals(
        1e300 * Math.exp(-500) * Math.exp(-500),
        Krylov.expmMultiply(v -> v, ones.mul(1e300), -1000).mean().toDouble(),
        1e-146);
    assertEquals(0, Krylov.expmMultiply(huge, ones, -1).max().toDouble());
    assertEquals(1, Krylov.expmMultiply(huge.mul(0), ones, 5).mean().toDouble(), 1e-15);
    assertEquals(1, Krylov.expmMultiply(huge, ones, 0).mean().toDouble());
    assertRefused("NaN", () -> Krylov.expmMultiply(huge, ones, Double.NaN));
  }
}
