package dev.tartan.internal.sort;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.array.internal.elementwise.Ufunc;
import dev.tartan.array.internal.index.Keyed;
import dev.tartan.array.internal.index.SortKeys;
import dev.tartan.internal.DenseTensor;
import dev.tartan.internal.index.AlongAxis;
import dev.tartan.internal.shape.Joining;
import dev.tartan.internal.shape.Reshape;
import dev.tartan.internal.shape.Splits;
import dev.tartan.internal.shape.Temporaries;
import dev.tartan.internal.shape.Transpose;
import dev.tartan.internal.shape.UnitAxes;
import java.util.ArrayList;
import java.util.List;

/**
 * Sorts the lanes of a tensor. Lanes that are whole are sorted where they lie; many cut lanes are
 * first dealt out whole; a few are each sorted by all ranks together.
 */
public final class Sorter {
  private final boolean givesPositions;
  private final boolean descending;

  private Sorter(boolean givesPositions, boolean descending) {
    this.givesPositions = givesPositions;
    this.descending = descending;
  }

  public static Sorter values(boolean descending) {
    return new Sorter(false, descending);
  }

  public static Sorter positions(boolean descending) {
    return new Sorter(true, descending);
  }

  /** Returns the sorted values or their positions, in the tensor's distribution. */
  public DenseTensor along(DenseTensor tensor, int axis) {
    int[] order = Transpose.moving(tensor.ndim(), tensor.ndim() - 1, axis);
    DenseTensor lanes = Transpose.view(tensor, order);
    return Temporaries.freed(
        () -> {
          DenseTensor sorted = tensor.dtype().isComplex() ? complex(lanes) : real(lanes);
          return Transpose.view(
              sorted.redistribute(lanes.distribution()), Transpose.inverse(order));
        });
  }

  private DenseTensor real(DenseTensor lanes) {
    if (lanes.distribution().placement(-1).parts() == 1 || lanes.size() == 0) {
      Keyed sorted = lanes.world().comm().agree(() -> sortedShard(lanes, 0));
      return lanes.withShard(Temporaries.shard(lanes, () -> result(sorted, lanes.dtype())));
    }
    long count = lanes.size() / lanes.extent(-1);
    if (count == 1) {
      return Reshape.dense(vector(Reshape.flat(lanes)), lanes.shape());
    }
    DenseTensor matrix = Reshape.dense(lanes, count, lanes.extent(-1));
    if (count >= lanes.world().size()) {
      return Reshape.dense(real(Splits.evenly(matrix, 0)), lanes.shape());
    }
    List<DenseTensor> rows = new ArrayList<>();
    for (long row = 0; row < count; row++) {
      rows.add(along((DenseTensor) UnitAxes.select(matrix, 0, row), 0));
    }
    return Reshape.dense((DenseTensor) Joining.stack(rows, 0), lanes.shape());
  }

  private DenseTensor vector(DenseTensor vector) {
    DenseTensor split = Splits.along(vector, 0);
    long[] boundaries = split.distribution().placement(0).boundaries();
    Keyed mine =
        split.world().comm().agree(() -> sortedShard(split, boundaries[split.world().rank()]));
    Keyed merged = GlobalMerge.of(split.world().comm(), mine, boundaries);
    return split.withShard(Temporaries.shard(split, () -> result(merged, split.dtype())));
  }

  private Keyed sortedShard(DenseTensor lanes, long firstPosition) {
    Keyed keyed =
        givesPositions
            ? Keyed.numbered(SortKeys.forComparing(lanes.shard(), descending), firstPosition)
            : new Keyed(SortKeys.reversible(lanes.shard(), descending), null);
    keyed.sort();
    return keyed;
  }

  private Strided result(Keyed sorted, DType dtype) {
    return givesPositions ? sorted.tagsOrKeys() : SortKeys.decode(sorted.keys(), dtype, descending);
  }

  /** Stable sorts by each criterion in turn, the weakest first. */
  private DenseTensor complex(DenseTensor lanes) {
    int last = lanes.ndim() - 1;
    Strided shard = lanes.shard();
    Sorter stable = positions(descending);
    DenseTensor order = stable.along(lanes.withShard(shard.imag()), last);
    for (Strided criterion : List.of(shard.real(), Ufunc.apply(Op.ISNAN, shard))) {
      DenseTensor reordered = AlongAxis.take(lanes.withShard(criterion), order, last);
      order = AlongAxis.take(order, stable.along(reordered, last), last);
    }
    return givesPositions ? order : AlongAxis.take(lanes, order, last);
  }
}
