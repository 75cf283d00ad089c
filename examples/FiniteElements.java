// Poisson's equation by linear finite elements, from assembly to solution, on finer and finer
// meshes.
//
//   ./tartan run -n 4 examples/FiniteElements.java [FINEST]
//
// The solution of -Δu = f on the unit square is u = sin(πx) sin(πy) + xy, which also gives the
// values
// on the boundary. Halving the triangles divides the error by 4, and that of the gradient by 2.

import dev.tartan.Einsum;
import dev.tartan.Elementwise;
import dev.tartan.Index;
import dev.tartan.Indexing;
import dev.tartan.Krylov;
import dev.tartan.Linalg;
import dev.tartan.Shapes;
import dev.tartan.SolverOption;
import dev.tartan.Sorting;
import dev.tartan.Sparse;
import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.array.DType;
import dev.tartan.array.Monoid;

/** Each node's coordinates, each triangle's three nodes, and the nodes on the boundary. */
record Mesh(Tensor points, Tensor triangles, Tensor boundary) {}

record Errors(double values, double gradients, int steps) {}

void main(String[] args) {
  int finest = args.length > 0 ? Integer.parseInt(args[0]) : 128;
  World.run(
      world -> {
        world.println("cells  steps  error      order  of gradient  order");
        Errors coarse = solve(world, mesh(world, 8));
        for (int cells = 16; cells <= finest; cells *= 2) {
          Errors fine = solve(world, mesh(world, cells));
          world.println(
              String.format(
                  Locale.ROOT,
                  "%5d  %5d  %.3e  %5.2f    %.3e  %5.2f",
                  cells,
                  fine.steps,
                  fine.values,
                  Math.log(coarse.values / fine.values) / Math.log(2),
                  fine.gradients,
                  Math.log(coarse.gradients / fine.gradients) / Math.log(2)));
          coarse = fine;
        }
      });
}

/** A grid of squares, each cut in two, and bent so that the triangles differ. */
Mesh mesh(World world, int cells) {
  long side = cells + 1L;
  Tensor grid =
      world.fromFunction(
          at -> (double) (at[1] == 0 ? at[0] % side : at[0] / side) / cells, side * side, 2);
  Tensor rim = Elementwise.abs(grid.sub(0.5)).max(1);
  long[][] corners = {{0, 1, side + 1}, {0, side + 1, side}};
  Tensor triangles =
      world.fromFunction(
          at -> {
            long square = at[0] / 2;
            return square / cells * side + square % cells + corners[(int) (at[0] % 2)][(int) at[1]];
          },
          2L * cells * cells,
          3);
  return new Mesh(
      grid.add(bump(grid.mul(2)).mul(0.04).reshape(-1, 1)),
      triangles.astype(DType.INT64),
      Sorting.flatNonzero(Elementwise.equal(rim, 0.5)));
}

Errors solve(World world, Mesh mesh) {
  long nodes = mesh.points.extent(0);
  Tensor corners = mesh.points.get(Index.of(mesh.triangles));
  Tensor edges = corners.get(":, 1:").sub(corners.get(":, :1"));
  Tensor areas = Linalg.det(edges).mul(0.5);
  // The gradients of a triangle's three hat functions, and their values at the middles of its
  // edges.
  Tensor slopes = Linalg.inv(edges).matmul(world.of(new double[] {-1, 1, 0, -1, 0, 1}, 2, 3));
  Tensor hats = world.of(new double[] {0.5, 0.5, 0, 0, 0.5, 0.5, 0.5, 0, 0.5}, 3, 3);
  Tensor middles = hats.matmul(corners);

  // Add each triangle's 3 by 3 matrix and its loads at its nodes.
  Tensor local = Einsum.of("t,tdi,tdj->tij", areas, slopes, slopes).evaluate();
  Index pairs =
      Index.of(Index.of(mesh.triangles.get(":, :, None")), Index.of(mesh.triangles.get(":, None")));
  Tensor a =
      Indexing.scatter(Sparse.zeros(world, DType.FLOAT64, nodes, nodes), pairs, local, Monoid.SUM);
  Tensor f = bump(middles).mul(2 * Math.PI * Math.PI);
  Tensor loads = Einsum.of("t,tq,qi->ti", areas.div(3), f, hats).evaluate();
  Tensor zeros = world.zeros(DType.FLOAT64, nodes);
  Tensor b = Indexing.scatter(zeros, Index.of(mesh.triangles), loads, Monoid.SUM);

  // Move the known values to the right side. Clearing their columns too keeps the matrix symmetric.
  Index fixed = Index.of(mesh.boundary);
  Tensor known = exact(mesh.points.get(fixed));
  b = b.sub(a.matmul(zeros.with(fixed, known))).with(fixed, known);
  a = Indexing.with(a, fixed, 0);
  a = Indexing.with(a, Index.of(Index.all(), fixed), 0);
  a = Indexing.with(a, Index.of(fixed, fixed), 1);

  Krylov.Solution u =
      Krylov.cg(a, b, 1e-10, 10_000, SolverOption.preconditioner(Krylov.blockJacobi(a)));
  if (!u.converged()) {
    throw new IllegalStateException("the residual is still " + u.residual());
  }

  Tensor atCorners = u.x().get(Index.of(mesh.triangles));
  Tensor error = atCorners.matmul(hats.transpose()).sub(exact(middles));
  Tensor gradient = Einsum.of("tdi,ti->td", slopes, atCorners).evaluate();
  Tensor gradientError = Linalg.norm(gradient.get(":, None").sub(exactGradient(middles)), -1);
  return new Errors(integralNorm(areas, error), integralNorm(areas, gradientError), u.steps());
}

double integralNorm(Tensor areas, Tensor atMiddles) {
  return Math.sqrt(Elementwise.square(atMiddles).mean(1).mul(areas).sum().toDouble());
}

/** sin(πx) sin(πy), for points along the last axis. */
Tensor bump(Tensor points) {
  Tensor sines = Elementwise.sin(points.mul(Math.PI));
  return sines.get("..., 0").mul(sines.get("..., 1"));
}

Tensor exact(Tensor points) {
  return bump(points).add(points.get("..., 0").mul(points.get("..., 1")));
}

Tensor exactGradient(Tensor points) {
  Tensor swapped = Shapes.flip(points, -1);
  Tensor waves = Elementwise.cos(points.mul(Math.PI)).mul(Elementwise.sin(swapped.mul(Math.PI)));
  return waves.mul(Math.PI).add(swapped);
}
