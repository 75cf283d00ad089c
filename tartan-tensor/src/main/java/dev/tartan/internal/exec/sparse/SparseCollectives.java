package dev.tartan.internal.exec.sparse;

import dev.tartan.array.Monoid;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.sparse.AxisLists;
import dev.tartan.array.internal.sparse.EntryList;
import dev.tartan.array.internal.sparse.Indices;
import dev.tartan.array.internal.sparse.SparseBlock;
import dev.tartan.array.internal.sparse.SparseBlocks;
import dev.tartan.array.internal.sparse.Tuples;
import dev.tartan.comm.Communicator;
import dev.tartan.internal.exec.common.Temporaries;
import dev.tartan.layout.Distribution;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * Collectives on entries, which travel as one array for each axis and one of values. Each takes a
 * {@code RankWorld.meet}, or the like for a group, to call once its own part is ready.
 */
public final class SparseCollectives {
  private SparseCollectives() {}

  /** The merge of all ranks' blocks of one shape and type, with the same bits on every rank. */
  public static SparseBlock allReduce(
      Supplier<Communicator> meeting, SparseBlock own, Monoid monoid) {
    return Temporaries.freed(
        () -> {
          if (own.ndim() == 0) {
            return merge(allGather(meeting, EntryList.of(own)), monoid);
          }
          // Each rank merges one part first, so that none holds everybody's partial results.
          Distribution parts =
              SparseBalance.choose(meeting, own.tuples(), AxisLists.range(0, own.ndim()));
          SparseBlock part = merge(EntryRouting.deliver(meeting, EntryList.of(own), parts), monoid);
          EntryList all = allGather(meeting, EntryList.of(part));
          return all.toBlock();
        });
  }

  private static SparseBlock merge(EntryList entries, Monoid monoid) {
    return SparseBlocks.of(entries.tuples(), entries.values(), monoid);
  }

  /** All ranks' entries, in order of rank. */
  static EntryList allGather(Supplier<Communicator> meeting, EntryList own) {
    EntryList narrow = own.map(Tuples::narrowed);
    Communicator comm = meeting.get();
    return comm.size() == 1 ? own : exchange(narrow, comm::allGather);
  }

  /** All ranks' tuples, of one axis or more, in order of rank. */
  static Tuples allGather(Supplier<Communicator> meeting, Tuples own) {
    List<Indices> axes = exchange(own.narrowed(), meeting.get()::allGather);
    return new Tuples(own.shape(), axes, axes.getFirst().size());
  }

  /** What all ranks send to this one, in order of rank. Each gets {@code counts[rank]} in turn. */
  static EntryList allToAll(Supplier<Communicator> meeting, EntryList own, long[] counts) {
    EntryList narrow = own.map(Tuples::narrowed);
    Communicator comm = meeting.get();
    return exchange(narrow, array -> comm.allToAllV(array, counts).data());
  }

  private static EntryList exchange(EntryList own, UnaryOperator<Strided> collective) {
    Strided values = collective.apply(own.values());
    List<Indices> axes = exchange(own.tuples(), collective);
    return new EntryList(new Tuples(own.tuples().shape(), axes, values.size()), values);
  }

  private static List<Indices> exchange(Tuples own, UnaryOperator<Strided> collective) {
    List<Indices> axes = new ArrayList<>();
    for (Indices axis : own.axes()) {
      axes.add(Indices.of(collective.apply(axis.array())));
    }
    return axes;
  }
}
