package dev.tartan.internal.exec.dense;

import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.Strides;
import dev.tartan.internal.exec.common.RankWorld;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.IndexRuns;
import dev.tartan.layout.Placement;
import dev.tartan.layout.internal.Transfer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Moves dense tensors from any distribution to any other. A source may be any view, so a transpose
 * happens in the packing. Everything here is collective.
 */
public final class Redistribution {
  private Redistribution() {}

  /** The same values in another distribution; a view if each rank has its new shard as one box. */
  public static DenseShard to(DenseShard tensor, Distribution target) {
    DenseShard view = view(tensor, target);
    return view != null ? view : transfer(tensor, Transfer.of(tensor.distribution(), target));
  }

  /** A new contiguous tensor, of which the transfer's target box is filled. */
  public static DenseShard transfer(DenseShard tensor, Transfer transfer) {
    RankWorld world = tensor.world();
    Strided shard = world.newShard(tensor.dtype(), transfer.target());
    copy(world, transfer, tensor.array(), shard);
    return new DenseShard(world, transfer.target(), shard);
  }

  /**
   * Fills the transfer's box in a shard of the same type, which {@code source} does not overlap.
   */
  public static void copy(RankWorld world, Transfer transfer, Strided source, Strided target) {
    if (source.dtype() != target.dtype()) {
      throw new IllegalArgumentException("cannot move " + source + " into " + target);
    }
    Schedule.of(world, transfer).copy(source, target);
  }

  /** The tensor in another distribution without copying, or null on all ranks. Not collective. */
  static @Nullable DenseShard view(DenseShard tensor, Distribution target) {
    Distribution source = tensor.distribution();
    if (source.equals(target)) {
      return tensor;
    }
    RankWorld world = tensor.world();
    if (world.size() == 1
        && Arrays.equals(source.shape(), target.shape())
        && target.mesh().size() == 1) {
      return new DenseShard(world, target, tensor.array());
    }
    if (!Schedule.of(world, Transfer.of(source, target)).isLocal()) {
      return null;
    }
    for (int axis = 0; axis < source.ndim(); axis++) {
      Placement from = source.placement(axis);
      Placement to = target.placement(axis);
      if (!from.equals(to) && (isDealt(from) || isDealt(to))) {
        return null;
      }
    }
    return new DenseShard(world, target, ownBox(tensor, target));
  }

  private static boolean isDealt(Placement placement) {
    return placement.kind() == Placement.Kind.CYCLIC && placement.parts() > 1;
  }

  private static Strided ownBox(DenseShard tensor, Distribution target) {
    int rank = tensor.world().rank();
    Strided box = tensor.array();
    for (int axis = 0; axis < target.ndim(); axis++) {
      IndexRuns wants = target.indices(rank, axis);
      if (wants.size() == 0) {
        // The other axes need not lie within the old shard, but it must still be released with it.
        return box.view(Strides.rowMajor(target.localShape(rank)));
      }
      long start = tensor.distribution().indices(rank, axis).countBelow(wants.first());
      box = box.slice(axis, start, start + wants.size());
    }
    return box;
  }
}
