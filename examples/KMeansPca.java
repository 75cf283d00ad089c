// Principal components and k-means clusters of a table with a row for each sample.
//
//   ./tartan run examples/KMeansPca.java TABLE K
//
// TABLE is a CSV file of numbers, or an HDF5 entry such as iris.h5:data.

import static dev.tartan.array.DType.FLOAT64;

import dev.tartan.Compiled;
import dev.tartan.Einsum;
import dev.tartan.Elementwise;
import dev.tartan.Index;
import dev.tartan.Indexing;
import dev.tartan.Linalg;
import dev.tartan.Reductions;
import dev.tartan.Shapes;
import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.io.TensorFiles;

static final int MAX_STEPS = 300;

void main(String[] args) {
  if (args.length != 2 || !args[1].matches("[1-9]\\d*")) {
    System.err.println("usage: KMeansPca.java TABLE K");
    System.exit(2);
  }
  World.run(
      world -> {
        Tensor table = TensorFiles.read(world.split(0), Path.of(args[0])).astype(FLOAT64);

        Tensor variances = Elementwise.square(Linalg.svd(table.sub(table.mean(0))).s());
        world.println("share of the variance in each principal component:");
        world.println(variances.div(variances.sum()));

        Tensor centres = kMeans(table, farApart(table, Integer.parseInt(args[1])), MAX_STEPS);
        world.println("centres:");
        world.println(centres);
        Tensor offsets = table.sub(Indexing.take(centres, nearest(table, centres), 0));
        world.println("inertia " + Elementwise.square(offsets).sum().toDouble());
      });
}

/** Starts at the first row, and keeps adding the row that is farthest from those chosen. */
Tensor farApart(Tensor table, int k) {
  Tensor[] chosen = new Tensor[k];
  Tensor distances = table.world().scalar(Double.POSITIVE_INFINITY);
  for (int i = 0; i < k; i++) {
    chosen[i] = Indexing.get(table, Index.at(Reductions.argmax(distances).toLong()));
    distances = Elementwise.minimum(distances, Linalg.norm(table.sub(chosen[i]), 1));
  }
  return Shapes.stack(0, chosen).replicate();
}

/** Lloyd's algorithm. A centre that attracts no row stays where it is. */
Tensor kMeans(Tensor table, Tensor start, int maxSteps) {
  Tensor clusters = table.world().replicated().arange(start.extent(0)).reshape(-1, 1);
  Compiled update =
      Compiled.of(
          in -> {
            Tensor old = in.getFirst();
            Tensor members = Elementwise.equal(clusters, nearest(table, old));
            Tensor sizes = Reductions.sum(members, true, 1);
            Tensor means = members.matmul(table).replicate().div(sizes);
            Tensor moved = Elementwise.where(Elementwise.greater(sizes, 0), means, old);
            return List.of(moved, Reductions.all(Elementwise.equal(moved, old)));
          });
  Tensor centres = start;
  for (int step = 0; step < maxSteps; step++) {
    List<Tensor> results = update.apply(List.of(centres));
    centres = results.getFirst();
    if (results.getLast().toLong() == 1) {
      break;
    }
  }
  return centres;
}

/** The squared distance is |x|² - 2 x·c + |c|², whose first term is the same for all centres. */
Tensor nearest(Tensor table, Tensor centres) {
  Tensor products = Einsum.of("kf,nf->kn", centres.mul(-2), table).evaluate();
  return Reductions.argmin(products.add(Linalg.vecdot(centres, centres).reshape(-1, 1)), 0);
}
