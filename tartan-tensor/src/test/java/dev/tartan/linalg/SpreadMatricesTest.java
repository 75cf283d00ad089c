package dev.tartan.linalg;

import static dev.tartan.array.DType.FLOAT32;
import static dev.tartan.array.DType.FLOAT64;
import static dev.tartan.linalg.Matrices.assertRefused;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.Elementwise;
import dev.tartan.Linalg;
import dev.tartan.Shapes;
import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.array.Monoid;
import dev.tartan.array.NativeMemory;
import dev.tartan.testkit.MpiLauncher;
import dev.tartan.testkit.Subprocess;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

/** Matrices large enough for all ranks to work on each. */
class SpreadMatricesTest {
  private static void assertSame(Tensor expected, Tensor actual) {
    double error = Linalg.norm(expected.sub(actual)).div(Linalg.norm(expected)).toDouble();
    assertTrue(error < 1e-11, "relative error " + error);
  }

  private static Tensor adjoint(Tensor a) {
    return Linalg.matrixTranspose(Elementwise.conj(a));
  }

  /** Holds each function to its equation, for a well-conditioned Hermitian matrix. */
  private static void satisfyTheirEquations(Tensor a) {
    Tensor sides = a.get("..., :200");
    Tensor vector = a.world().ones(FLOAT64, a.extent(-1), 1);
    Tensor l = Linalg.cholesky(a);
    assertSame(a, l.matmul(adjoint(l)));
    assertSame(sides, a.matmul(Linalg.choSolve(l, sides)));
    assertSame(a.matmul(vector), a.matmul(Linalg.luSolve(Linalg.luFactor(a), a.matmul(vector))));
    assertSame(sides, a.matmul(Linalg.inv(a).matmul(sides)));
    assertSame(
        Elementwise.log(Shapes.diagonal(l, 0, -2, -1)).sum(-1).mul(2),
        Linalg.slogdet(a).logAbsDet());
    Linalg.Qr qr = Linalg.qr(a);
    assertSame(a, qr.q().matmul(qr.r()));
    Linalg.Eigh lowest = Linalg.eighSubset(a, 0, 100);
    assertSame(
        a.matmul(lowest.vectors()), lowest.vectors().mul(Shapes.expandDims(lowest.values(), -2)));
    Linalg.Svd svd = Linalg.svd(a);
    assertSame(a, svd.u().mul(Shapes.expandDims(svd.s(), -2)).matmul(svd.vh()));
    assertRefused("not positive definite", () -> Linalg.cholesky(a.mul(-1)));
  }

  private static Tensor definite(World world, boolean complex, long... shape) {
    Tensor x = world.split(-1).random(1).normal(shape);
    Tensor z = complex ? Elementwise.complex(x, x.mul(x)) : x;
    return z.add(adjoint(z)).add(world.split(0).eye(x.extent(-1)).mul(x.extent(-1)));
  }

  /** Little memory makes the block-cyclic route the one that is taken, even at a small order. */
  @Test
  void underMpi() {
    MpiLauncher.OPEN_MPI
        .launch(
            3,
            Subprocess.java(
                List.of("-XX:TieredStopAtLevel=1", "-Dtartan.memory=14M"), Equations.class))
        .run()
        .succeeded();
  }

  static final class Equations {
    private Equations() {}

    static void main(String[] args) {
      World.run(world -> satisfyTheirEquations(definite(world, false, 420, 420)));
    }
  }

  @Test
  void aStackOfOneComplexMatrix() {
    World.run(2, world -> satisfyTheirEquations(definite(world, true, 1, 400, 400)));
  }

  @Test
  void luFactorsStaySpreadAndOtherResultsThatFitAreReplicated() {
    World.run(
        3,
        world -> {
          Tensor a = definite(world, false, 1100, 1100).astype(FLOAT32);
          assertTrue(Linalg.cholesky(a).isReplicated());
          Linalg.Lu factors = Linalg.luFactor(a);
          Tensor l = factors.lu();
          assertTrue(l.local().size() < l.size() / 2);
          Tensor b = a.sum(1).replicate();
          long before = world.comm().bytesSent();
          Tensor x = Linalg.luSolve(factors, b);
          assertTrue(world.comm().bytesSent() - before < l.size() / 2);
          assertTrue(x.isReplicated());
          assertEquals(0, Linalg.vectorNorm(x.sub(1), Double.POSITIVE_INFINITY).toDouble(), 1e-5);
        });
  }

  @Test
  @EnabledIfEnvironmentVariable(named = "TARTAN_SLOW_TESTS", matches = ".+")
  void aSystemThatNoRankCanFactorAlone() {
    MpiLauncher.OPEN_MPI
        .launch(4, Subprocess.java(List.of("-Dtartan.memory=230M"), LargeSystem.class))
        .run()
        .succeeded();
  }

  static final class LargeSystem {
    private LargeSystem() {}

    static void main(String[] args) {
      World.run(
          world -> {
            Tensor a = world.split(0).random(1).normal(5000, 5000);
            Tensor b = world.ones(FLOAT64, 5000);
            assertTrue(Linalg.norm(a.matmul(Linalg.solve(a, b)).sub(b)).toDouble() < 1e-7);
          });
    }
  }

  @Test
  @EnabledIfEnvironmentVariable(named = "TARTAN_SLOW_TESTS", matches = ".+")
  void peakMemoryFallsWithTheRankCount() {
    double[] before = {Double.MAX_VALUE, Double.MAX_VALUE};
    for (int ranks : new int[] {1, 2, 4}) {
      // With room to spare, every rank would get the whole result.
      List<String> cap = ranks == 1 ? List.of() : List.of("-Dtartan.memory=204M");
      String out =
          MpiLauncher.OPEN_MPI
              .launch(ranks, Subprocess.java(cap, Peaks.class))
              .run()
              .succeeded()
              .out();
      double[] peaks = out.lines().mapToDouble(Double::parseDouble).toArray();
      assertTrue(
          peaks[0] < 0.7 * before[0] && peaks[1] < 0.7 * before[1],
          Arrays.toString(before) + " became " + out);
      before = peaks;
    }
  }

  /** Prints the most MiB that any rank holds during cholesky, and during eigh. */
  static final class Peaks {
    private Peaks() {}

    static void main(String[] args) {
      World.run(
          world -> {
            Tensor a =
                world
                    .split(0)
                    .fromFunction(at -> Math.exp(-Math.abs((double) (at[0] - at[1]))), 3000, 3000);
            for (Runnable call :
                List.<Runnable>of(() -> Linalg.cholesky(a), () -> Linalg.eigh(a))) {
              NativeMemory.trim();
              NativeMemory.resetPeak();
              try (var _ = world.scope()) {
                call.run();
              }
              world.println(world.comm().allReduce(NativeMemory.peakBytes(), Monoid.MAX) >> 20);
            }
          });
    }
  }
}
