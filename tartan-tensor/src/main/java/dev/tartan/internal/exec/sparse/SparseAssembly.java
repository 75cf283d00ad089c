package dev.tartan.internal.exec.sparse;

import dev.tartan.array.Duplicates;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.sparse.AxisLists;
import dev.tartan.array.internal.sparse.EntryList;
import dev.tartan.array.internal.sparse.Scalar;
import dev.tartan.array.internal.sparse.SparseBlock;
import dev.tartan.array.internal.sparse.SparseBlocks;
import dev.tartan.array.internal.sparse.Tuples;
import dev.tartan.internal.exec.common.RankWorld;
import dev.tartan.internal.exec.common.Temporaries;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.internal.Distributions;
import java.util.Arrays;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Makes sparse tensors of entries that may lie on any rank. All of it is collective. */
public final class SparseAssembly {
  private SparseAssembly() {}

  /**
   * The tensor of all ranks' entries, with fill 0. It may share their arrays.
   *
   * @param global this rank's coordinates, in any order; their shape is the tensor's
   * @param rule null if the entries are known to be distinct
   * @param target null to balance the entries
   */
  public static SparseShard build(
      RankWorld world,
      Tuples global,
      Strided values,
      @Nullable Duplicates rule,
      @Nullable Distribution target) {
    Distribution chosen =
        target != null
            ? target
            : SparseBalance.choose(world::meet, global, AxisLists.range(0, global.ndim()));
    EntryList arrived = EntryRouting.deliver(world::meet, new EntryList(global, values), chosen);
    Supplier<SparseBlock> block =
        () -> shard(arrived, rule == null ? Duplicates.REFUSE : rule, chosen, world.rank());
    return SparseShard.compute(
        world,
        chosen,
        Scalar.zero(values.dtype()),
        rule == Duplicates.REFUSE ? () -> world.fallible(block) : block);
  }

  private static SparseBlock shard(
      EntryList arrived, Duplicates rule, Distribution distribution, int rank) {
    return SparseBlocks.of(
        ShardCoordinates.toLocal(arrived.tuples(), distribution, rank).narrowed(),
        arrived.values(),
        rule,
        local -> {
          long[] global = new long[local.length];
          Arrays.setAll(global, axis -> distribution.indices(rank, axis).global(local[axis]));
          return global;
        });
  }

  /**
   * The tensor of a source's entries, moved to distinct new coordinates. They stay on their ranks
   * if every axis that is cut survives, and are balanced afresh otherwise.
   *
   * @param survivors for each new axis, the source's axis whose coordinates it keeps, or -1
   * @param move works on the coordinates of the whole tensor, and does not communicate
   */
  static SparseShard rearrange(
      SparseShard source, long[] shape, int[] survivors, UnaryOperator<EntryList> move) {
    RankWorld world = source.world();
    Distribution old = source.distribution();
    Distribution kept = Distribution.replicated(old.mesh(), shape);
    for (int axis = 0; axis < shape.length; axis++) {
      kept = survivors[axis] < 0 ? kept : kept.with(axis, old.placement(survivors[axis]));
    }
    int[] lost = AxisLists.without(AxisLists.range(0, old.ndim()), survivors);
    if (Distributions.meshAxesOf(old, lost).length == 0) {
      Distribution target = kept;
      return SparseShard.compute(
          world,
          target,
          source.fill(),
          () -> shard(move.apply(source.globalEntries()), Duplicates.REFUSE, target, world.rank()));
    }
    return Temporaries.freed(
        () -> {
          EntryList moved = move.apply(primaryEntries(source));
          return build(world, moved.tuples(), moved.values(), null, null).withFill(source.fill());
        });
  }

  /** This rank's entries in the tensor's coordinates, or none if a lower rank holds the same. */
  static EntryList primaryEntries(SparseShard tensor) {
    EntryList entries = tensor.globalEntries();
    boolean primary = Distributions.isPrimary(tensor.distribution(), tensor.world().rank());
    return primary ? entries : entries.range(0, 0);
  }
}
