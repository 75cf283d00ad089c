package dev.tartan.laws;

import static dev.tartan.Krylov.Which.SMALLEST;
import static dev.tartan.SolverOption.preconditioner;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.Elementwise;
import dev.tartan.Krylov;
import dev.tartan.Scope;
import dev.tartan.SolverOption;
import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.array.NativeMemory;
import java.util.function.UnaryOperator;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What one step of an iterative method costs, beyond its operator, which here sends nothing. */
class SolverCostsTest {
  private static final int N = 2000;
  private static final int LONG = 30_000;
  private static final int WARM = 35;
  private static final int STEPS = 95;

  private static void run(String method, Tensor d, SolverOption callback) {
    UnaryOperator<Tensor> a = d::mul;
    SolverOption m = preconditioner(v -> v.mul(0.5));
    Tensor b = Elementwise.cos(d);
    Object _ =
        switch (method) {
          case "cg" -> Krylov.cg(a, b, 0, STEPS, m, callback);
          case "minres" -> Krylov.minres(a, b, 0, STEPS, m, callback);
          case "gmres" -> Krylov.gmres(a, b, 0, STEPS, m, callback);
          case "bicgstab" -> Krylov.bicgstab(a, b, 0, STEPS, m, callback);
          case "lsqr" -> Krylov.lsqr(a, a, b, 0, STEPS, m, callback);
          case "eigsh" -> Krylov.eigsh(a, b, 2, SMALLEST, 0, STEPS, callback);
          case "svds" ->
              Krylov.svds(
                  v -> v.mul(d.sub(2.0 * LONG * LONG)),
                  v -> v.mul(d.sub(2.0 * LONG * LONG)),
                  b,
                  2,
                  0,
                  STEPS,
                  callback);
          default -> Krylov.lobpcg(a, b, 4, SMALLEST, 0, STEPS, m, callback);
        };
  }

  /** GMRES also checks its residual at each restart. */
  @ParameterizedTest
  @CsvSource({
    "cg,2",
    "minres,2",
    "gmres,2.1",
    "bicgstab,2",
    "lsqr,2",
    "eigsh,2",
    "svds,4",
    "lobpcg,4"
  })
  void aStepTakesFewCollectives(String method, double most) {
    World.run(
        3,
        world -> {
          long[] made = new long[STEPS + 1];
          Tensor d = Elementwise.square(world.split(0).arange(N).add(1.0));
          run(method, d, SolverOption.callback((step, _) -> made[step] = Collectives.made(world)));
          double each = (double) (made[STEPS] - made[WARM]) / (STEPS - WARM);
          assertTrue(each >= 1 && each <= most, each + " collectives a step");
        });
  }

  @ParameterizedTest
  @ValueSource(strings = {"cg", "minres", "gmres", "bicgstab", "lsqr", "eigsh", "svds", "lobpcg"})
  void memoryIsFlatAndFreedAtTheEnd(String method) {
    Tensor d = Elementwise.square(World.local().arange(LONG).add(1.0));
    long[] live = new long[STEPS + 1];
    long before = NativeMemory.liveBytes();
    try (Scope _ = World.local().scope()) {
      run(method, d, SolverOption.callback((step, _) -> live[step] = NativeMemory.liveBytes()));
    }
    // Kernels that are warming up on another thread allocate a little.
    long vector = (long) LONG * Double.BYTES;
    assertTrue(
        live[STEPS] > 0 && live[STEPS] < live[WARM] + vector, live[WARM] + " to " + live[STEPS]);
    assertTrue(NativeMemory.liveBytes() < before + vector, "less than a vector is left");
  }
}
