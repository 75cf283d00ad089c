package dev.tartan.linalg;

import static dev.tartan.SolverOption.callback;
import static dev.tartan.SolverOption.preconditioner;
import static dev.tartan.SolverOption.start;
import static dev.tartan.SolverOption.subspace;
import static dev.tartan.array.DType.COMPLEX128;
import static dev.tartan.array.DType.COMPLEX64;
import static dev.tartan.array.DType.FLOAT32;
import static dev.tartan.array.DType.FLOAT64;
import static dev.tartan.linalg.Matrices.assertRefused;
import static dev.tartan.linalg.Matrices.whole;
import static dev.tartan.linalg.TestOperators.band;
import static dev.tartan.linalg.TestOperators.hermitian;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.Compiled;
import dev.tartan.Elementwise;
import dev.tartan.Fft;
import dev.tartan.Gradients;
import dev.tartan.Index;
import dev.tartan.Krylov;
import dev.tartan.Linalg;
import dev.tartan.Shapes;
import dev.tartan.SolverOption;
import dev.tartan.Sparse;
import dev.tartan.Stencil;
import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.array.DType;
import dev.tartan.array.NdArray;
import dev.tartan.fixtures.Spreads;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class IterativeSolversTest {
  enum Solver {
    CG,
    MINRES,
    GMRES,
    BICGSTAB,
    LSQR;

    Krylov.Solution solve(
        Tensor a, Tensor b, double tolerance, int steps, SolverOption... options) {
      return switch (this) {
        case CG -> Krylov.cg(a, b, tolerance, steps, options);
        case MINRES -> Krylov.minres(a, b, tolerance, steps, options);
        case GMRES -> Krylov.gmres(a, b, tolerance, steps, options);
        case BICGSTAB -> Krylov.bicgstab(a, b, tolerance, steps, options);
        case LSQR -> Krylov.lsqr(a, b, tolerance, steps, options);
      };
    }

    /** The hardest kind of matrix that the method takes. */
    NdArray matrix(SplittableRandom random, DType dtype, int n) {
      double[] values = random.doubles(n, 1, 3).toArray();
      values[0] *= this == MINRES ? -1 : 1;
      NdArray h = hermitian(random, dtype.promote(FLOAT64), values);
      Tensor noise = World.local().of(Matrices.random(random, dtype, n, n)).mul(0.05);
      return (this == CG || this == MINRES ? h : whole(noise.add(World.local().of(h))))
          .astype(dtype);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 7})
  void everyMethodReportsTheTrueResidualOnAnyLayout(int ranks) {
    DType[] types = {FLOAT64, COMPLEX128, FLOAT32, COMPLEX64};
    World.run(
        ranks,
        world -> {
          SplittableRandom random = new SplittableRandom(ranks);
          for (Solver solver : Solver.values()) {
            for (DType dtype : types) {
              int n = random.nextInt(2, 14);
              NdArray a = solver.matrix(random, dtype, n);
              NdArray b = Matrices.random(random, dtype, n);
              Tensor spread = Spreads.random(world, a, random);
              List<SolverOption> options = new ArrayList<>();
              if (random.nextBoolean()) {
                options.add(
                    start(Spreads.random(world, Matrices.random(random, dtype, n), random)));
              }
              Tensor positive = band(world, n, -1, 3, -1);
              int choice = random.nextInt(4);
              if (choice > 0) {
                options.add(
                    choice == 1
                        ? preconditioner(positive)
                        : preconditioner(
                            choice == 2 ? Krylov.jacobi(positive) : Krylov.blockJacobi(positive)));
              }
              double tolerance = dtype.realType() == FLOAT32 ? 1e-5 : 1e-12;
              Krylov.Solution found =
                  solver.solve(
                      random.nextBoolean() ? spread : spread.toSparse(),
                      Spreads.random(world, b, random),
                      tolerance,
                      300,
                      options.toArray(SolverOption[]::new));
              String label = solver + " " + dtype + " " + options + " " + found;
              double residual = TestOperators.residual(a, whole(found.x()), b);
              assertTrue(found.converged() && residual <= tolerance, label);
              assertEquals(residual, found.residual(), tolerance / 100, label);
              assertEquals(dtype, found.x().dtype());
            }
          }
        });
  }

  @ParameterizedTest
  @EnumSource
  void unitsDoNotMatter(Solver solver) {
    World world = World.local();
    for (DType dtype : List.of(FLOAT64, FLOAT32)) {
      Tensor a = band(world, 20, -1, 8, -1).astype(dtype);
      Tensor b = world.random(3).uniform(20).astype(dtype);
      Krylov.Solution plain = solver.solve(a, b, 1e-5, 99, preconditioner(Krylov.jacobi(a)));
      int far = dtype == FLOAT32 ? 110 : 1000;
      for (int[] powers :
          new int[][] {{far, far}, {-far, -far}, {far, 0}, {-far, 0}, {0, far}, {0, -far}}) {
        Tensor scaled = a.mul(Math.scalb(1.0, powers[0]));
        Krylov.Solution found =
            solver.solve(
                scaled,
                b.mul(Math.scalb(1.0, powers[1])),
                1e-5,
                99,
                preconditioner(Krylov.jacobi(scaled)));
        assertTrue(found.converged(), found + " at " + Arrays.toString(powers));
        assertEquals(plain.steps(), found.steps());
        assertArrayEquals(
            plain.x().toDoubleArray(),
            found.x().mul(Math.scalb(1.0, powers[0] - powers[1])).toDoubleArray(),
            1e-6);
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void callbacksStartsAndLimits(Solver solver) {
    World world = World.local();
    Tensor a = band(world, 50, -1, 2.5, -1);
    Tensor b = world.random(1).normal(50);
    List<Double> heard = new ArrayList<>();
    SolverOption listen =
        callback(
            (steps, residual) -> {
              heard.add(residual);
              assertEquals(heard.size(), steps);
            });
    SolverOption uneven = preconditioner(v -> v.div(world.arange(50).add(30)));
    Krylov.Solution early = solver.solve(a, b, 1e-10, 4, listen, uneven);
    assertFalse(early.converged());
    assertEquals(4, heard.size());
    assertEquals(early.residual(), heard.getLast(), 1e-12);

    Krylov.Solution done = solver.solve(a, b, 1e-10, 500, start(early.x()));
    assertTrue(done.converged());
    assertEquals(0, solver.solve(a, b, 1e-10, 500, start(done.x())).steps());
    assertEquals(0, Linalg.norm(solver.solve(a, b.mul(0), 0, 9, start(b)).x()).toDouble());
    Krylov.Solution best = solver.solve(a, b, 0, 100_000);
    assertTrue(best.steps() < 1000 && best.residual() < 1e-15, best.toString());

    assertRefused("NaN", () -> solver.solve(a, b.div(0), 1e-8, 9));
    assertRefused("NaN", () -> solver.solve(a.toDense().mul(Double.NaN), b, 1e-8, 9));
    assertRefused("NaN", () -> solver.solve(a, b, 1e-8, 9, start(b.div(0))));
    assertRefused("must have shape (50", () -> solver.solve(a, b, 1e-8, 9, start(b.get("1:"))));
    assertRefused("complex", () -> solver.solve(a, b, 1e-8, 9, start(b.astype(COMPLEX128))));
    assertRefused("twice", () -> solver.solve(a, b, 1e-8, 9, start(b), start(b)));
    assertRefused("does not take", () -> solver.solve(a, b, 1e-8, 9, SolverOption.mass(a)));
    assertRefused("at least 0", () -> solver.solve(a, b, -1, 9));
  }

  /** Vectors this long take fused loops, and here one rank has no part of them. */
  @Test
  void longVectorsTakeTheSameSteps() {
    World.run(
        2,
        world -> {
          long n = (1 << 18) + 5;
          Tensor d = Elementwise.remainder(world.arange(n), 3.0).add(1);
          Tensor b = world.fromLocal(NdArray.zeros(FLOAT64, world.rank() * n)).add(6);
          Tensor a = Sparse.diags(List.of(d), new long[] {0}, n, n);
          Krylov.Solution plain =
              Krylov.cg(v -> v.mul(d).redistribute(b.distribution()), b, 1e-12, 9);
          Krylov.Solution helped =
              Krylov.cg(a, b, 1e-12, 9, preconditioner(Krylov.jacobi(a.mul(a))));
          for (Krylov.Solution found : List.of(plain, helped)) {
            assertEquals(3, found.steps());
            assertEquals(0, Elementwise.abs(found.x().mul(d).sub(6)).max().toDouble(), 1e-10);
          }
        });
  }

  @Test
  void breakdownsAreSurvived() {
    World.run(
        2,
        world -> {
          Tensor b = world.split(0).ones(FLOAT64, 6);
          Tensor skew = band(world, 6, -1, 0, 1);
          assertTrue(Krylov.bicgstab(skew, b, 1e-10, 200).converged());
          assertTrue(Krylov.minres(band(world, 6, 1, 0, 1), b, 1e-12, 20).converged());

          // A cyclic shift makes no progress until the subspace is the whole space.
          Tensor shift = Shapes.roll(world.eye(6), 1, 0);
          Tensor first = world.eye(6).get("0");
          assertEquals(6, Krylov.gmres(shift, first, 1e-12, 99).steps());
          Krylov.Solution stalled = Krylov.gmres(shift, first, 1e-12, 9999, subspace(3));
          assertTrue(!stalled.converged() && stalled.steps() < 20 && stalled.residual() == 1);

          for (Solver solver : List.of(Solver.MINRES, Solver.GMRES, Solver.BICGSTAB)) {
            Krylov.Solution none = solver.solve(skew.mul(0), b, 1e-8, 99);
            assertTrue(!none.converged() && none.residual() == 1, solver + " " + none);
            assertTrue(solver.solve(world.eye(6), b, 1e-15, 99).converged());
          }
          assertRefused(
              "positive definite preconditioner",
              () -> Krylov.cg(world.eye(6), b, 1e-8, 9, preconditioner(v -> v.mul(-1))));
          assertRefused(
              "positive definite preconditioner",
              () -> Krylov.minres(world.eye(6), b, 1e-8, 9, preconditioner(v -> v.mul(-1))));
          assertRefused("element 0", () -> Krylov.jacobi(skew));
          assertTrue(
              Krylov.gmres(skew, b, 1e-10, 99, preconditioner(Krylov.blockJacobi(skew)))
                  .converged());
        });
  }

  @Test
  void singularSystemsGetTheLeastResidual() {
    World world = World.local();
    int n = 40;
    Tensor ends = world.of(new long[] {0, n - 1});
    Tensor neumann =
        band(world, n, -1, 2, -1).with(Index.of(Index.of(ends), Index.of(ends)), world.scalar(1.0));
    Tensor b = world.random(2).normal(n).add(0.5);
    double least = Math.abs(b.mean().toDouble()) * Math.sqrt(n) / Linalg.norm(b).toDouble();
    assertTrue(Krylov.minres(neumann, b.sub(b.mean()), 1e-12, 500).converged());
    Krylov.Solution minres = Krylov.minres(neumann, b, 1e-10, 500);
    assertFalse(minres.converged());
    assertEquals(least, minres.residual(), 1e-8);
    Krylov.Solution lsqr = Krylov.lsqr(neumann, b, 1e-11, 500);
    assertTrue(lsqr.converged());
    assertEquals(least, lsqr.residual(), 1e-12);
    assertEquals(0, lsqr.x().sum().toDouble(), 1e-9);
  }

  @Test
  void functionsTakeVectorsOfAnyShape() {
    Stencil drift = Stencil.of(new double[] {0, -1, 0, -1.5, 4, -0.5, 0, -1, 0}, 3, 3);
    World.run(
        3,
        world -> {
          Tensor b = world.split(1).random(4).normal(5, 7);
          for (Krylov.Solution found :
              List.of(
                  Krylov.gmres(
                      drift::apply, b, 1e-11, 200, subspace(5), preconditioner(v -> v.div(4))),
                  Krylov.bicgstab(drift::apply, b, 1e-11, 200))) {
            assertArrayEquals(b.toDoubleArray(), drift.apply(found.x()).toDoubleArray(), 1e-10);
          }
          // The best column to repeat is the mean.
          Krylov.Solution mean =
              Krylov.lsqr(
                  x -> Shapes.broadcastTo(x.reshape(5, 1), 5, 7), y -> y.sum(1), b, 1e-12, 9);
          assertTrue(mean.converged());
          assertArrayEquals(b.mean(1).toDoubleArray(), mean.x().toDoubleArray(), 1e-14);
        });
  }

  @Test
  void incompleteFactorsOfATridiagonalBlockAreExact() {
    World.run(
        3,
        world -> {
          Tensor real = band(world, 12, -1, 2, -0.5);
          Tensor turn = Fft.fft(world.arange(12)).get("1").div(40).add(1);
          Tensor sameBlock = world.fromFunction(at -> at[0] / 4 == at[1] / 4 ? 1 : 0, 12, 12);
          Tensor x = Fft.fft(world.random(1).normal(12, 2));
          for (Tensor a : List.of(real, real.mul(turn))) {
            Tensor solved = Krylov.blockJacobi(a).apply(a.mul(sameBlock).matmul(x));
            Matrices.assertClose(whole(x), whole(solved), 1e-14);
          }
        });
  }

  /** Kershaw's matrix is positive definite, but its incomplete Cholesky factors do not exist. */
  @Test
  void incompleteFactorsStayPositiveDefinite() {
    World world = World.local();
    Tensor a = world.of(new double[] {3, -2, 0, 2, -2, 3, -2, 0, 0, -2, 3, -2, 2, 0, -2, 3}, 4, 4);
    UnaryOperator<Tensor> inverse = Krylov.blockJacobi(a);
    assertTrue(Linalg.eigvalsh(inverse.apply(world.eye(4))).min().toDouble() > 0);
    assertTrue(Krylov.cg(a, world.arange(4), 1e-12, 20, preconditioner(inverse)).converged());
  }

  @Test
  void recordingIsRefusedButAnOperatorMayBeCompiled() {
    World world = World.local();
    Tensor a = band(world, 9, -1, 2, -1);
    Tensor b = world.ones(FLOAT64, 9);
    for (Solver solver : Solver.values()) {
      for (boolean constant : new boolean[] {false, true}) {
        Compiled step =
            Compiled.of(in -> List.of(solver.solve(a, constant ? b : in.getFirst(), 1e-8, 9).x()));
        String message =
            assertThrows(IllegalStateException.class, () -> step.repeat(2, List.of(b)))
                .getMessage();
        assertTrue(
            message.contains("Compiled") && message.contains("number of its steps"), message);
      }
    }
    UnaryOperator<Tensor> factors = Krylov.blockJacobi(a);
    Compiled product = Compiled.of(in -> List.of(a.matmul(in.getFirst())));
    Compiled inverse = Compiled.of(in -> List.of(factors.apply(in.getFirst())));
    Krylov.Solution found =
        Krylov.cg(
            v -> product.apply(List.of(v)).getFirst(),
            b,
            1e-12,
            9,
            preconditioner(v -> inverse.apply(List.of(v)).getFirst()));
    assertTrue(found.converged() && found.steps() == 1);
  }

  @Test
  void minresHasTheGradientOfTheExactSolution() {
    World world = World.local();
    Tensor d = world.of(new double[] {2, -4, 5});
    Tensor b = world.of(new double[] {1, 2, 3});
    List<Tensor> slopes =
        Gradients.of(
                in -> {
                  Tensor a = Sparse.diags(List.of(in.get(0)), new long[] {0}, 3, 3);
                  SolverOption m = preconditioner(Krylov.jacobi(Elementwise.abs(a)));
                  return Krylov.minres(a, in.get(1), 1e-14, 9, m, start(b)).x().sum();
                },
                List.of(d, b))
            .gradients();
    assertArrayEquals(new double[] {-0.25, -0.125, -0.12}, slopes.get(0).toDoubleArray(), 1e-14);
    assertArrayEquals(new double[] {0.5, -0.25, 0.2}, slopes.get(1).toDoubleArray(), 1e-14);
  }
}
