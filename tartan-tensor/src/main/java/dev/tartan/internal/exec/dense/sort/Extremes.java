package dev.tartan.internal.exec.dense.sort;

import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.index.KeySearch;
import dev.tartan.array.internal.index.Sequences;
import dev.tartan.array.internal.index.SortKeys;
import dev.tartan.array.internal.index.Take;
import dev.tartan.internal.exec.common.RankWorld;
import dev.tartan.internal.exec.common.Temporaries;
import dev.tartan.internal.exec.dense.DenseShard;
import dev.tartan.internal.exec.dense.index.AlongAxis;
import dev.tartan.internal.exec.dense.shape.Slicing;
import dev.tartan.internal.exec.dense.shape.Splits;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.internal.Distributions;
import java.util.Arrays;
import java.util.List;

/** Finds the k most extreme elements: each rank nominates its own, and only those are sorted. */
public final class Extremes {
  private Extremes() {}

  /** Returns the elements and their positions. */
  public static List<DenseShard> of(DenseShard tensor, long k, int axis, boolean largest) {
    DenseShard blocks = tensor.movedTo(Distributions.contiguous(tensor.distribution()));
    RankWorld world = blocks.world();
    long[] boundaries = blocks.distribution().placement(axis).boundaries();
    long[] nominated = new long[boundaries.length - 1];
    Arrays.setAll(nominated, part -> Math.min(k, boundaries[part + 1] - boundaries[part]));
    Distribution spread =
        Distributions.reblock(blocks.distribution(), axis, Splits.boundaries(nominated));
    long first = blocks.distribution().indices(world.rank(), axis).first();
    Strided mine = best(blocks.array(), k, axis, largest);
    DenseShard values = new DenseShard(world, spread, Take.alongAxis(blocks.array(), axis, mine));
    DenseShard indices = new DenseShard(world, spread, Sequences.map(mine, local -> first + local));
    if (nominated.length == 1) {
      return List.of(values, indices);
    }
    DenseShard order =
        Temporaries.freed(
            () -> {
              DenseShard all = Sorter.positions(largest).along(values, axis);
              DenseShard top = Slicing.along(all, axis, 0, k);
              return top.movedTo(Distributions.balanced(top.distribution()));
            });
    return List.of(AlongAxis.take(values, order, axis), AlongAxis.take(indices, order, axis));
  }

  private static Strided best(Strided shard, long k, int axis, boolean largest) {
    int[] order = Axes.moving(shard.ndim(), shard.ndim() - 1, axis);
    Strided keys = SortKeys.forComparing(shard.transpose(order), largest);
    Strided positions = KeySearch.least(keys, Math.min(k, shard.extent(axis)));
    keys.release();
    return positions.transpose(Axes.inverse(order));
  }
}
