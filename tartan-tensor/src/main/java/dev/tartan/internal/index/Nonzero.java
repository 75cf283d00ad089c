package dev.tartan.internal.index;

import dev.tartan.Tensor;
import dev.tartan.array.DType;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.index.Masks;
import dev.tartan.array.internal.index.Sequences;
import dev.tartan.array.internal.index.Take;
import dev.tartan.array.internal.sparse.Indices;
import dev.tartan.array.internal.sparse.Tuples;
import dev.tartan.internal.DenseTensor;
import dev.tartan.internal.SparseTensor;
import dev.tartan.internal.create.Export;
import dev.tartan.internal.shape.Reshape;
import dev.tartan.internal.shape.Splits;
import dev.tartan.internal.shape.Temporaries;
import dev.tartan.internal.sparse.SparseBalance;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Lists the elements that are not zero. Each rank lists those of its own block. */
public final class Nonzero {
  private Nonzero() {}

  /** Returns their row-major positions. */
  public static DenseTensor flat(Tensor tensor) {
    if (tensor instanceof SparseTensor sparse && canListEntries(sparse)) {
      // Refuses a tensor whose positions pass 2^63.
      Axes.size(sparse.shape());
      return stored(SparseBalance.inRowMajorOrder(sparse), Tuples::linear);
    }
    return Temporaries.freed(
        () -> {
          DenseTensor flat = Reshape.flat(Export.dense(tensor));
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
  public static List<Tensor> byAxis(Tensor tensor) {
    if (tensor.ndim() == 0) {
      throw new IllegalArgumentException("nonzero needs a tensor with at least one axis");
    }
    if (tensor instanceof SparseTensor sparse && canListEntries(sparse)) {
      SparseTensor ordered = SparseBalance.inRowMajorOrder(sparse);
      return IntStream.range(0, tensor.ndim())
          .<Tensor>mapToObj(axis -> stored(ordered, tuples -> tuples.axis(axis)))
          .toList();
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

  private static boolean canListEntries(SparseTensor tensor) {
    return tensor.ndim() > 0 && tensor.fillValue().isZero();
  }

  /** Returns one coordinate of each stored entry, leaving out explicit zeros. */
  private static DenseTensor stored(SparseTensor ordered, Function<Tuples, Indices> coordinate) {
    Supplier<Strided> mine =
        () ->
            Take.slices(
                    coordinate.apply(ordered.globalTuples()).array(),
                    0,
                    Masks.positions(ordered.block().values(), 0))
                .as(DType.INT64);
    return Temporaries.freed(
        () -> Splits.join(ordered.world(), ordered.world().comm().agree(mine), 0));
  }
}
