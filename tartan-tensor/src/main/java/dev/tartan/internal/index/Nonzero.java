package dev.tartan.internal.index;

import dev.tartan.Tensor;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.index.Masks;
import dev.tartan.array.internal.index.Sequences;
import dev.tartan.internal.DenseTensor;
import dev.tartan.internal.shape.Reshape;
import dev.tartan.internal.shape.Splits;
import dev.tartan.internal.shape.Temporaries;
import java.util.ArrayList;
import java.util.List;

/** Lists the elements that are not zero. Each rank lists those of its own block. */
public final class Nonzero {
  private Nonzero() {}

  /** Returns their row-major positions. */
  public static DenseTensor flat(DenseTensor tensor) {
    return Temporaries.freed(
        () -> {
          DenseTensor flat = Reshape.flat(tensor);
          if (flat.isReplicated()) {
            return DenseTensor.replicated(flat.world(), Masks.positions(flat.shard(), 0));
          }
          DenseTensor split = Splits.along(flat, 0);
          long first = split.distribution().indices(split.world().rank(), 0).first();
          Strided mine = split.world().comm().agree(() -> Masks.positions(split.shard(), first));
          return Splits.join(split.world(), mine, 0);
        });
  }

  /** Returns their indices along each axis. */
  public static List<Tensor> byAxis(DenseTensor tensor) {
    if (tensor.ndim() == 0) {
      throw new IllegalArgumentException("nonzero needs a tensor with at least one axis");
    }
    DenseTensor flat = flat(tensor);
    if (tensor.ndim() == 1) {
      return List.of(flat);
    }
    List<Tensor> indices = new ArrayList<>();
    for (int axis = 0; axis < tensor.ndim(); axis++) {
      long inner = Splits.inner(tensor.shape(), axis);
      long extent = tensor.extent(axis);
      indices.add(
          flat.withShard(
              Temporaries.shard(
                  flat, () -> Sequences.map(flat.shard(), at -> at / inner % extent))));
    }
    return List.copyOf(indices);
  }
}
