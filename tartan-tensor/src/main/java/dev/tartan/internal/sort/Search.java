package dev.tartan.internal.sort;

import dev.tartan.Tensor;
import dev.tartan.array.DType;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.index.KeySearch;
import dev.tartan.array.internal.index.Sequences;
import dev.tartan.array.internal.index.SortKeys;
import dev.tartan.comm.Communicator;
import dev.tartan.internal.DenseTensor;
import dev.tartan.internal.index.Operands;
import dev.tartan.internal.index.Routing;
import dev.tartan.internal.shape.Reshape;
import dev.tartan.internal.shape.Splits;
import dev.tartan.internal.shape.Temporaries;
import java.util.Arrays;
import java.util.List;

/** Finds places in a sorted vector. */
public final class Search {
  private Search() {}

  public static DenseTensor places(Tensor sorted, Tensor values, boolean right) {
    List<DenseTensor> operands = Operands.dense("searchsorted", sorted, values);
    operands.forEach(operand -> Operands.requireReal(operand, "searchsorted"));
    if (sorted.ndim() != 1) {
      throw new IllegalArgumentException(
          "searchsorted searches a vector, not shape " + Axes.format(sorted.shape()));
    }
    DType common = sorted.dtype().promote(values.dtype());
    return Temporaries.freed(
        () -> {
          DenseTensor table = keys(operands.getFirst(), common);
          DenseTensor queries = keys(operands.getLast(), common);
          if (Splits.isLocal(table)) {
            return queries.withShard(
                Temporaries.shard(
                    queries, () -> KeySearch.countBelow(table.shard(), queries.shard(), right)));
          }
          DenseTensor found =
              ask(Splits.along(table, 0), Splits.along(Reshape.flat(queries), 0), right);
          return Reshape.dense(found, queries.shape()).redistribute(queries.distribution());
        });
  }

  private static DenseTensor keys(DenseTensor tensor, DType dtype) {
    return tensor.withShard(
        Temporaries.shard(tensor, () -> SortKeys.forComparing(tensor.shard().as(dtype), false)));
  }

  private static DenseTensor ask(DenseTensor table, DenseTensor queries, boolean right) {
    Communicator comm = table.world().comm();
    Strided keys = table.shard().contiguous();
    // An empty rank ends where the one before it does, so that any query it gets belongs there.
    long[] lastKeys = comm.allGather(keys.size() == 0 ? Long.MIN_VALUE : keys.getLong(-1));
    for (int rank = 1; rank < lastKeys.length; rank++) {
      lastKeys[rank] = Math.max(lastKeys[rank - 1], lastKeys[rank]);
    }
    Routing routing =
        Routing.byKey(comm, queries.shard(), Arrays.copyOf(lastKeys, comm.size() - 1), right);
    Strided asked = routing.send(queries.shard());
    long first = table.distribution().indices(comm.rank(), 0).first();
    Strided answers =
        comm.agree(
            () -> Sequences.map(KeySearch.countBelow(keys, asked, right), count -> first + count));
    return queries.withShard(routing.reply(answers));
  }
}
