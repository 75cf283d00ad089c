package dev.tartan.internal.exec.dense.rules;

import static java.util.Objects.requireNonNull;

import dev.tartan.array.DType;
import dev.tartan.array.NdArray;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.MemoryScope;
import dev.tartan.array.internal.Strided;
import dev.tartan.comm.Communicator;
import dev.tartan.internal.exec.common.MeshComms;
import dev.tartan.internal.exec.dense.DenseShard;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.Placement;
import dev.tartan.layout.internal.Distributions;
import java.util.Arrays;
import java.util.function.UnaryOperator;

/** Makes a tensor of what a user's function returns for each shard. */
public final class BlockMap {
  private BlockMap() {}

  /** Collective. */
  public static DenseShard apply(DenseShard x, UnaryOperator<NdArray> function) {
    Strided block =
        x.world()
            .fallible(
                () ->
                    checkedCopy(
                        x, MemoryScope.asUser(() -> function.apply(x.array().asReadOnly()))));
    Communicator comm = x.world().meet();
    Distribution result = x.distribution();
    requireAlike(comm, Arrays.asList(DType.values()).indexOf(block.dtype()), "types");
    for (int axis = 0; axis < x.ndim(); axis++) {
      if (result.placement(axis).isWhole()) {
        requireAlike(comm, block.extent(axis), "extents for axis " + axis);
        result = result.with(axis, Placement.whole(block.extent(axis)));
      }
    }
    if (Distributions.replicas(result) > 1) {
      // Replicas must have the same bits, whatever the function did.
      MeshComms.along(x.world(), result.mesh(), Distributions.replicaAxes(result))
          .broadcastInto(block, 0);
    }
    return new DenseShard(x.world(), result, block);
  }

  /** Copies, because the function may keep its result and write to it later. */
  private static Strided checkedCopy(DenseShard x, NdArray result) {
    Strided block = Strided.of(requireNonNull(result, "mapBlocks: the function returned null"));
    boolean fits = block.ndim() == x.ndim();
    for (int axis = 0; fits && axis < x.ndim(); axis++) {
      fits =
          x.distribution().placement(axis).isWhole()
              || block.extent(axis) == x.array().extent(axis);
    }
    if (!fits) {
      throw new IllegalArgumentException(
          ("mapBlocks: the function turned a shard of shape %s into %s, but must keep the number of"
                  + " axes and the extents of those cut in %s; fromLocal takes any shards")
              .formatted(
                  Axes.format(x.array().shape()), Axes.format(block.shape()), x.distribution()));
    }
    return block.copy();
  }

  private static void requireAlike(Communicator comm, long fact, String what) {
    if (Arrays.stream(comm.allGather(fact)).anyMatch(other -> other != fact)) {
      throw new IllegalArgumentException(
          "mapBlocks: the function returned different " + what + " on different ranks");
    }
  }
}
