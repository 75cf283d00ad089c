import static dev.tartan.Elementwise.exp;
import static dev.tartan.Elementwise.negative;
import static dev.tartan.Elementwise.square;
import static dev.tartan.Shapes.roll;

import dev.tartan.Tensor;
import dev.tartan.World;

static final int N = 256;
static final int STEPS = 2000;
static final double FEED = 0.04;
static final double KILL = 0.06;

/** Patterns from reaction and diffusion, with the Laplacian written as rolls. */
void main() {
  World.run(this::run);
}

Tensor laplacian(Tensor a) {
  return roll(a, 1, 0).add(roll(a, -1, 0)).add(roll(a, 1, 1)).add(roll(a, -1, 1)).sub(a.mul(4));
}

void run(World world) {
  Tensor x = world.linspace(-8, 8, N);
  Tensor v = exp(negative(square(x).reshape(N, 1).add(square(x)))).div(2);
  Tensor u = negative(v).add(1);
  for (int step = 0; step < STEPS; step++) {
    Tensor reacted = u.mul(v).mul(v);
    u = u.add(laplacian(u).mul(0.16)).sub(reacted).sub(u.sub(1).mul(FEED));
    v = v.add(laplacian(v).mul(0.08)).add(reacted).sub(v.mul(FEED + KILL));
  }
  world.println(v.sum().toDouble());
}
