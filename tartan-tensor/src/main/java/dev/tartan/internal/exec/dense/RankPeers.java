package dev.tartan.internal.exec.dense;

import dev.tartan.array.DType;
import dev.tartan.array.Monoid;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.array.internal.reduce.Folds;
import dev.tartan.array.internal.reduce.Peers;
import dev.tartan.comm.Communicator;
import dev.tartan.internal.exec.common.MeshComms;
import dev.tartan.internal.exec.common.RankWorld;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.internal.Distributions;
import org.jspecify.annotations.Nullable;

/** The ranks that hold the other parts of some axes of this rank's shard. */
public final class RankPeers implements Peers {
  private final RankWorld world;
  private final Distribution distribution;
  private final int[] axes;
  private final boolean alone;

  public RankPeers(RankWorld world, Distribution distribution, int[] axes) {
    this.world = world;
    this.distribution = distribution;
    this.axes = axes;
    int parts = 1;
    for (int axis : axes) {
      parts *= distribution.placement(axis).parts();
    }
    this.alone = parts == 1;
  }

  @Override
  public long extent(int axis) {
    return distribution.extent(axis);
  }

  @Override
  public long globalIndex(int axis, long local) {
    return distribution.indices(world.rank(), axis).global(local);
  }

  @Override
  public Strided combine(Op op, Strided partial) {
    if (alone) {
      return partial;
    }
    Monoid monoid = monoid(op, partial.dtype());
    Communicator group =
        MeshComms.along(world, distribution.mesh(), Distributions.meshAxesOf(distribution, axes));
    if (monoid == null) {
      return Folds.fold(op, group.allGather(partial.insertAxis(0)), 0).select(0, 0);
    }
    return group.reduction(partial, monoid).inPlace().toAll();
  }

  /** Returns the built-in monoid that does what the operation does, if there is one. */
  public static @Nullable Monoid monoid(Op op, DType dtype) {
    return switch (op) {
      case ADD -> Monoid.SUM;
      case MULTIPLY -> Monoid.PRODUCT;
      case LOGICAL_AND -> Monoid.AND;
      case LOGICAL_OR -> Monoid.OR;
      case MINIMUM -> dtype.isComplex() ? null : Monoid.MIN;
      case MAXIMUM -> dtype.isComplex() ? null : Monoid.MAX;
      default -> null;
    };
  }
}
