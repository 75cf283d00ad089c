package dev.tartan.internal.index;

import dev.tartan.Tensor;
import dev.tartan.array.DType;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.index.Sequences;
import dev.tartan.internal.DenseTensor;
import dev.tartan.internal.move.Worlds;
import dev.tartan.internal.shape.Splits;
import dev.tartan.internal.shape.Temporaries;
import java.util.List;

/** Checks the operands of operations that take indices, alike on all ranks. */
public final class Operands {
  private Operands() {}

  /** Returns the tensors in one world, refusing sparse ones. */
  public static List<DenseTensor> dense(String operation, Tensor... tensors) {
    return Worlds.common(List.of(tensors)).stream()
        .map(tensor -> DenseTensor.require(tensor, operation))
        .toList();
  }

  public static void requireReal(Tensor tensor, String operation) {
    if (tensor.dtype().isComplex()) {
      throw new IllegalArgumentException(operation + " takes real numbers, not " + tensor.dtype());
    }
  }

  public static void requireIntegers(Tensor tensor, String role) {
    if (!tensor.dtype().isInteger()) {
      throw new IllegalArgumentException(
          role + " must have an integer type, not " + tensor.dtype());
    }
  }

  /** Returns the least and greatest element, the wrong way round if there are none. Collective. */
  public static long[] bounds(DenseTensor integers) {
    long[] bounds = Sequences.bounds(integers.shard());
    if (!Splits.isLocal(integers)) {
      long[] all = integers.world().comm().allGather(bounds);
      for (int at = 0; at < all.length; at += 2) {
        bounds[0] = Math.min(bounds[0], all[at]);
        bounds[1] = Math.max(bounds[1], all[at + 1]);
      }
    }
    return bounds;
  }

  /** Returns positions on an axis as INT64 counted from its start, checking them. Collective. */
  public static DenseTensor positions(DenseTensor indices, long extent, int axis) {
    long[] bounds = bounds(indices);
    if (indices.size() > 0) {
      Axes.index(bounds[0], extent, axis);
      Axes.index(bounds[1], extent, axis);
    }
    return indices.withShard(
        Temporaries.shard(
            indices,
            () ->
                bounds[0] < 0
                    ? Sequences.map(indices.shard(), index -> index + (index >> 63 & extent))
                    : indices.shard().as(DType.INT64)));
  }
}
