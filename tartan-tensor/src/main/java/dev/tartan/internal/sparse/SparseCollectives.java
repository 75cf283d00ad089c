package dev.tartan.internal.sparse;

import dev.tartan.array.Monoid;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.sparse.AxisLists;
import dev.tartan.array.internal.sparse.EntryList;
import dev.tartan.array.internal.sparse.Indices;
import dev.tartan.array.internal.sparse.SparseBlock;
import dev.tartan.array.internal.sparse.SparseBlocks;
import dev.tartan.array.internal.sparse.Tuples;
import dev.tartan.comm.Communicator;
import dev.tartan.layout.Distribution;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** Collectives on entries, which travel as one array for each axis and one of values. */
public final class SparseCollectives {
  private SparseCollectives() {}

  /** The merge of all ranks' blocks of one shape and type, with the same bits on every rank. */
  public static SparseBlock allReduce(Communicator comm, SparseBlock own, Monoid monoid) {
    if (comm.size() == 1) {
      return own;
    }
    return SparseBlock.scoped(
        () -> {
          if (own.ndim() == 0) {
            return merge(comm, allGather(comm, EntryList.of(own)), monoid);
          }
          // Each rank merges one part first, so that none holds everybody's partial results.
          Distribution parts =
              SparseBalance.choose(comm, own.tuples(), AxisLists.range(0, own.ndim()));
          SparseBlock part = merge(comm, Routing.deliver(comm, EntryList.of(own), parts), monoid);
          EntryList all = allGather(comm, EntryList.of(part));
          return comm.agree(all::toBlock);
        });
  }

  private static SparseBlock merge(Communicator comm, EntryList entries, Monoid monoid) {
    return comm.agree(() -> SparseBlocks.of(entries.tuples(), entries.values(), monoid));
  }

  /** All ranks' entries, in order of rank. */
  static EntryList allGather(Communicator comm, EntryList own) {
    return comm.size() == 1 ? own : exchange(own, comm::allGather);
  }

  /** All ranks' tuples, of one axis or more, in order of rank. */
  static Tuples allGather(Communicator comm, Tuples own) {
    List<Indices> axes = exchange(own, comm::allGather);
    return new Tuples(own.shape(), axes, axes.getFirst().size());
  }

  /** What all ranks send to this one, in order of rank. Each gets {@code counts[rank]} in turn. */
  static EntryList allToAll(Communicator comm, EntryList own, long[] counts) {
    return exchange(own, array -> comm.allToAllV(array, counts).data());
  }

  private static EntryList exchange(EntryList own, UnaryOperator<Strided> collective) {
    Strided values = collective.apply(own.values());
    List<Indices> axes = exchange(own.tuples(), collective);
    return new EntryList(new Tuples(own.tuples().shape(), axes, values.size()), values);
  }

  private static List<Indices> exchange(Tuples own, UnaryOperator<Strided> collective) {
    List<Indices> axes = new ArrayList<>();
    for (Indices axis : own.narrowed().axes()) {
      axes.add(Indices.of(collective.apply(axis.array())));
    }
    return axes;
  }
}
