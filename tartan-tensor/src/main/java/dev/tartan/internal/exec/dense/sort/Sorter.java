package dev.tartan.internal.exec.dense.sort;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.array.internal.elementwise.Ufunc;
import dev.tartan.array.internal.index.Keyed;
import dev.tartan.array.internal.index.SortKeys;
import dev.tartan.internal.exec.common.Temporaries;
import dev.tartan.internal.exec.dense.DenseShard;
import dev.tartan.internal.exec.dense.index.AlongAxis;
import dev.tartan.internal.exec.dense.shape.Joining;
import dev.tartan.internal.exec.dense.shape.Reshape;
import dev.tartan.internal.exec.dense.shape.Splits;
import dev.tartan.internal.op.Value;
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
  public DenseShard along(DenseShard tensor, int axis) {
    int[] order = Axes.moving(tensor.ndim(), tensor.ndim() - 1, axis);
    DenseShard lanes = tensor.transposed(order);
    return Temporaries.freed(
        () -> {
          DenseShard sorted = tensor.dtype().isComplex() ? complex(lanes) : real(lanes);
          return sorted.movedTo(lanes.distribution()).transposed(Axes.inverse(order));
        });
  }

  private DenseShard real(DenseShard lanes) {
    if (lanes.distribution().placement(-1).parts() == 1 || lanes.size() == 0) {
      Keyed sorted = sortedShard(lanes, 0);
      return lanes.withArray(result(sorted, lanes.dtype()));
    }
    long count = lanes.size() / lanes.extent(-1);
    if (count == 1) {
      return Reshape.of(vector(Reshape.flat(lanes)), lanes.shape());
    }
    DenseShard matrix = Reshape.of(lanes, count, lanes.extent(-1));
    if (count >= lanes.world().size()) {
      return Reshape.of(real(Splits.evenly(matrix, 0)), lanes.shape());
    }
    List<Value> rows = new ArrayList<>();
    for (long row = 0; row < count; row++) {
      rows.add(along(DenseShard.of(matrix.select(0, row)), 0).insertAxis(0));
    }
    return Reshape.of(Joining.concat(rows, 0), lanes.shape());
  }

  private DenseShard vector(DenseShard vector) {
    DenseShard split = Splits.along(vector, 0);
    long[] boundaries = split.distribution().placement(0).boundaries();
    Keyed mine = sortedShard(split, boundaries[split.world().rank()]);
    Keyed merged = GlobalMerge.of(split.world(), mine, boundaries);
    return split.withArray(result(merged, split.dtype()));
  }

  private Keyed sortedShard(DenseShard lanes, long firstPosition) {
    Keyed keyed =
        givesPositions
            ? Keyed.numbered(SortKeys.forComparing(lanes.array(), descending), firstPosition)
            : new Keyed(SortKeys.reversible(lanes.array(), descending), null);
    keyed.sort();
    return keyed;
  }

  private Strided result(Keyed sorted, DType dtype) {
    return givesPositions ? sorted.tagsOrKeys() : SortKeys.decode(sorted.keys(), dtype, descending);
  }

  /** Stable sorts by each criterion in turn, the weakest first. */
  private DenseShard complex(DenseShard lanes) {
    int last = lanes.ndim() - 1;
    Strided shard = lanes.array();
    Sorter stable = positions(descending);
    DenseShard order = stable.along(lanes.withArray(shard.imag()), last);
    for (Strided criterion : List.of(shard.real(), Ufunc.apply(Op.ISNAN, shard))) {
      DenseShard reordered = AlongAxis.take(lanes.withArray(criterion), order, last);
      order = AlongAxis.take(order, stable.along(reordered, last), last);
    }
    return givesPositions ? order : AlongAxis.take(lanes, order, last);
  }
}
