import static dev.tartan.Elementwise.*;

import dev.tartan.*;
import dev.tartan.array.DType;
import dev.tartan.array.Monoid;
import dev.tartan.array.Semiring;
import dev.tartan.io.TensorFiles;

// Five graph algorithms as sparse products. Entry (i, j) of the matrix is an edge from i to j, and
// its value the edge's length. Vertices count from 0.
//
//   ./tartan run -n 4 examples/Graphs.java GRAPH.mtx [SOURCE]

static final double NONE = Double.POSITIVE_INFINITY;
static final double DAMPING = 0.85;

void main(String[] args) {
  if (args.length < 1 || args.length > 2) {
    System.err.println("usage: Graphs.java GRAPH.mtx [SOURCE]");
    System.exit(2);
  }
  long source = args.length > 1 ? Long.parseLong(args[1]) : 0;
  World.run(
      world -> {
        Tensor lengths = TensorFiles.read(world, Path.of(args[0])).toSparse().astype(DType.FLOAT64);
        Tensor edges = Sparse.pattern(lengths);
        Tensor undirected = logicalOr(edges, edges.transpose());
        Tensor unreached = world.full(DType.FLOAT64, NONE, lengths.extent(0));
        Tensor start = Indexing.with(unreached, Index.at(source), 0.0);

        report("hops", breadthFirstSearch(edges, start));
        report("distances", shortestPaths(lengths.withFill(NONE), start));
        Tensor sizes = Statistics.bincount(components(undirected));
        world.println(
            "components: %d, the largest of size %d"
                .formatted(Reductions.countNonzero(sizes).toLong(), sizes.max().toLong()));
        Tensor ranks = pageRank(edges);
        world.println(
            String.format(
                Locale.ROOT,
                "PageRank: highest %.9f, at vertex %d",
                ranks.max().toDouble(),
                Reductions.argmax(ranks).toLong()));
        world.println("triangles: " + triangles(undirected));
      });
}

/** The fewest edges from the source to each vertex. A product costs only its frontier's edges. */
Tensor breadthFirstSearch(Tensor edges, Tensor start) {
  Tensor hops = start;
  Tensor frontier = isfinite(start).toSparse();
  for (int level = 1; Sparse.nnz(frontier) > 0; level++) {
    frontier =
        Einsum.of("i,ij->j", frontier, edges)
            .over(Semiring.OR_AND)
            .maskComplement(isfinite(hops))
            .evaluate();
    hops = where(frontier, level, hops);
  }
  return hops;
}

/** Bellman-Ford, which relaxes the edges of only those vertices that have just come nearer. */
Tensor shortestPaths(Tensor lengths, Tensor start) {
  Tensor distances = start;
  Tensor frontier = Sparse.fromDense(start, NONE);
  for (long round = 0; Sparse.nnz(frontier) > 0; round++) {
    if (round == start.size()) {
      throw new IllegalArgumentException("the source reaches a cycle of negative length");
    }
    Tensor offers =
        Einsum.of("i,ij->j", frontier, lengths).over(Semiring.MIN_PLUS).denseOutput().evaluate();
    frontier = Sparse.fromDense(where(less(offers, distances), offers, NONE), NONE);
    distances = minimum(distances, offers);
  }
  return distances;
}

/** The lowest vertex of each vertex's component, by FastSV: trees hook together and flatten. */
Tensor components(Tensor undirected) {
  Tensor free = undirected.astype(DType.INT64).mul(0).withFill(NONE);
  Tensor parents = undirected.world().arange(undirected.extent(0));
  while (true) {
    Tensor grandparents = Indexing.take(parents, parents, 0);
    Tensor lowest =
        Einsum.of("ij,j->i", free, grandparents)
            .over(Semiring.MIN_PLUS)
            .plus(0, grandparents)
            .evaluate();
    Tensor hooked = Indexing.scatter(lowest, Index.of(parents), lowest, Monoid.MIN);
    if (Reductions.all(equal(hooked, parents)).toLong() == 1) {
      return parents;
    }
    parents = hooked;
  }
}

/** The power iteration. What teleports, or leaves a vertex without edges, is shared among all. */
Tensor pageRank(Tensor edges) {
  long n = edges.extent(0);
  Tensor links = edges.transpose().astype(DType.FLOAT64);
  Tensor shares = divide(DAMPING, maximum(links.sum(0).toDense(), 1));
  Tensor ranks = edges.world().full(DType.FLOAT64, 1.0 / (double) n, n);
  Compiled step =
      Compiled.of(
          in -> {
            Tensor followed = links.matmul(in.getFirst().mul(shares));
            Tensor next = followed.add(Elementwise.subtract(1, followed.sum()).div(n));
            return List.of(next, abs(next.sub(in.getFirst())).sum());
          });
  for (double change = 1; change > 1e-11; ) {
    List<Tensor> results = step.apply(List.of(ranks));
    ranks = results.getFirst();
    change = results.getLast().toDouble();
  }
  return ranks;
}

/** In the lower triangle, each triangle is one path i > j > k with its shortcut. */
long triangles(Tensor undirected) {
  Tensor lower = Shapes.tril(undirected, -1).astype(DType.INT64);
  return Einsum.of("ij,jk,ik->", lower, lower, lower).evaluate().toLong();
}

void report(String name, Tensor distances) {
  Tensor reached = Indexing.get(distances, Index.of(isfinite(distances)));
  distances
      .world()
      .println(
          String.format(
              Locale.ROOT,
              "%s: %d vertices reached, farthest %.2f, total %.2f",
              name,
              reached.size(),
              reached.max().toDouble(),
              reached.sum().toDouble()));
}
