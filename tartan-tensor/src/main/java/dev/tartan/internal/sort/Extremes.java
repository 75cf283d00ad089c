package dev.tartan.internal.sort;

import dev.tartan.Sorting.TopK;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.index.KeySearch;
import dev.tartan.array.internal.index.Sequences;
import dev.tartan.array.internal.index.SortKeys;
import dev.tartan.array.internal.index.Take;
import dev.tartan.internal.DenseTensor;
import dev.tartan.internal.RankWorld;
import dev.tartan.internal.index.AlongAxis;
import dev.tartan.internal.index.Operands;
import dev.tartan.internal.shape.Slicing;
import dev.tartan.internal.shape.Splits;
import dev.tartan.internal.shape.Temporaries;
import dev.tartan.internal.shape.Transpose;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.internal.Distributions;
import java.util.Arrays;

/** Finds the k most extreme elements: each rank nominates its own, and only those are sorted. */
public final class Extremes {
  private Extremes() {}

  public static TopK of(DenseTensor tensor, long k, int axis, boolean largest) {
    Operands.requireReal(tensor, "topK");
    if (k < 0 || k > tensor.extent(axis)) {
      throw new IllegalArgumentException(
          "cannot take the top %d of axis %d of size %d".formatted(k, axis, tensor.extent(axis)));
    }
    DenseTensor blocks = tensor.redistribute(Distributions.contiguous(tensor.distribution()));
    RankWorld world = blocks.world();
    long[] boundaries = blocks.distribution().placement(axis).boundaries();
    long[] nominated = new long[boundaries.length - 1];
    Arrays.setAll(nominated, part -> Math.min(k, boundaries[part + 1] - boundaries[part]));
    Distribution spread =
        Distributions.reblock(blocks.distribution(), axis, Splits.boundaries(nominated));
    long first = blocks.distribution().indices(world.rank(), axis).first();
    TopK candidates =
        world
            .comm()
            .agree(
                () -> {
                  Strided mine = best(blocks.shard(), k, axis, largest);
                  return new TopK(
                      new DenseTensor(world, spread, Take.alongAxis(blocks.shard(), axis, mine)),
                      new DenseTensor(world, spread, Sequences.map(mine, local -> first + local)));
                });
    if (nominated.length == 1) {
      return candidates;
    }
    DenseTensor order =
        Temporaries.freed(
            () -> {
              DenseTensor all =
                  Sorter.positions(largest).along((DenseTensor) candidates.values(), axis);
              DenseTensor top = Slicing.along(all, axis, 0, k);
              return top.redistribute(Distributions.balanced(top.distribution()));
            });
    return new TopK(
        AlongAxis.take(candidates.values(), order, axis),
        AlongAxis.take(candidates.indices(), order, axis));
  }

  private static Strided best(Strided shard, long k, int axis, boolean largest) {
    int[] order = Transpose.moving(shard.ndim(), shard.ndim() - 1, axis);
    Strided keys = SortKeys.forComparing(shard.transpose(order), largest);
    Strided positions = KeySearch.least(keys, Math.min(k, shard.extent(axis)));
    keys.release();
    return positions.transpose(Transpose.inverse(order));
  }
}
