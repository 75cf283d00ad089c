package dev.tartan.linalg;

import static dev.tartan.array.DType.COMPLEX128;
import static dev.tartan.array.DType.FLOAT32;
import static dev.tartan.array.DType.FLOAT64;
import static dev.tartan.linalg.Matrices.assertClose;
import static dev.tartan.linalg.Matrices.assertRefused;
import static dev.tartan.linalg.Matrices.whole;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.Linalg;
import dev.tartan.Linalg.MatrixNorm;
import dev.tartan.Shapes;
import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.array.DType;
import dev.tartan.array.NdArray;
import dev.tartan.fixtures.Spreads;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A stack gives what its matrices give one by one. */
class StacksTest {
  private static final List<UnaryOperator<Tensor>> OF_ANY =
      List.of(
          a -> Linalg.qr(a).q(),
          a -> Linalg.qr(a).r(),
          a -> Linalg.svd(a).u(),
          a -> Linalg.truncatedSvd(a, 2).vh(),
          Linalg::svdvals,
          Linalg::pinv,
          a -> Linalg.lstsq(a, a.add(1)),
          Linalg::cond,
          Linalg::matrixRank,
          a -> Linalg.matrixNorm(a, MatrixNorm.NUCLEAR),
          a -> Linalg.randomizedSvd(a, 2, 1).s());

  private static final List<UnaryOperator<Tensor>> OF_SQUARE =
      List.of(
          Linalg::inv,
          Linalg::det,
          a -> Linalg.slogdet(a).logAbsDet(),
          a -> Linalg.solve(a, a.mul(a)),
          a -> Linalg.luFactor(a).pivots(),
          a -> Linalg.luSolve(Linalg.luFactor(a), a.mul(a)),
          a -> Linalg.choSolve(Linalg.cholesky(definite(a)), a),
          a -> Linalg.solveTriangular(definite(a), a, false),
          a -> Linalg.eigh(a).vectors(),
          a -> Linalg.eighSubset(a, definite(a), 1, 3).vectors(),
          Linalg::eigvalsh,
          a -> Linalg.eig(a).vectors(),
          a -> Linalg.expm(a.mul(a).mul(12.0 / (double) a.extent(-1))),
          a -> Linalg.matrixPower(definite(a), -3),
          a -> Linalg.cond(a, MatrixNorm.ONE));

  private static Tensor definite(Tensor a) {
    return a.add(a.world().replicated().eye(a.extent(-1)).mul(20));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 7})
  void everyFunction(int ranks) {
    World.run(
        ranks,
        world -> {
          SplittableRandom random = new SplittableRandom(ranks);
          DType dtype = ranks % 2 == 0 ? COMPLEX128 : FLOAT64;
          int n = ranks == 2 ? 17 : 3;
          for (UnaryOperator<Tensor> function : OF_ANY) {
            assertStacks(
                world,
                function,
                Matrices.random(random, dtype, 2, 2, ranks == 3 ? 2 : n + 2, n),
                random);
          }
          for (UnaryOperator<Tensor> function : OF_SQUARE) {
            assertStacks(world, function, Matrices.random(random, dtype, 2, 2, n, n), random);
          }
        });
  }

  private static void assertStacks(
      World world, UnaryOperator<Tensor> function, NdArray stack, SplittableRandom random) {
    NdArray all = whole(function.apply(Spreads.random(world, stack, random)));
    for (int i = world.rank(); i < 4; i += world.size()) {
      Tensor one = World.local().of(stack.select(0, i / 2).select(0, i % 2));
      assertClose(function.apply(one).local(), all.select(0, i / 2).select(0, i % 2), 1e-9);
    }
  }

  @Test
  void operandsBroadcast() {
    World.run(
        3,
        world -> {
          for (long n : new long[] {3, 17}) {
            Tensor a = world.split(0).random(1).normal(4, 1, n, n);
            Tensor b = world.split(0).random(2).normal(5, n, 2);
            assertClose(
                whole(Shapes.broadcastTo(b, 4, 5, n, 2)),
                whole(a.matmul(Linalg.solve(a, b))),
                1e-10);
            Tensor one = a.get("0, 0");
            assertClose(whole(b), whole(one.matmul(Linalg.solve(one, b))), 1e-10);
            Tensor vector = b.get("0, :, 0");
            assertClose(whole(Linalg.inv(a).matmul(vector)), whole(Linalg.solve(a, vector)), 1e-10);
          }
        });
  }

  @Test
  void aSplitStackStaysWhereItIs() {
    World.run(
        3,
        world -> {
          Tensor stack = world.split(0).random(1).normal(3000, 3, 3).astype(FLOAT32);
          Tensor inverses = Linalg.inv(stack);
          assertEquals(stack.distribution(), inverses.distribution());
          assertEquals(FLOAT32, inverses.dtype());
          Tensor wide = stack.astype(FLOAT64);
          Tensor errors =
              Linalg.matrixNorm(wide.matmul(Linalg.inv(wide)).sub(world.eye(3)), MatrixNorm.ONE);
          assertTrue(
              errors.div(Linalg.cond(wide, MatrixNorm.ONE)).max().toDouble() < 30 * Math.ulp(1.0));
          assertArrayEquals(
              new long[] {0, 3, 2}, Linalg.truncatedSvd(stack.get(":0"), 2).u().shape());
          assertArrayEquals(
              new double[] {1, 1}, Linalg.det(world.ones(FLOAT64, 2, 0, 0)).toDoubleArray());
        });
  }

  @Test
  void aRefusalNamesTheFirstBadMatrix() {
    World.run(
        3,
        world -> {
          Tensor stack =
              world
                  .split(1)
                  .fromFunction(
                      at -> at[2] == at[3] && (at[0] == 0 || at[1] < 3) ? 1 : 0, 2, 6, 3, 3);
          assertRefused(
              "matrix [1, 3] of the stack: the matrix is singular", () -> Linalg.inv(stack));
          assertRefused(
              "matrix [1, 3] of the stack: eigh cannot take NaN",
              () -> Linalg.eigh(stack.div(stack.sum(-1).max(-1).reshape(2, 6, 1, 1))));
          assertRefused("broadcast", () -> Linalg.solve(stack, world.ones(FLOAT64, 5, 3, 1)));
        });
  }
}
