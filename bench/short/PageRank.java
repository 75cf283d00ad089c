import static dev.tartan.Elementwise.abs;
import static dev.tartan.Elementwise.floorDivide;
import static dev.tartan.Elementwise.remainder;
import static dev.tartan.array.DType.FLOAT64;

import dev.tartan.Sparse;
import dev.tartan.Tensor;
import dev.tartan.World;

static final long PAGES = 200_000;
static final long LINKS = 10;
static final int STEPS = 250;
static final double DAMPING = 0.85;

/** PageRank of a graph whose links come from a hash. */
void main() {
  World.run(this::run);
}

void run(World world) {
  Tensor link = world.split(0).arange(PAGES * LINKS);
  Tensor source = floorDivide(link, LINKS);
  Tensor target = remainder(remainder(link.mul(link), 1_000_003).mul(link), PAGES);
  Tensor follow =
      Sparse.fromCoordinates(
          world,
          new long[] {PAGES, PAGES},
          new long[][] {target.local().toLongArray(), source.local().toLongArray()},
          world.split(0).full(FLOAT64, 1.0 / LINKS, link.size()).local().toDoubleArray());
  Tensor rank = world.full(FLOAT64, 1.0 / PAGES, PAGES);
  double moved = 0;
  for (int step = 0; step < STEPS; step++) {
    Tensor following = follow.matmul(rank).mul(DAMPING).add((1 - DAMPING) / PAGES);
    moved += abs(following.sub(rank)).sum().toDouble();
    rank = following;
  }
  world.println(moved + rank.max().toDouble());
}
