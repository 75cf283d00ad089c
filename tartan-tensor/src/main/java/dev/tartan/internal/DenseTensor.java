package dev.tartan.internal;

import dev.tartan.Tensor;
import dev.tartan.array.DType;
import dev.tartan.array.NdArray;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.Strided;
import dev.tartan.internal.move.Redistribution;
import dev.tartan.layout.Distribution;
import java.util.Arrays;

/** A dense tensor as one rank holds it. The shard may be any strided view, and is never written. */
public final class DenseTensor implements Tensor {
  private final RankWorld world;
  private final Distribution distribution;
  private final Strided shard;

  public DenseTensor(RankWorld world, Distribution distribution, Strided shard) {
    assert Arrays.equals(shard.shape(), distribution.localShape(world.rank()))
        : shard + " is not rank " + world.rank() + "'s part of " + distribution;
    this.world = world;
    this.distribution = distribution;
    this.shard = shard;
  }

  /** Wraps an array that is the same on every rank. */
  public static DenseTensor replicated(RankWorld world, Strided whole) {
    return new DenseTensor(world, Distribution.replicated(world.size(), whole.shape()), whole);
  }

  /** Returns {@code tensor} as a dense one, or refuses it in the name of {@code operation}. */
  public static DenseTensor require(Tensor tensor, String operation) {
    return switch (tensor) {
      case DenseTensor dense -> dense;
      case SparseTensor _ ->
          throw new IllegalArgumentException(
              operation + " takes no sparse tensor; call toDense() on it first");
    };
  }

  public Strided shard() {
    return shard;
  }

  /** Returns a tensor of the same world and distribution with other values. */
  public DenseTensor withShard(Strided values) {
    return new DenseTensor(world, distribution, values);
  }

  @Override
  public RankWorld world() {
    return world;
  }

  @Override
  public DType dtype() {
    return shard.dtype();
  }

  @Override
  public Distribution distribution() {
    return distribution;
  }

  @Override
  public NdArray local() {
    return shard.asReadOnly();
  }

  @Override
  public DenseTensor redistribute(Distribution target) {
    return Redistribution.to(this, target);
  }

  @Override
  public boolean isSparse() {
    return false;
  }

  @Override
  public SparseTensor toSparse() {
    return SparseTensor.fromDense(this);
  }

  @Override
  public DenseTensor toDense() {
    return this;
  }

  @Override
  public double fill() {
    return 0;
  }

  @Override
  public Tensor withFill(double fill) {
    throw hasNoFill();
  }

  @Override
  public Tensor withFill(long fill) {
    throw hasNoFill();
  }

  private static IllegalArgumentException hasNoFill() {
    return new IllegalArgumentException(
        "withFill needs a sparse tensor, as a dense one stores every entry; call toSparse() first");
  }

  @Override
  public String toString() {
    return "Tensor(" + dtype() + ", " + Axes.format(shape()) + ", " + distribution + ")";
  }
}
