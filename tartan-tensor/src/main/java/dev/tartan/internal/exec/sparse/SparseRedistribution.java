package dev.tartan.internal.exec.sparse;

import dev.tartan.array.Monoid;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.sparse.AxisLists;
import dev.tartan.array.internal.sparse.EntryList;
import dev.tartan.array.internal.sparse.SparseBlock;
import dev.tartan.array.internal.sparse.SparseBlocks;
import dev.tartan.internal.exec.common.MeshComms;
import dev.tartan.internal.exec.common.RankWorld;
import dev.tartan.internal.exec.common.Temporaries;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.internal.Distributions;
import dev.tartan.layout.internal.RankGroups;
import java.util.Arrays;
import java.util.function.Function;

/** Moves sparse blocks from any distribution to any other. All of it is collective. */
public final class SparseRedistribution {
  private static final int[] NO_AXES = {};

  private SparseRedistribution() {}

  /** The same entries in another distribution. */
  public static SparseShard to(SparseShard tensor, Distribution target) {
    if (target.equals(tensor.distribution())) {
      return tensor;
    }
    RankWorld world = tensor.world();
    requireFit(world, target, tensor.shape());
    SparseBlock moved = move(world, tensor.block(), tensor.distribution(), target);
    return SparseShard.of(world, target, moved, tensor.fill());
  }

  static void requireFit(RankWorld world, Distribution target, long[] shape) {
    if (target.mesh().size() != world.size() || !Arrays.equals(target.shape(), shape)) {
      throw new IllegalArgumentException(
          "the distribution %s does not fit a tensor of shape %s on %d ranks"
              .formatted(target, Axes.format(shape), world.size()));
    }
  }

  /** This rank's block of the same entries in another distribution. */
  public static SparseBlock move(
      RankWorld world, SparseBlock block, Distribution from, Distribution to) {
    if (world.size() == 1 || from.equals(to)) {
      return block;
    }
    if (!coversLocally(from, to)) {
      return route(world, block, from, NO_AXES, to, EntryList::toBlock);
    }
    int rank = world.rank();
    return Temporaries.freed(
        () ->
            ShardCoordinates.heldBy(toGlobal(block, from, rank), to, rank)
                .map(tuples -> ShardCoordinates.toLocal(tuples, to, rank))
                .toBlock());
  }

  /**
   * This rank's block of a sum in any distribution, from partial sums.
   *
   * @param summedMeshAxes those along which blocks are to be added; along the other mesh axes that
   *     {@code from} leaves unused, they are copies
   */
  public static SparseBlock reduce(
      RankWorld world,
      SparseBlock partial,
      Distribution from,
      int[] summedMeshAxes,
      Distribution to,
      Monoid monoid) {
    if (RankGroups.along(from.mesh(), summedMeshAxes).size() == 1) {
      return move(world, partial, from, to);
    }
    if (from.equals(to)) {
      return SparseCollectives.allReduce(
          () -> MeshComms.along(world, from.mesh(), summedMeshAxes), partial, monoid);
    }
    return route(
        world,
        partial,
        from,
        summedMeshAxes,
        to,
        arrived -> SparseBlocks.of(arrived.tuples(), arrived.values(), monoid));
  }

  private static SparseBlock route(
      RankWorld world,
      SparseBlock block,
      Distribution from,
      int[] summedMeshAxes,
      Distribution to,
      Function<EntryList, SparseBlock> finish) {
    int rank = world.rank();
    int[] copyAxes = AxisLists.without(Distributions.replicaAxes(from), summedMeshAxes);
    boolean sends = RankGroups.along(from.mesh(), copyAxes).member(rank) == 0;
    return Temporaries.freed(
        () -> {
          EntryList own = toGlobal(block, from, rank);
          EntryList arrived = EntryRouting.deliver(world::meet, sends ? own : own.range(0, 0), to);
          return finish.apply(arrived.map(each -> ShardCoordinates.toLocal(each, to, rank)));
        });
  }

  private static EntryList toGlobal(SparseBlock block, Distribution distribution, int rank) {
    return EntryList.of(block).map(local -> ShardCoordinates.toGlobal(local, distribution, rank));
  }

  /** Whether every rank has its new shard already. */
  private static boolean coversLocally(Distribution from, Distribution to) {
    return Arrays.stream(ShardCoordinates.cutAxes(from))
        .allMatch(axis -> from.placement(axis).equals(to.placement(axis)));
  }
}
