package dev.tartan.internal.create;

import dev.tartan.Tensor;
import dev.tartan.TensorFactory;
import dev.tartan.World;
import dev.tartan.array.DType;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.Parallel;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.index.RunFiller;
import dev.tartan.internal.DenseTensor;
import dev.tartan.internal.RankWorld;
import dev.tartan.internal.shape.FlatRuns;
import dev.tartan.layout.Distribution;
import java.util.Arrays;
import java.util.Optional;

/** Makes tensors in a chosen distribution. */
public record Factory(RankWorld world, Choice choice) implements TensorFactory {
  private static final long GRAIN = 1 << 14;

  /** The largest shard of an even enough split, over the mean. */
  private static final double TOLERATED_IMBALANCE = 1.25;

  /** What the user said about the distribution. */
  public sealed interface Choice {}

  record Automatic() implements Choice {}

  record Split(int axis) implements Choice {}

  record Replicated() implements Choice {}

  record Exact(Distribution distribution) implements Choice {}

  public static Factory of(TensorFactory factory) {
    return switch (factory) {
      case Factory chosen -> chosen;
      case World world -> new Factory(RankWorld.of(world), new Automatic());
    };
  }

  public static Factory split(RankWorld world, int axis) {
    return new Factory(world, new Split(axis));
  }

  public static Factory replicated(RankWorld world) {
    return new Factory(world, new Replicated());
  }

  public static Factory distributed(RankWorld world, Distribution distribution) {
    if (distribution.mesh().size() != world.size()) {
      throw new IllegalArgumentException(
          "the distribution %s needs %d ranks, but this world has %d"
              .formatted(distribution, distribution.mesh().size(), world.size()));
    }
    return new Factory(world, new Exact(distribution));
  }

  /** Splits the first axis that the ranks can share about evenly, or else the longest. */
  public static Distribution automatic(int ranks, long... shape) {
    if (shape.length == 0) {
      return Distribution.replicated(ranks);
    }
    int longest = 0;
    for (int axis = 0; axis < shape.length; axis++) {
      double mean = (double) shape[axis] / ranks;
      if (Math.ceil(mean) <= TOLERATED_IMBALANCE * mean) {
        return Distribution.split(ranks, axis, shape);
      }
      longest = shape[axis] > shape[longest] ? axis : longest;
    }
    return Distribution.split(ranks, longest, shape);
  }

  /** Returns the distribution that the user chose, at this shape, if any was chosen. */
  public Optional<Distribution> chosen(long... shape) {
    return choice instanceof Automatic ? Optional.empty() : Optional.of(distributionFor(shape));
  }

  public Distribution distributionFor(long... shape) {
    return switch (choice) {
      case Automatic() -> automatic(world.size(), shape);
      case Split(int axis) -> Distribution.split(world.size(), axis, shape);
      case Replicated() -> Distribution.replicated(world.size(), shape);
      case Exact(Distribution exact) -> {
        if (!Arrays.equals(exact.shape(), shape)) {
          throw new IllegalArgumentException(
              "this factory's distribution has shape %s, not %s"
                  .formatted(Axes.format(exact.shape()), Axes.format(shape)));
        }
        yield exact;
      }
    };
  }

  /** Returns this factory or, if it leaves the choice open, one for the model's distribution. */
  public Factory like(Tensor model) {
    boolean follows = choice instanceof Automatic && model.world().size() == world.size();
    return follows ? distributed(world, model.distribution()) : this;
  }

  /** Returns a tensor whose contents the caller must write before anyone else sees it. */
  public DenseTensor allocate(DType dtype, long... shape) {
    Axes.size(shape);
    Distribution distribution = distributionFor(shape);
    return new DenseTensor(world, distribution, world.newShard(dtype, distribution));
  }

  public DenseTensor filled(Strided scalar, long... shape) {
    DenseTensor tensor = allocate(scalar.dtype(), shape);
    tensor.shard().copyFrom(scalar);
    return tensor;
  }

  public DenseTensor generate(DType dtype, RunFiller filler, long... shape) {
    DenseTensor tensor = allocate(dtype, shape);
    fill(tensor, filler);
    return tensor;
  }

  static void fill(DenseTensor tensor, RunFiller filler) {
    FlatRuns runs = new FlatRuns(tensor.distribution(), tensor.world().rank());
    long base = tensor.shard().address();
    int size = tensor.dtype().byteSize();
    Parallel.ranges(
        tensor.shard().size(),
        GRAIN,
        (from, to) ->
            runs.walk(
                from,
                to,
                (local, global, count) -> filler.fill(base + local * size, global, count)));
  }
}
