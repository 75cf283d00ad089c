package dev.tartan.internal.composite.krylov;

import static dev.tartan.array.DType.FLOAT64;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.sparse.Scalar;
import dev.tartan.internal.composite.Draws;
import dev.tartan.internal.composite.Factory;
import dev.tartan.internal.exec.common.Operation;
import dev.tartan.internal.exec.common.RankWorld;
import dev.tartan.internal.exec.dense.DenseShard;
import dev.tartan.internal.exec.dense.RankPeers;
import dev.tartan.internal.op.Value;
import dev.tartan.internal.op.Worlds;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.internal.Distributions;
import dev.tartan.linalg.internal.krylov.Space;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Dense tensors of one type and distribution, as the vectors of an iterative method. */
final class TensorSpace extends Space {
  private final RankWorld world;
  private final Distribution distribution;

  /** Takes the world and the distribution of a computed value. */
  TensorSpace(Value model, DType dtype) {
    this((RankWorld) model.world(), model.distribution(), dtype);
  }

  private TensorSpace(RankWorld world, Distribution distribution, DType dtype) {
    super(
        dtype,
        Axes.size(distribution.shape()),
        Axes.size(distribution.localShape(world.rank())),
        new RankPeers(world, distribution, IntStream.range(0, distribution.ndim()).toArray()));
    this.world = world;
    this.distribution = distribution;
  }

  RankWorld world() {
    return world;
  }

  long[] shape() {
    return distribution.shape();
  }

  TensorSpace withType(DType type) {
    return new TensorSpace(world, distribution, type);
  }

  TensorSpace replicatedIn(RankWorld host) {
    return new TensorSpace(host, Distribution.replicated(host.size(), shape()), dtype());
  }

  Value zeros() {
    return Factory.distributed(world, distribution).filled(Scalar.zero(dtype()), shape());
  }

  @Override
  protected Strided allocate(long count) {
    double largest = Distributions.largestShard(distribution) * (double) count;
    return Operation.run(world, List.of(), () -> world.allocate(largest, dtype(), count, length()));
  }

  @Override
  protected Strided draw(long seed) {
    Draws draws = new Draws(Factory.distributed(world, distribution), seed);
    return part(draws.normal(FLOAT64, shape()), "a random vector");
  }

  /** Returns a view of a rank's part as a tensor. */
  DenseShard tensor(Strided part) {
    return new DenseShard(world, distribution, part.reshape(distribution.localShape(world.rank())));
  }

  /** Returns a view of rows as a tensor with one more axis, in front. */
  DenseShard stack(Strided rows) {
    Distribution stacked = Distributions.insertAxis(distribution, 0, rows.extent(0));
    return new DenseShard(world, stacked, rows.reshape(stacked.localShape(world.rank())));
  }

  /** As {@link #stack}, with the new axis last. */
  DenseShard columns(Strided rows) {
    int ndim = distribution.ndim();
    return stack(rows).transposed(Axes.moving(ndim + 1, ndim, 0));
  }

  /** Returns this rank's part of a vector, in the space's type. It must not be written. */
  Strided part(Value vector, String role) {
    return part(vector, role, dtype());
  }

  Strided part(Value vector, String role, DType type) {
    return placed(vector, role, distribution, type).reshape(length());
  }

  /** Undoes {@link #stack}. */
  Strided rows(Value stack, String role) {
    long count = stack.extent(0);
    return placed(stack, role, Distributions.insertAxis(distribution, 0, count), dtype())
        .reshape(count, length());
  }

  private Strided placed(Value given, String role, Distribution target, DType type) {
    if (!Arrays.equals(given.shape(), target.shape())) {
      throw new IllegalArgumentException(
          "%s has shape %s, but must have shape %s"
              .formatted(role, Axes.format(given.shape()), Axes.format(target.shape())));
    }
    if (given.dtype().isComplex() && !type.isComplex()) {
      throw new IllegalArgumentException(
          role
              + " is complex, but the problem is real; give the operator or vector a complex type");
    }
    Value dense = given.computed(role).toDense();
    // A function of an operand from a smaller world takes a replicated vector there.
    Value here = dense.world().equals(world) ? dense : Worlds.visit(dense, world, world.size() > 1);
    return DenseShard.of(here.redistribute(target).astype(type)).array().contiguous();
  }
}
