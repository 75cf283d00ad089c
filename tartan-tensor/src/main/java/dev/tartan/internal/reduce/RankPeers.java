package dev.tartan.internal.reduce;

import dev.tartan.array.DType;
import dev.tartan.array.Monoid;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.array.internal.reduce.Folds;
import dev.tartan.array.internal.reduce.Peers;
import dev.tartan.comm.Communicator;
import dev.tartan.internal.RankWorld;
import dev.tartan.internal.move.MeshComms;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.IndexRuns;
import dev.tartan.layout.internal.Distributions;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The ranks that hold the other parts of some axes of this rank's shard. */
public final class RankPeers implements Peers {
  /** From this many results a rank, agreeing that they fit costs little beside computing them. */
  private static final double AGREED_RESULTS = 1 << 14;

  private final RankWorld world;
  private final Distribution distribution;
  private final IndexRuns[] indices;
  private final @Nullable Communicator group;
  private final boolean large;

  /** Whether a failure on another rank is still looked for before each exchange. */
  private boolean watching;

  private RankPeers(RankWorld world, Distribution distribution, int[] axes) {
    this.world = world;
    this.distribution = distribution;
    indices = new IndexRuns[distribution.ndim()];
    double results = 1;
    int parts = 1;
    for (int axis = 0, next = 0; axis < indices.length; axis++) {
      indices[axis] = distribution.indices(world.rank(), axis);
      if (next < axes.length && axes[next] == axis) {
        parts *= distribution.placement(axes[next++]).parts();
      } else {
        results *= (double) distribution.placement(axis).largestPart();
      }
    }
    large = world.size() > 1 && results >= AGREED_RESULTS;
    group =
        parts == 1
            ? null
            : MeshComms.along(
                world, distribution.mesh(), Distributions.meshAxesOf(distribution, axes));
  }

  /** Returns the peers along ascending axes. Collective. */
  public static RankPeers of(RankWorld world, Distribution distribution, int[] axes) {
    return new RankPeers(world, distribution, axes);
  }

  /**
   * Runs work that alternates between this rank's own steps and exchanges with these peers. If a
   * step of a large reduction fails on one rank, all ranks throw before the next exchange.
   */
  Strided together(Supplier<Strided> work) {
    watching = large;
    Strided result;
    try {
      result = work.get();
    } catch (RuntimeException failure) {
      if (watching) {
        // Meets the other ranks' next checkpoint.
        world.comm().agree(() -> rethrow(failure));
      }
      throw failure;
    }
    checkpoint();
    return result;
  }

  private static void rethrow(RuntimeException failure) {
    throw failure;
  }

  private void checkpoint() {
    if (watching) {
      watching = false;
      world.comm().agree(() -> {});
      watching = true;
    }
  }

  @Override
  public long extent(int axis) {
    return distribution.extent(axis);
  }

  @Override
  public long globalIndex(int axis, long local) {
    return indices[axis].global(local);
  }

  @Override
  public Strided combine(Op op, Strided partial) {
    if (group == null) {
      return partial;
    }
    Monoid monoid = monoid(op, partial.dtype());
    checkpoint();
    if (monoid == null) {
      Strided parts = group.allGather(partial.insertAxis(0));
      return Folds.fold(op, parts, 0).select(0, 0);
    }
    return group.reduction(partial, monoid).inPlace().toAll();
  }

  @Override
  public boolean anywhere(boolean condition) {
    checkpoint();
    return world.comm().allReduce(condition, Monoid.OR);
  }

  /** Returns the monoid that does what the operation does, if there is one. */
  private static @Nullable Monoid monoid(Op op, DType dtype) {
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
