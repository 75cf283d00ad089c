import static dev.tartan.Elementwise.complex;
import static dev.tartan.Elementwise.cos;
import static dev.tartan.Elementwise.exp;
import static dev.tartan.Elementwise.less;
import static dev.tartan.Elementwise.maximum;
import static dev.tartan.Elementwise.reciprocal;
import static dev.tartan.Elementwise.sin;
import static dev.tartan.Elementwise.square;
import static dev.tartan.Fft.irfftn;
import static dev.tartan.Fft.rfftn;

import dev.tartan.Fft;
import dev.tartan.Tensor;
import dev.tartan.World;

static final int N = 256;
static final int STEPS = 500;
static final double STEP = 0.002;
static final double VISCOSITY = 0.001;

/** Two-dimensional flow in a periodic box, by a spectral method. */
void main() {
  World.run(this::run);
}

void run(World world) {
  Tensor x = world.arange(N).mul(2 * Math.PI / N);
  Tensor rows = x.reshape(N, 1);
  Tensor columns = x.reshape(1, N);
  Tensor vorticity = sin(rows).mul(cos(columns.mul(2))).add(cos(rows.mul(3).add(columns)).div(2));
  Tensor kx = Fft.fftfreq(world, N, 1.0 / N).reshape(N, 1);
  Tensor ky = Fft.rfftfreq(world, N, 1.0 / N).reshape(1, -1);
  Tensor k2 = kx.mul(kx).add(ky.mul(ky));
  Tensor dx = complex(world.scalar(0.0), kx);
  Tensor dy = complex(world.scalar(0.0), ky);
  Tensor inverse = reciprocal(maximum(k2, 1));
  Tensor decay = exp(k2.mul(-VISCOSITY * STEP)).mul(less(k2, Math.pow(N / 3.0, 2)));
  Tensor w = rfftn(vorticity);
  for (int step = 0; step < STEPS; step++) {
    Tensor stream = w.mul(inverse);
    Tensor u = irfftn(dy.mul(stream), N);
    Tensor v = irfftn(dx.mul(stream), N);
    Tensor carried = u.mul(irfftn(dx.mul(w), N)).sub(v.mul(irfftn(dy.mul(w), N)));
    w = w.sub(rfftn(carried).mul(STEP)).mul(decay);
  }
  world.println(square(irfftn(w, N)).mean().toDouble());
}
