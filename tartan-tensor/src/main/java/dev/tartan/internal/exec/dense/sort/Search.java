package dev.tartan.internal.exec.dense.sort;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.index.KeySearch;
import dev.tartan.array.internal.index.Sequences;
import dev.tartan.array.internal.index.SortKeys;
import dev.tartan.internal.exec.common.RankWorld;
import dev.tartan.internal.exec.common.Temporaries;
import dev.tartan.internal.exec.dense.DenseShard;
import dev.tartan.internal.exec.dense.index.Routing;
import dev.tartan.internal.exec.dense.shape.Reshape;
import dev.tartan.internal.exec.dense.shape.Splits;
import java.util.Arrays;

/** Finds places in a sorted vector. */
public final class Search {
  private Search() {}

  public static DenseShard places(DenseShard sorted, DenseShard values, boolean right) {
    DType common = sorted.dtype().promote(values.dtype());
    return Temporaries.freed(
        () -> {
          DenseShard table = keys(sorted, common);
          DenseShard queries = keys(values, common);
          if (Splits.isLocal(table)) {
            return queries.withArray(KeySearch.countBelow(table.array(), queries.array(), right));
          }
          DenseShard found =
              ask(Splits.along(table, 0), Splits.along(Reshape.flat(queries), 0), right);
          return Reshape.of(found, queries.shape()).movedTo(queries.distribution());
        });
  }

  private static DenseShard keys(DenseShard tensor, DType dtype) {
    return tensor.withArray(SortKeys.forComparing(tensor.array().as(dtype), false));
  }

  private static DenseShard ask(DenseShard table, DenseShard queries, boolean right) {
    RankWorld world = table.world();
    Strided keys = table.array().contiguous();
    // An empty rank ends where the one before it does, so that any query it gets belongs there.
    long[] lastKeys = world.meet().allGather(keys.size() == 0 ? Long.MIN_VALUE : keys.getLong(-1));
    for (int rank = 1; rank < lastKeys.length; rank++) {
      lastKeys[rank] = Math.max(lastKeys[rank - 1], lastKeys[rank]);
    }
    Routing routing =
        Routing.byKey(world, queries.array(), Arrays.copyOf(lastKeys, world.size() - 1), right);
    Strided asked = routing.send(queries.array());
    long first = table.distribution().indices(world.rank(), 0).first();
    Strided answers =
        Sequences.map(KeySearch.countBelow(keys, asked, right), count -> first + count);
    return queries.withArray(routing.reply(answers));
  }
}
