// Trains a network with one hidden layer to classify the rows of a table, such as the UCI
// handwritten digits. The batch is split over the ranks, and each holds all the weights.
//
//   ./tartan run examples/Digits.java TABLE
//
// TABLE is a CSV file of numbers. Its last column holds the class, counted from 0.

import static dev.tartan.array.DType.FLOAT64;
import static dev.tartan.array.DType.INT64;

import dev.tartan.Elementwise;
import dev.tartan.Gradients;
import dev.tartan.Index;
import dev.tartan.Indexing;
import dev.tartan.Layouts;
import dev.tartan.RandomTensors;
import dev.tartan.Reductions;
import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.io.TensorFiles;

static final int HIDDEN = 64;
static final int STEPS = 150;
static final double RATE = 0.4;
static final double MOMENTUM = 0.9;

void main(String[] args) {
  if (args.length != 1) {
    System.err.println("usage: Digits.java TABLE");
    System.exit(2);
  }
  World.run(
      world -> {
        Tensor table = TensorFiles.read(world.split(0), Path.of(args[0])).astype(FLOAT64);
        table = world.random(1).permutation(table);
        Tensor pixels = table.get(":, :-1");
        pixels = pixels.div(pixels.max());
        Tensor labels = table.get(":, -1").astype(INT64);
        long classes = labels.max().toLong() + 1;

        Index heldOut = Index.to(table.extent(0) / 5);
        Index training = Index.from(table.extent(0) / 5);
        List<Tensor> weights =
            train(
                initialWeights(world, pixels.extent(1), classes),
                Layouts.rebalance(pixels.get(training)),
                Indexing.oneHot(Layouts.rebalance(labels.get(training)), classes));

        Tensor guesses = Reductions.argmax(scores(weights, pixels.get(heldOut)), 1);
        Tensor right = Elementwise.equal(guesses, labels.get(heldOut));
        world.println("held-out accuracy " + right.mean().toDouble());
      });
}

List<Tensor> initialWeights(World world, long features, long classes) {
  RandomTensors random = world.replicated().random(2);
  return List.of(
      random.normal(features, HIDDEN).div(Math.sqrt((double) features)),
      world.replicated().zeros(FLOAT64, HIDDEN),
      random.normal(HIDDEN, classes).div(Math.sqrt(HIDDEN)),
      world.replicated().zeros(FLOAT64, classes));
}

Tensor scores(List<Tensor> weights, Tensor pixels) {
  Tensor hidden = Elementwise.tanh(pixels.matmul(weights.get(0)).add(weights.get(1)));
  return hidden.matmul(weights.get(2)).add(weights.get(3));
}

/** The mean cross-entropy. */
Tensor loss(List<Tensor> weights, Tensor pixels, Tensor targets) {
  Tensor logChances = Reductions.logSoftmax(scores(weights, pixels), 1);
  return logChances.mul(targets).sum().div(-pixels.extent(0));
}

/** Gradient descent with momentum. */
List<Tensor> train(List<Tensor> start, Tensor pixels, Tensor targets) {
  World world = pixels.world();
  List<Tensor> weights = new ArrayList<>(start);
  List<Tensor> speeds = new ArrayList<>(start.stream().map(world::zerosLike).toList());
  for (int step = 0; step < STEPS; step++) {
    Gradients at = Gradients.of(in -> loss(in, pixels, targets), weights);
    for (int i = 0; i < weights.size(); i++) {
      speeds.set(i, Elementwise.addScaled(at.gradients().get(i), MOMENTUM, speeds.get(i)));
      weights.set(i, Elementwise.addScaled(weights.get(i), -RATE, speeds.get(i)));
    }
    if (step % 25 == 0) {
      world.println(String.format(Locale.ROOT, "step %3d  loss %.4f", step, at.value().toDouble()));
    }
  }
  return weights;
}
