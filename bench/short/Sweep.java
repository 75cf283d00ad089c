import static dev.tartan.Elementwise.exp;
import static dev.tartan.Linalg.kron;
import static dev.tartan.array.DType.FLOAT64;

import dev.tartan.Einsum;
import dev.tartan.Index;
import dev.tartan.Linalg;
import dev.tartan.Tensor;
import dev.tartan.World;

static final int SITES = 32;
static final int BOND = 16;
static final int SWEEPS = 120;
static final double STEP = 0.05;
static final double FIELD = 1.0;

/** The ground state of an Ising chain, by imaginary time on a matrix product state. */
void main() {
  World.run(this::run);
}

void run(World world) {
  Tensor x = world.of(new double[] {0, 1, 1, 0}, 2, 2);
  Tensor z = world.of(new double[] {1, 0, 0, -1}, 2, 2);
  Tensor one = world.eye(2);
  Tensor pair = kron(z, z).mul(-1).sub(kron(x, one).add(kron(one, x)).mul(FIELD / 2));
  Linalg.Eigh modes = Linalg.eigh(pair);
  Tensor decayed = modes.vectors().mul(exp(modes.values().mul(-STEP)));
  Tensor gate = decayed.matmul(modes.vectors().transpose()).reshape(2, 2, 2, 2);
  pair = pair.reshape(2, 2, 2, 2);
  Tensor[] chain = new Tensor[SITES];
  Arrays.fill(chain, world.full(FLOAT64, Math.sqrt(0.5), 1, 2, 1));
  double energy = 0;
  for (int sweep = 0; sweep < SWEEPS; sweep++) {
    energy = 0;
    for (int step = 0; step < 2 * (SITES - 1); step++) {
      boolean rightward = step < SITES - 1;
      int i = rightward ? step : 2 * SITES - 3 - step;
      Tensor theta = Einsum.of("asb,btc->astc", chain[i], chain[i + 1]).evaluate();
      theta = Einsum.of("stuv,auvc->astc", gate, theta).evaluate();
      theta = theta.div(Linalg.norm(theta));
      Tensor acted = Einsum.of("stuv,auvc->astc", pair, theta).evaluate();
      energy += Einsum.of("astc,astc->", theta, acted).evaluate().toDouble();
      long left = theta.extent(0);
      long right = theta.extent(3);
      Linalg.Svd svd = Linalg.svd(theta.reshape(2 * left, 2 * right));
      long kept = Math.min(BOND, svd.s().size());
      Tensor u = svd.u().get(Index.all(), Index.to(kept));
      Tensor s = svd.s().get(Index.to(kept));
      Tensor vh = svd.vh().get(Index.to(kept));
      chain[i] = (rightward ? u : u.mul(s)).reshape(left, 2, kept);
      chain[i + 1] = (rightward ? s.reshape(kept, 1).mul(vh) : vh).reshape(kept, 2, right);
    }
  }
  world.println(energy / 2);
}
