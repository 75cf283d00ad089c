package dev.tartan.internal.create;

import dev.tartan.Tensor;
import dev.tartan.array.DType;
import dev.tartan.array.NdArray;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.JavaArrays;
import dev.tartan.array.internal.MemoryScope;
import dev.tartan.array.internal.Strided;
import dev.tartan.internal.DenseTensor;
import dev.tartan.internal.RankWorld;
import dev.tartan.internal.SparseTensor;
import dev.tartan.internal.shape.Splits;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.IndexRuns;
import dev.tartan.layout.internal.Distributions;
import java.util.Optional;

/** Copies tensors out. A sparse one comes out with its fill written in. */
public final class Export {
  private Export() {}

  /** Returns a 0-d tensor's element without communicating. */
  public static Strided scalar(Tensor tensor) {
    if (tensor.ndim() != 0) {
      throw new IllegalArgumentException(
          "only a 0-d tensor is a number, and this one has shape %s; index or reduce it first"
              .formatted(Axes.format(tensor.shape())));
    }
    return switch (tensor) {
      case DenseTensor dense -> dense.shard();
      case SparseTensor sparse -> sparse.block().toDense(sparse.fillValue());
    };
  }

  public static Object toArray(Tensor tensor, DType dtype) {
    if (tensor.dtype().isComplex()) {
      throw new IllegalArgumentException(
          tensor.dtype() + " values are not real numbers; take their real and imag parts first");
    }
    if (Distributions.elements(tensor.distribution()) > JavaArrays.MAX_LENGTH) {
      throw new IllegalArgumentException(
          "a tensor of shape " + Axes.format(tensor.shape()) + " does not fit in a Java array");
    }
    try (MemoryScope _ = MemoryScope.open()) {
      return JavaArrays.toArray(Splits.whole(dense(tensor)), dtype);
    }
  }

  public static NdArray allGather(Tensor tensor) {
    return Import.copy(dense(tensor), Factory.replicated(RankWorld.of(tensor.world()))).shard();
  }

  public static Optional<NdArray> gather(Tensor tensor, int root) {
    RankWorld world = RankWorld.of(tensor.world());
    requireRank(world, root);
    Distribution target =
        tensor.ndim() == 0
            ? tensor.distribution()
            : Splits.onRank(world.size(), root, tensor.shape());
    NdArray copy = Import.copy(dense(tensor), Factory.distributed(world, target)).shard();
    return world.rank() == root ? Optional.of(copy) : Optional.empty();
  }

  public static long[] offsets(Tensor tensor) {
    return Distributions.indices(tensor.distribution(), tensor.world().rank()).stream()
        .mapToLong(IndexRuns::first)
        .toArray();
  }

  /** Returns the tensor itself, or a dense copy of a sparse one. */
  public static DenseTensor dense(Tensor tensor) {
    return (DenseTensor) tensor.toDense();
  }

  static void requireRank(RankWorld world, int rank) {
    if (rank < 0 || rank >= world.size()) {
      throw new IllegalArgumentException("there is no rank " + rank + " among " + world.size());
    }
  }
}
