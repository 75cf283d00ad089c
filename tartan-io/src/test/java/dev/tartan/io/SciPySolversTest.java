package dev.tartan.io;

import static dev.tartan.SolverOption.preconditioner;
import static dev.tartan.SolverOption.subspace;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.Elementwise;
import dev.tartan.Krylov;
import dev.tartan.Linalg;
import dev.tartan.Shapes;
import dev.tartan.SolverOption;
import dev.tartan.Sparse;
import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.testkit.Checkout;
import dev.tartan.testkit.SharedData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The iterative methods beside SciPy's, on real matrices; see fixtures/solvers.py. */
class SciPySolversTest {
  private static final double TOLERANCE = 1e-12;
  private static final int STEPS = 20_000;
  private static final int COUNT = 4;

  static List<String> cases() throws IOException {
    return Files.readAllLines(Checkout.path("tartan-io/src/test/resources/scipy-solvers.txt"));
  }

  @ParameterizedTest
  @MethodSource("cases")
  void agreesWithSciPy(String line) {
    String[] fields = line.split(" ", -1);
    Path file = SharedData.path("mtx/" + fields[1] + ".mtx");
    double[] shift = {Double.parseDouble(fields[2])};
    int steps = Integer.parseInt(fields[3]);
    double[] expected = Arrays.stream(fields).skip(4).mapToDouble(Double::parseDouble).toArray();
    World.run(
        fields[1].matches("karate|ash219|LFAT5") ? 3 : 1,
        world -> {
          Tensor read = TensorFiles.read(world, file);
          Tensor a =
              read.add(Sparse.diags(world, shift, new long[] {0}, read.extent(0), read.extent(1)));
          Tensor b = world.fromFunction(at -> Math.cos((double) at[0]), a.extent(0));
          switch (fields[0]) {
            case "largest" -> assertValues(expected, a, Krylov.Which.LARGEST);
            case "smallest" -> assertValues(expected, a, Krylov.Which.SMALLEST);
            case "svds" -> {
              Krylov.Triplets found = Krylov.svds(a, COUNT, 1e-8, STEPS);
              assertTrue(found.converged());
              assertArrayEquals(expected, found.s().toDoubleArray(), 1e-12 * expected[0]);
            }
            case "expm" -> {
              double time = 40 / Elementwise.abs(a).max().toDouble();
              assertVector(expected, Krylov.expmMultiply(a, b, time), 1e-11);
            }
            default -> {
              Krylov.Solution found = solve(fields[0], a, b);
              assertTrue(found.converged(), found.toString());
              assertVector(expected, found.x(), 1e-8);
              assertTrue(steps == 0 || found.steps() <= 1.2 * steps + 2, found.toString());
              if (steps > 50) {
                SolverOption factors = preconditioner(Krylov.blockJacobi(a));
                Krylov.Solution helped = solve(fields[0], a, b, factors);
                assertTrue(helped.converged(), helped.toString());
                assertVector(expected, helped.x(), 1e-8);
              }
            }
          }
        });
  }

  private static Krylov.Solution solve(String method, Tensor a, Tensor b, SolverOption... options) {
    return switch (method) {
      case "cg" -> Krylov.cg(a, b, TOLERANCE, STEPS, options);
      case "jacobi-cg" -> Krylov.cg(a, b, TOLERANCE, STEPS, preconditioner(Krylov.jacobi(a)));
      case "minres" -> Krylov.minres(a, b, TOLERANCE, STEPS, options);
      case "bicgstab" -> Krylov.bicgstab(a, b, TOLERANCE, STEPS, options);
      case "lsqr" -> Krylov.lsqr(a, b, TOLERANCE, STEPS, options);
      default ->
          Krylov.gmres(
              a,
              b,
              TOLERANCE,
              STEPS,
              Stream.concat(Stream.of(subspace(70)), Stream.of(options))
                  .toArray(SolverOption[]::new));
    };
  }

  private static void assertValues(double[] expected, Tensor a, Krylov.Which which) {
    double error = 1e-12 * Elementwise.abs(a).sum(1).max().toDouble();
    for (Krylov.Eigenpairs found :
        List.of(
            Krylov.eigsh(a, COUNT, which, 1e-8, STEPS),
            Krylov.lobpcg(a, COUNT, which, 1e-8, STEPS))) {
      assertTrue(found.converged(), found.toString());
      assertArrayEquals(expected, found.values().toDoubleArray(), error);
    }
  }

  private static void assertVector(double[] expected, Tensor x, double error) {
    Tensor summary = Shapes.concat(0, Linalg.norm(x).reshape(1), Elementwise.real(x.get(":4")));
    assertArrayEquals(expected, summary.toDoubleArray(), error * expected[0]);
  }
}
