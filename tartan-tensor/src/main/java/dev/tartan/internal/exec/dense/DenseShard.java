package dev.tartan.internal.exec.dense;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.sparse.Scalar;
import dev.tartan.internal.exec.common.RankWorld;
import dev.tartan.internal.exec.common.Shard;
import dev.tartan.internal.op.Require;
import dev.tartan.internal.op.Storage;
import dev.tartan.internal.op.Value;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.internal.Distributions;
import dev.tartan.layout.internal.Transfer;
import java.util.Arrays;
import java.util.List;

/** A dense tensor as one rank holds it. The array may be any strided view, and is never written. */
public final class DenseShard implements Shard {
  private final RankWorld world;
  private final Distribution distribution;
  private final Strided array;

  public DenseShard(RankWorld world, Distribution distribution, Strided array) {
    assert Arrays.equals(array.shape(), distribution.localShape(world.rank()))
        : array + " is not rank " + world.rank() + "'s part of " + distribution;
    this.world = world;
    this.distribution = distribution;
    this.array = array;
  }

  /** Returns a value that is known to be computed and dense. */
  public static DenseShard of(Value value) {
    if (value.isTiled()) {
      throw Require.notDense(value, "this operation");
    }
    return (DenseShard) value;
  }

  /** Wraps an array that is the same on every rank. */
  public static DenseShard replicated(RankWorld world, Strided whole) {
    return new DenseShard(world, Distribution.replicated(world.size(), whole.shape()), whole);
  }

  /** Returns a shard whose contents the caller must write before anyone else sees it. */
  public static DenseShard empty(RankWorld world, Distribution distribution, DType dtype) {
    return new DenseShard(world, distribution, world.newShard(dtype, distribution));
  }

  public static DenseShard filled(RankWorld world, Distribution distribution, Scalar value) {
    DenseShard shard = empty(world, distribution, value.dtype());
    shard.array.copyFrom(value.toArray());
    return shard;
  }

  public Strided array() {
    return array;
  }

  /** Returns a shard of the same world and distribution with other values. */
  public DenseShard withArray(Strided values) {
    return new DenseShard(world, distribution, values);
  }

  /** Returns the same values in another distribution, as a view if possible. Collective. */
  public DenseShard movedTo(Distribution target) {
    return Redistribution.to(this, target);
  }

  /** As {@link #movedTo}, but the result is contiguous and shares no memory with this. */
  public DenseShard copiedTo(Distribution target) {
    return Redistribution.transfer(this, Transfer.of(distribution, target));
  }

  /** Returns a view with its axes in another order. Each takes its placement along. */
  public DenseShard transposed(int... order) {
    return new DenseShard(
        world, Distributions.permute(distribution, order), array.transpose(order));
  }

  @Override
  public RankWorld world() {
    return world;
  }

  @Override
  public DType dtype() {
    return array.dtype();
  }

  @Override
  public Distribution distribution() {
    return distribution;
  }

  @Override
  public Storage storage() {
    return Storage.DENSE;
  }

  @Override
  public Scalar fill() {
    return Scalar.zero(dtype());
  }

  @Override
  public List<Strided> arrays() {
    return List.of(array);
  }

  @Override
  public double weight() {
    return Distributions.largestShard(distribution) * dtype().byteSize();
  }

  @Override
  public Strided scalar() {
    return array;
  }

  @Override
  public DenseShard relabelled(RankWorld host, Distribution layout) {
    return new DenseShard(host, layout, array);
  }

  @Override
  public String toString() {
    return "Tensor(" + dtype() + ", " + Axes.format(shape()) + ", " + distribution + ")";
  }
}
