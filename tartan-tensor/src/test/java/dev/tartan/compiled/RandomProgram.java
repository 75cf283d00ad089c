package dev.tartan.compiled;

import dev.tartan.Elementwise;
import dev.tartan.Index;
import dev.tartan.Indexing;
import dev.tartan.Reductions;
import dev.tartan.Shapes;
import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.fixtures.Spreads;
import dev.tartan.layout.Distribution;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;

/**
 * A seeded step of elementwise operations, views, folds and updates, which turns tensors into as
 * many of the same shapes. Its values stay of order 1, so that rounding errors do not grow.
 */
final class RandomProgram implements Function<List<Tensor>, List<Tensor>> {
  private final long seed;

  RandomProgram(long seed) {
    this.seed = seed;
  }

  List<Tensor> inputs(World world) {
    SplittableRandom random = new SplittableRandom(~seed);
    long[] shape =
        random.longs(random.nextInt(1, 4), 1, random.nextInt(4) == 0 ? 30 : 10).toArray();
    List<Distribution> spreads = Spreads.of(world.size(), shape);
    Distribution usual = Distribution.split(world.size(), random.nextInt(shape.length), shape);
    List<Tensor> inputs = new ArrayList<>();
    for (int i = random.nextInt(1, 4); i > 0; i--) {
      Distribution other = spreads.get(random.nextInt(spreads.size()));
      inputs.add(
          world
              .distributed(random.nextInt(4) == 0 ? other : usual)
              .random(seed + i)
              .uniform(shape));
    }
    return inputs;
  }

  @Override
  public List<Tensor> apply(List<Tensor> inputs) {
    SplittableRandom random = new SplittableRandom(seed);
    List<Tensor> made = new ArrayList<>(inputs);
    for (int i = random.nextInt(2, 14); i > 0; i--) {
      made.add(next(random, pick(random, made), pick(random, made)));
    }
    return inputs.stream()
        .map(input -> random.nextInt(5) == 0 ? input : pick(random, made))
        .map(
            result ->
                random.nextBoolean()
                    ? result.redistribute(inputs.getFirst().distribution())
                    : result)
        .toList();
  }

  private static Tensor pick(SplittableRandom random, List<Tensor> made) {
    return made.get(random.nextInt(random.nextInt(made.size()), made.size()));
  }

  private static Tensor next(SplittableRandom random, Tensor x, Tensor y) {
    int axis = random.nextInt(x.ndim());
    long extent = x.extent(axis);
    long count = random.nextLong(1, extent + 1);
    Index here = window(random, x, axis, count);
    Index there = window(random, x, axis, count);
    Index row = along(axis, Index.at(random.nextLong(extent)));
    return switch (random.nextInt(22)) {
      case 0 -> x.add(y).mul(0.5);
      case 1 -> Elementwise.sin(x.mul(y).add(x));
      case 2 -> Elementwise.maximum(x, y.mul(0.9));
      case 3 ->
          Shapes.roll(x, random.nextInt(-2, 3), axis)
              .add(Shapes.roll(x, 1, random.nextInt(x.ndim())))
              .div(2);
      case 4 -> Shapes.flip(x, axis).sub(y).mul(0.5);
      case 5 -> x.with(here, x.get(there).add(y.get(here)).mul(0.5));
      case 6 -> x.with(here, y.get(there));
      case 7 -> x.with(here, Elementwise.cos(x.get(here)));
      case 8 -> x.with(row, x.get(along(axis, Index.at(0))).mul(0.5));
      case 9 -> Indexing.with(x, row, 0.25);
      case 10 -> x.sub(Reductions.mean(x, true, axis));
      case 11 -> Elementwise.exp(x).div(Reductions.sum(Elementwise.exp(x), true, axis));
      case 12 -> x.mul(0.5).add(y.mean().mul(0.3)).sub(x.max().mul(0.2));
      case 13 -> Elementwise.tanh(x.add(Shapes.expandDims(y.sum(axis), axis)));
      case 14 -> x.div(Reductions.std(x, 0, true, axis).add(1));
      case 15 ->
          Elementwise.tanh(
              Shapes.expandDims(x, axis).sub(Shapes.expandDims(y, axis + 1)).sum(axis));
      case 16 -> x.transpose().mul(y.transpose()).transpose();
      case 17 -> Elementwise.map(x, Math::atan).add(Shapes.expandDims(y.get(row), axis)).mul(0.5);
      case 18 -> Reductions.cumulativeSum(x, axis).div(extent).resplit(axis);
      case 19 -> x.reshape(-1).mul(0.9).reshape(x.shape()).add(x.world().onesLike(y)).mul(0.5);
      case 20 -> Elementwise.real(Elementwise.exp(Elementwise.complex(x, y))).mul(0.3);
      default ->
          Elementwise.tanh(
              Shapes.expandDims(x.mul(y).matmul(x.world().linspace(0, 1, x.extent(-1))), -1)
                  .add(x));
    };
  }

  private static Index window(SplittableRandom random, Tensor x, int axis, long count) {
    long step = 2 * count <= x.extent(axis) && random.nextInt(4) == 0 ? 2 : 1;
    long start = random.nextLong(x.extent(axis) - step * (count - 1));
    return along(axis, Index.range(start, start + step * count, step));
  }

  private static Index along(int axis, Index index) {
    return Index.of(Index.of(":,".repeat(axis)), index);
  }
}
