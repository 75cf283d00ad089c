package dev.tartan.bench;

import static dev.tartan.array.DType.FLOAT64;
import static dev.tartan.array.DType.INT64;

import dev.tartan.Elementwise;
import dev.tartan.Gradients;
import dev.tartan.Indexing;
import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.io.TensorFiles;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The loss of examples/Digits.java with its gradient, at the weights of suites/gradients.py. */
class GradientsBench implements Suite {
  private static final int HIDDEN = 64;
  private static final int CLASSES = 10;

  private @Nullable Example digits;

  /** The same loss without its gradient. */
  static final class ValueAlone extends GradientsBench {
    @Override
    Tensor evaluate(Function<List<Tensor>, Tensor> loss, List<Tensor> weights) {
      return loss.apply(weights);
    }
  }

  Tensor evaluate(Function<List<Tensor>, Tensor> loss, List<Tensor> weights) {
    return Gradients.of(loss, weights).value();
  }

  @Override
  public void run(World world, String name, Stopwatch watch) throws Exception {
    Example program = digits == null ? Example.compile("Digits", world.rank()) : digits;
    digits = program;
    Tensor table = TensorFiles.read(world.split(0), Suite.data("csv/digits.csv")).astype(FLOAT64);
    Tensor pixels = table.get(":, :-1").div(16);
    Tensor targets = Indexing.oneHot(table.get(":, -1").astype(INT64), CLASSES);
    List<Tensor> weights =
        List.of(
            waves(world, pixels.extent(1), HIDDEN),
            waves(world, HIDDEN),
            waves(world, HIDDEN, CLASSES),
            waves(world, CLASSES));
    watch.measure(
        () -> evaluate(in -> (Tensor) program.call("loss", in, pixels, targets), weights),
        Tensor::toDouble);
  }

  private static Tensor waves(World world, long... shape) {
    long size = shape.length == 1 ? shape[0] : shape[0] * shape[1];
    return Elementwise.sin(world.replicated().arange(size)).div(8).reshape(shape);
  }
}
