package dev.tartan.internal.exec.dense.index;

import dev.tartan.array.DType;
import dev.tartan.array.Monoid;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.array.internal.elementwise.Ufunc;
import dev.tartan.array.internal.index.Sequences;
import dev.tartan.array.internal.index.Take;
import dev.tartan.internal.exec.common.RankWorld;
import dev.tartan.internal.exec.dense.DenseShard;
import dev.tartan.internal.exec.dense.shape.Reshape;
import dev.tartan.internal.exec.dense.shape.Splits;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.IndexRuns;
import dev.tartan.layout.Placement;
import dev.tartan.layout.internal.Distributions;
import org.jspecify.annotations.Nullable;

/** Copies out the slices at listed positions of one axis. */
public final class Taking {
  /** Every rank looks through so many positions faster than messages could bring them. */
  private static final long FEW_POSITIONS = 1 << 12;

  private Taking() {}

  /** Takes checked positions of any shape. */
  public static DenseShard of(DenseShard tensor, DenseShard positions, int axis) {
    long[] shape = Axes.splice(tensor.shape(), axis, axis + 1, positions.shape());
    return Reshape.of(along(tensor, Reshape.flat(positions), axis), shape);
  }

  /**
   * Returns the slice at one checked position, distributed as {@link #of} would, if a copy or a
   * small broadcast makes it; else null. Loops take such rows and columns in each step. Collective.
   */
  public static @Nullable DenseShard one(DenseShard tensor, DenseShard position, int axis) {
    if (position.ndim() > 0) {
      return null;
    }
    RankWorld world = tensor.world();
    Distribution source = tensor.distribution();
    Placement placement = source.placement(axis);
    long[] shape = Axes.splice(tensor.shape(), axis, axis + 1);
    long index = position.array().getLong();
    Distribution reblocked = Distributions.reblock(source, axis, 1);
    if (placement.parts() == 1) {
      DenseShard slice = DenseShard.empty(world, reblocked, tensor.dtype());
      slice.array().copyFrom(tensor.array().slice(axis, index, index + 1));
      return Reshape.of(slice, shape);
    }
    double bytes = Distributions.elements(reblocked) * tensor.dtype().byteSize();
    if (!Splits.isPlain(source, axis) || bytes >= RankWorld.AGREED_BYTES) {
      return null;
    }
    int owner = placement.partOfIndex(index);
    Strided slice = Strided.empty(tensor.dtype(), shape);
    if (world.rank() == owner) {
      slice.copyFrom(tensor.array().select(axis, placement.localIndex(index)));
    }
    world.meet().broadcastInto(slice, owner);
    return DenseShard.replicated(world, slice).movedTo(Reshape.distribution(reblocked, shape));
  }

  /** Takes a vector of checked INT64 positions. */
  public static DenseShard along(DenseShard tensor, DenseShard positions, int axis) {
    Distribution source = tensor.distribution();
    if (Splits.isLocal(tensor) && !positions.isReplicated()) {
      Distribution listed = positions.distribution();
      Distribution whole = Distribution.replicated(listed.mesh(), tensor.shape());
      return locally(tensor, positions.array(), axis, whole.with(axis, listed.placement(0)));
    }
    Placement placement = source.placement(axis);
    if (placement.parts() == 1) {
      Distribution result = Distributions.reblock(source, axis, positions.size());
      return locally(tensor, Splits.whole(positions), axis, result);
    }
    return Splits.isLocal(positions) && positions.size() <= FEW_POSITIONS
        ? fetchKnown(Splits.along(tensor, axis), positions.array(), axis)
        : fetch(Splits.along(tensor, axis), Splits.along(positions, 0), axis);
  }

  private static DenseShard locally(
      DenseShard tensor, Strided positions, int axis, Distribution result) {
    RankWorld world = tensor.world();
    Strided shard = Take.slices(tensor.array(), axis, positions);
    return new DenseShard(world, result, shard);
  }

  /** Each rank asks the owners for the slices at its own positions. */
  private static DenseShard fetch(DenseShard tensor, DenseShard positions, int axis) {
    RankWorld world = tensor.world();
    Distribution result =
        Distributions.reblock(
            tensor.distribution(), axis, positions.distribution().placement(0).boundaries());
    IndexRuns mine = tensor.distribution().indices(world.rank(), axis);
    long[] wanted = Sequences.bounds(positions.array());
    boolean atHome = wanted[0] >= mine.first() && wanted[1] < mine.first() + mine.size();
    if (world.meet().allReduce(atHome, Monoid.AND)) {
      return locally(tensor, local(positions.array(), mine), axis, result);
    }
    long[] boundaries = tensor.distribution().placement(axis).boundaries();
    Routing routing = Routing.byPosition(world, positions.array(), boundaries);
    return answered(tensor, axis, routing, routing.send(positions.array()), result);
  }

  /** Every rank has the whole list, so the owners send without being asked. */
  private static DenseShard fetchKnown(DenseShard tensor, Strided positions, int axis) {
    RankWorld world = tensor.world();
    long[] shares = Distribution.split(world.size(), 0, positions.size()).placement(0).boundaries();
    long[] boundaries = tensor.distribution().placement(axis).boundaries();
    Strided own = Routing.own(world, positions, boundaries);
    return answered(
        tensor,
        axis,
        Routing.known(world, positions, boundaries, shares, own),
        Take.slices(positions, 0, own),
        Distributions.reblock(tensor.distribution(), axis, shares));
  }

  private static DenseShard answered(
      DenseShard tensor, int axis, Routing routing, Strided asked, Distribution result) {
    RankWorld world = tensor.world();
    IndexRuns mine = tensor.distribution().indices(world.rank(), axis);
    int[] order = Axes.moving(tensor.ndim(), 0, axis);
    Strided answers =
        Take.slices(tensor.array(), axis, local(asked, mine)).transpose(order).contiguous();
    return new DenseShard(world, result, routing.reply(answers).transpose(Axes.inverse(order)));
  }

  /** Turns global positions within a rank's block into positions in its shard. */
  static Strided local(Strided positions, IndexRuns block) {
    return block.first() == 0
        ? positions
        : Ufunc.apply(Op.SUBTRACT, positions, Strided.scalar(DType.INT64, block.first()));
  }
}
