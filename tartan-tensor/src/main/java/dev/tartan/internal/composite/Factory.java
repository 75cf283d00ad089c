package dev.tartan.internal.composite;

import dev.tartan.array.DType;
import dev.tartan.array.NdArray;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.JavaArrays;
import dev.tartan.array.internal.Raw;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.index.RunFiller;
import dev.tartan.array.internal.sparse.Scalar;
import dev.tartan.internal.exec.common.Operation;
import dev.tartan.internal.exec.common.RankWorld;
import dev.tartan.internal.exec.dense.DenseShard;
import dev.tartan.internal.exec.dense.rules.Import;
import dev.tartan.internal.op.Create;
import dev.tartan.internal.op.Interpreters;
import dev.tartan.internal.op.Opaque;
import dev.tartan.internal.op.Ranks;
import dev.tartan.internal.op.Value;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.internal.Distributions;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Makes dense tensors in a chosen distribution. */
public record Factory(RankWorld world, Choice choice) {
  /** What the user said about the distribution. */
  public sealed interface Choice {}

  record Automatic() implements Choice {}

  record Split(int axis) implements Choice {}

  record Replicated() implements Choice {}

  record Exact(Distribution distribution) implements Choice {}

  public static Factory automatic(Ranks world) {
    return new Factory((RankWorld) world, new Automatic());
  }

  public static Factory split(Ranks world, int axis) {
    return new Factory((RankWorld) world, new Split(axis));
  }

  public static Factory replicated(Ranks world) {
    return new Factory((RankWorld) world, new Replicated());
  }

  public static Factory distributed(Ranks world, Distribution distribution) {
    if (distribution.mesh().size() != world.size()) {
      throw new IllegalArgumentException(
          "the distribution %s needs %d ranks, but this world has %d"
              .formatted(distribution, distribution.mesh().size(), world.size()));
    }
    return new Factory((RankWorld) world, new Exact(distribution));
  }

  /** Returns the distribution that the user chose, at this shape, if any was chosen. */
  public Optional<Distribution> chosen(long... shape) {
    return choice instanceof Automatic ? Optional.empty() : Optional.of(distributionFor(shape));
  }

  public Distribution distributionFor(long... shape) {
    if (choice instanceof Exact(Distribution exact)) {
      if (!Arrays.equals(exact.shape(), shape)) {
        throw new IllegalArgumentException(
            "this factory's distribution has shape %s, not %s"
                .formatted(Axes.format(exact.shape()), Axes.format(shape)));
      }
      return exact;
    }
    if (choice instanceof Split(int axis)) {
      return Distribution.split(world.size(), axis, shape);
    }
    return choice instanceof Automatic
        ? Distributions.automatic(world.size(), shape)
        : Distribution.replicated(world.size(), shape);
  }

  /** Returns this factory or, if it leaves the choice open, one for the model's distribution. */
  public Factory like(Value model) {
    boolean follows = choice instanceof Automatic && model.world().size() == world.size();
    return follows ? distributed(world, model.distribution()) : this;
  }

  public Value create(DType dtype, Create.Source source, long... shape) {
    return new Create(forDense(shape), dtype, source).in(world);
  }

  /** As {@link #distributionFor}, refusing a shape that no dense tensor can have. */
  public Distribution forDense(long... shape) {
    long _ = Axes.size(shape);
    return distributionFor(shape);
  }

  public Value filled(Scalar value, long... shape) {
    return create(value.dtype(), new Create.Constant(value), shape);
  }

  public Value generate(DType dtype, RunFiller filler, long... shape) {
    return create(dtype, new Create.Positions(filler, false), shape);
  }

  /** Copies a primitive array, which every rank passes alike. */
  public Value of(Object values, long... shape) {
    if (Interpreters.defers()) {
      return of(JavaArrays.copyOf(values, shape));
    }
    RunFiller copy =
        (address, first, count) ->
            JavaArrays.copyIn(values, (int) first, Raw.MEMORY.asSlice(address), (int) count);
    return generate(JavaArrays.dtypeOf(values), copy, JavaArrays.shapeFor(values, shape));
  }

  /** Copies an array, which every rank passes alike. */
  public Value of(Strided whole) {
    Distribution target = distributionFor(whole.shape());
    // A recording runs later, when the user may have written to the array.
    DenseShard source = DenseShard.replicated(world, Interpreters.defers() ? whole.copy() : whole);
    if (Interpreters.defers()) {
      return source.redistribute(target);
    }
    if (Interpreters.recording() != null) {
      // A tape must see elements come back that it saw leave.
      return new Opaque("of", List.of(source), null, Opaque.Reach.LOCAL, _ -> List.of(of(whole)))
          .on(world, List.of())
          .getFirst();
    }
    return Operation.run(world, List.of(source), () -> source.copiedTo(target));
  }

  public Value fromLocal(Strided shard) {
    return imported("fromLocal", () -> Import.shards(world, shard, false, this::joining));
  }

  public Value adoptLocal(Strided shard) {
    return imported("adoptLocal", () -> Import.shards(world, shard, true, this::joining));
  }

  private Distribution joining(List<long[]> shapes) {
    return switch (choice) {
      case Automatic() -> Import.joined(shapes, 0);
      case Split(int axis) -> Import.joined(shapes, axis);
      case Replicated() -> Distribution.replicated(world.size(), shapes.getFirst());
      case Exact(Distribution exact) -> exact;
    };
  }

  public Value fromRank(int root, @Nullable NdArray whole) {
    return imported("fromRank", () -> Import.fromRank(world, root, whole, this::distributionFor));
  }

  /**
   * Runs an operation that makes a tensor of what the ranks pass, and learns its shape from them.
   */
  public Value imported(String name, Supplier<Value> making) {
    return new Opaque(
            name, List.of(making), null, Opaque.Reach.COLLECTIVE, _ -> List.of(making.get()))
        .on(world, List.of())
        .getFirst();
  }
}
