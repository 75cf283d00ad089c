package dev.tartan.gradients;

import dev.tartan.Compiled;
import dev.tartan.Elementwise;
import dev.tartan.Gradients;
import dev.tartan.Tensor;
import dev.tartan.TensorData;
import dev.tartan.World;
import dev.tartan.array.DType;
import dev.tartan.array.NdArray;
import dev.tartan.catalogue.Outcome;
import dev.tartan.catalogue.Spread;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * A real loss at a point, with its slopes along random directions by central differences. Those are
 * taken on one rank, and use no gradient.
 */
final class Probe {
  private static final double STEP = 1e-6;
  private static final double TOLERANCE = 2e-6;

  private final Function<List<Tensor>, Tensor> loss;
  private final List<NdArray> point;
  private final List<Integer> varied;
  private final List<Double> slopes = new ArrayList<>();
  private final double value;

  /** The loss is a weighted sum of whatever numbers the function returns. */
  Probe(Function<List<Tensor>, Object> function, List<NdArray> point) {
    this.loss = in -> weighted(in.getFirst().world(), function.apply(in));
    this.point = point;
    this.varied =
        IntStream.range(0, point.size())
            .filter(i -> isSmooth(point.get(i).dtype()))
            .boxed()
            .toList();
    List<Tensor> at = point.stream().map(World.local()::of).toList();
    this.value = loss.apply(at).toDouble();
    for (int i : varied) {
      slopes.add((moved(at, i, STEP) - moved(at, i, -STEP)) / (2 * STEP));
    }
  }

  /** Returns the probe of this one's gradient, whose slopes are second derivatives. */
  Probe ofGradient() {
    return new Probe(in -> gradients(in).gradients(), point);
  }

  boolean isFinite() {
    return Double.isFinite(value) && slopes.stream().allMatch(Double::isFinite);
  }

  boolean isFlat() {
    return slopes.stream().allMatch(slope -> slope == 0);
  }

  /** Says what is wrong with the gradient on these ranks. Collective. */
  Optional<String> fault(World world, Spread spread) {
    List<Tensor> at = placed(world, spread);
    Gradients found = gradients(at);
    if (!isNear(value, found.value().toDouble())) {
      return Optional.of("the value is " + found.value().toDouble() + ", not " + value);
    }
    for (int k = 0; k < varied.size(); k++) {
      Tensor input = at.get(varied.get(k));
      Tensor gradient = found.gradients().get(k);
      if (gradient.dtype() != input.dtype()
          || !gradient.distribution().equals(input.distribution())) {
        return Optional.of(gradient + " does not match " + input);
      }
      Tensor whole = World.local().of(TensorData.allGather(gradient));
      double slope = inner(whole, noise(whole, varied.get(k))).toDouble();
      if (!isNear(slopes.get(k), slope)) {
        return Optional.of("input %d has the slope %s, not %s".formatted(k, slope, slopes.get(k)));
      }
    }
    return Optional.empty();
  }

  /** Says how the gradient differs when it is compiled, if the loss can be. Collective. */
  Optional<String> faultWhenCompiled(World world, Spread spread) {
    List<Tensor> at = placed(world, spread);
    Outcome compiled = Outcome.of(() -> Compiled.of(in -> gradients(in).gradients()).apply(at));
    if (compiled.refusal().isPresent()
        && Outcome.of(() -> Compiled.of(in -> List.of(loss.apply(in))).apply(at))
            .refusal()
            .isPresent()) {
      return Optional.empty();
    }
    return compiled.differenceFrom(
        Outcome.of(() -> gradients(at).gradients()), Outcome.Slack.NORMWISE, 1e-12);
  }

  private List<Tensor> placed(World world, Spread spread) {
    List<Tensor> at = new ArrayList<>();
    for (NdArray whole : point) {
      at.add(world.distributed(spread.of(world.size(), at.size(), whole.shape())).of(whole));
    }
    return at;
  }

  private boolean isNear(double expected, double actual) {
    return Math.abs(expected - actual)
        <= TOLERANCE * (Math.abs(expected) + 0.01 * (1 + Math.abs(value)));
  }

  private Gradients gradients(List<Tensor> at) {
    return Gradients.of(
        in -> {
          List<Tensor> all = new ArrayList<>(at);
          IntStream.range(0, in.size()).forEach(k -> all.set(varied.get(k), in.get(k)));
          return loss.apply(all);
        },
        varied.stream().map(at::get).toList());
  }

  private double moved(List<Tensor> at, int input, double step) {
    List<Tensor> all = new ArrayList<>(at);
    all.set(input, at.get(input).add(noise(at.get(input), input).mul(step)));
    return loss.apply(all).toDouble();
  }

  /** The square makes the slope that reaches the function vary, as second derivatives need. */
  private static Tensor weighted(World world, Object result) {
    Tensor sum = world.scalar(0.0);
    int seed = 100;
    for (Object part : Outcome.parts(result)) {
      if (part instanceof Tensor tensor && isSmooth(tensor.dtype())) {
        sum = sum.add(inner(tensor, noise(tensor, seed++)));
      }
    }
    return Elementwise.hypot(sum, 3).add(sum.mul(2));
  }

  private static Tensor inner(Tensor x, Tensor y) {
    return Elementwise.real(x.mul(Elementwise.conj(y))).sum();
  }

  private static Tensor noise(Tensor model, long seed) {
    return model.world().replicated().of(random(model.dtype(), seed, -1, 1, model.shape()));
  }

  /** Returns uniform numbers; the imaginary parts lie between -1 and 1. */
  static NdArray random(DType dtype, long seed, double low, double high, long... shape) {
    SplittableRandom random = new SplittableRandom(seed);
    long size = Arrays.stream(shape).reduce(1, Math::multiplyExact);
    NdArray array =
        NdArray.of(random.doubles(size, low, high).toArray()).reshape(shape).astype(dtype);
    if (dtype.isComplex()) {
      array.imag().copyFrom(NdArray.of(random.doubles(size, -1, 1).toArray()).reshape(shape));
    }
    return array;
  }

  static boolean isSmooth(DType dtype) {
    return dtype.isFloating() || dtype.isComplex();
  }
}
