import static dev.tartan.Elementwise.cos;
import static dev.tartan.Elementwise.negative;
import static dev.tartan.Elementwise.remainder;
import static dev.tartan.Elementwise.sin;
import static dev.tartan.Elementwise.square;
import static dev.tartan.Elementwise.tanh;
import static dev.tartan.array.DType.FLOAT64;

import dev.tartan.Index;
import dev.tartan.Tensor;
import dev.tartan.World;

static final long SAMPLES = 8192;
static final long INPUTS = 32;
static final long HIDDEN = 128;
static final long BATCH = 128;
static final int STEPS = 8000;
static final double RATE = 0.02;

/** Fits a network with one hidden layer by gradient descent, in small batches. */
void main() {
  World.run(this::run);
}

void run(World world) {
  Tensor x = sin(remainder(square(world.arange(SAMPLES * INPUTS)), 10_007));
  x = x.reshape(SAMPLES, INPUTS);
  Tensor y = cos(x.get(":, :4").sum(1)).reshape(SAMPLES, 1);
  Tensor first = cos(square(world.arange(INPUTS * HIDDEN))).reshape(INPUTS, HIDDEN).div(8);
  Tensor bias = world.zeros(FLOAT64, HIDDEN);
  Tensor second = cos(world.arange(HIDDEN)).reshape(HIDDEN, 1).div(8);
  for (int step = 0; step < STEPS; step++) {
    long start = step * BATCH % SAMPLES;
    Index rows = Index.range(start, start + BATCH);
    Tensor batch = x.get(rows);
    Tensor hidden = tanh(batch.matmul(first).add(bias));
    Tensor error = hidden.matmul(second).sub(y.get(rows)).mul(RATE / BATCH);
    Tensor back = error.matmul(second.transpose()).mul(negative(hidden.mul(hidden)).add(1));
    second = second.sub(hidden.transpose().matmul(error));
    first = first.sub(batch.transpose().matmul(back));
    bias = bias.sub(back.sum(0));
  }
  world.println(square(tanh(x.matmul(first).add(bias)).matmul(second).sub(y)).mean().toDouble());
}
