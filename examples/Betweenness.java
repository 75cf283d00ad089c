// Betweenness centrality, by products over a semiring of (distance, number of paths). The graph is
// read as undirected, with edges of length 1. Vertices count from 1, as in the file.
//
//   ./tartan run -n 4 examples/Betweenness.java GRAPH.mtx

import dev.tartan.Elementwise;
import dev.tartan.RecordTensor;
import dev.tartan.Sparse;
import dev.tartan.Tensor;
import dev.tartan.TensorData;
import dev.tartan.World;
import dev.tartan.array.DType;
import dev.tartan.array.RecordSemiring;
import dev.tartan.io.TensorFiles;

/** The count is a double, since it soon outgrows a long and the way back weighs the paths. */
record Paths(double distance, double count) {
  Paths or(Paths other) {
    return new Paths(
        Math.min(distance, other.distance),
        (distance <= other.distance ? count : 0) + (other.distance <= distance ? other.count : 0));
  }

  Paths then(Paths next) {
    return new Paths(distance + next.distance, count * next.count);
  }
}

static final Paths NONE = new Paths(Double.POSITIVE_INFINITY, 0);
static final Paths STAY = new Paths(0, 1);
static final RecordSemiring<Paths> SHORTEST =
    RecordSemiring.of("shortest-paths", NONE, Paths::or, STAY, Paths::then);
static final int SOURCES_AT_ONCE = 32;
static final int SHOWN = 5;

void main(String[] args) {
  if (args.length != 1) {
    System.err.println("usage: Betweenness.java GRAPH.mtx");
    System.exit(2);
  }
  World.run(
      world -> {
        Tensor given = Sparse.pattern(TensorFiles.read(world, Path.of(args[0])).toSparse());
        Tensor ones = Elementwise.logicalOr(given, given.transpose()).astype(DType.FLOAT64);
        RecordTensor<Paths> edges =
            RecordTensor.of(Paths.class, ones.withFill(NONE.distance), ones);

        long n = ones.extent(0);
        Tensor total = world.zeros(DType.FLOAT64, n);
        for (long first = 0; first < n; first += SOURCES_AT_ONCE) {
          Tensor sources = world.arange(Math.min(SOURCES_AT_ONCE, n - first)).add(first);
          Tensor start = Elementwise.equal(sources.reshape(-1, 1), world.arange(n));
          total = total.add(dependencies(edges, shortestPaths(edges, start)).sum(0));
        }

        // Each path was counted from both of its ends.
        double[] scores = TensorData.allGather(total.div(2)).toDoubleArray();
        IntStream.range(0, scores.length)
            .boxed()
            .sorted(Comparator.comparingDouble(vertex -> -scores[vertex]))
            .limit(SHOWN)
            .forEach(
                v ->
                    world.println(String.format(Locale.ROOT, "vertex %d: %.4f", v + 1, scores[v])));
      });
}

/** For each source and vertex, the distance and the number of shortest paths. */
RecordTensor<Paths> shortestPaths(RecordTensor<Paths> edges, Tensor start) {
  RecordTensor<Paths> known =
      RecordTensor.of(Paths.class, start, start).map(Paths.class, p -> p.count == 1 ? STAY : NONE);
  RecordTensor<Paths> frontier = known.toSparse(NONE);
  while (Sparse.nnz(frontier.field("count")) > 0) {
    frontier =
        step(frontier, edges)
            .zip(Paths.class, known, (offer, old) -> offer.distance < old.distance ? offer : NONE)
            .toSparse(NONE);
    known = known.zip(Paths.class, frontier, Paths::or);
  }
  return known;
}

/**
 * For each source and vertex, the share of the source's shortest paths that pass through the
 * vertex. Every target sends 1 / its count back along its shortest paths. With distances negated,
 * the same semiring prefers the neighbours that lie a step further from the source.
 */
Tensor dependencies(RecordTensor<Paths> edges, RecordTensor<Paths> known) {
  RecordTensor<Paths> frontier =
      known
          .map(Paths.class, p -> p.count == 0 ? NONE : new Paths(-p.distance, 1 / p.count))
          .toSparse(NONE);
  Tensor received = known.field("count").mul(0);
  while (Sparse.nnz(frontier.field("count")) > 0) {
    RecordTensor<Paths> arrived =
        step(frontier, edges)
            .zip(
                Paths.class,
                known,
                (back, own) -> own.distance > 0 && back.distance == -own.distance ? back : NONE);
    received = received.add(arrived.field("count"));
    frontier = arrived.toSparse(NONE);
  }
  return received.mul(known.field("count"));
}

RecordTensor<Paths> step(RecordTensor<Paths> frontier, RecordTensor<Paths> edges) {
  return RecordTensor.einsum("sv,vw->sw", SHORTEST, frontier, edges);
}
