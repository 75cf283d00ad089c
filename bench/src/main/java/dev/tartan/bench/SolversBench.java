package dev.tartan.bench;

import static dev.tartan.array.DType.FLOAT64;

import dev.tartan.Krylov;
import dev.tartan.SolverOption;
import dev.tartan.Sparse;
import dev.tartan.Tensor;
import dev.tartan.World;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Iterative solvers: Tartan's side of {@code suites/solvers.py}. */
final class SolversBench implements Suite {
  private static final double TOLERANCE = 1e-6;
  private static final int STEPS = 10_000;

  @Override
  public void run(World world, String name, Stopwatch watch) throws IOException {
    long side = name.equals("poisson-jacobi-cg") ? 126 : name.equals("poisson-eigsh") ? 32 : 64;
    Tensor a = laplacian(world, side, name.startsWith("drift") ? 0.25 : 0);
    Tensor b = world.ones(FLOAT64, a.extent(0));
    watch.measure(() -> solve(name, a, b), x -> x.sum().toDouble());
  }

  private static Tensor solve(String name, Tensor a, Tensor b) {
    return switch (name) {
      case "poisson-jacobi-cg" ->
          Krylov.cg(a, b, TOLERANCE, STEPS, SolverOption.preconditioner(Krylov.jacobi(a))).x();
      case "poisson-minres" -> Krylov.minres(a, b, 0, 100).x();
      case "drift-gmres" -> Krylov.gmres(a, b, TOLERANCE, STEPS).x();
      case "drift-bicgstab" -> Krylov.bicgstab(a, b, TOLERANCE, STEPS).x();
      case "poisson-eigsh" -> Krylov.eigsh(a, 2, Krylov.Which.SMALLEST, 1e-10, STEPS).values();
      default -> Krylov.expmMultiply(a, b, -10);
    };
  }

  /** The seven-point stencil on a cube, with a first derivative along each axis. */
  private static Tensor laplacian(World world, long side, double drift) {
    long n = side * side * side;
    List<Tensor> diagonals = new ArrayList<>(List.of(world.scalar(6.0)));
    for (long stride : new long[] {1, side, side * side}) {
      Tensor links = world.fromFunction(at -> at[0] / stride % side < side - 1 ? 1 : 0, n - stride);
      diagonals.addAll(List.of(links.mul(-1 - drift), links.mul(-1 + drift)));
    }
    long[] offsets = {0, -1, 1, -side, side, -side * side, side * side};
    return Sparse.diags(diagonals, offsets, n, n);
  }
}
