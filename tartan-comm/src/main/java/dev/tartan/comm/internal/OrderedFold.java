package dev.tartan.comm.internal;

import dev.tartan.array.internal.Strided;
import dev.tartan.comm.internal.format.Descriptor;
import dev.tartan.comm.internal.transport.Pending;
import dev.tartan.comm.internal.transport.Transfer;
import dev.tartan.comm.internal.transport.Transport;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Reductions in rank order over plain messages. Each rank folds one slice of everybody's rows, so
 * it moves and combines about as much as it holds, however many ranks there are.
 */
final class OrderedFold {
  /** Up to this many bytes in all, one round of whole arrays beats two rounds of slices. */
  private static final long GATHERED_BYTES = 16 << 10;

  private final Member member;
  private final Transport transport;
  private final Call call;
  private final Combiner combiner;
  private final Strided source;
  private final Descriptor rows;
  private final int self;

  OrderedFold(Member member, Call call, Combiner combiner, Strided source) {
    this.member = member;
    this.transport = member.transport();
    this.call = call;
    this.combiner = combiner;
    this.source = source;
    this.rows = new Descriptor("", source.dtype(), source.shape());
    this.self = member.rank();
  }

  void toAll(Strided result) {
    if (member.size() == 1) {
      asRows(result).copyFrom(source);
    } else if (source.byteSize() * member.size() <= GATHERED_BYTES) {
      Strided all = roomForAll();
      transport.allGather(source.segment(), all.segment(), slots(all));
      compute(() -> foldGathered(all, result));
    } else {
      Parts parts = Parts.balanced(rows.rows(), member.size());
      Strided mine = slice(asRows(result), parts);
      scatter(parts, mine);
      transport.allGather(mine.segment(), result.segment(), cut(result, parts));
    }
  }

  void toRoot(Strided result, int root) {
    Parts parts = Parts.balanced(rows.rows(), member.size());
    Strided mine =
        call.check(() -> self == root ? slice(asRows(result), parts) : room(parts.counts()[self]));
    scatter(parts, mine);
    Route.of(self == root ? member.everyone() : Route.NOBODY, new int[] {root})
        .transfer(
            new MemorySegment[] {mine.segment()},
            self == root ? cut(result, parts) : new MemorySegment[0])
        .run(transport);
  }

  /** Folds this rank's part into {@code result}, which may be that part of the source. */
  void scatter(Parts parts, Strided result) {
    Strided own = slice(source, parts);
    Strided out = result.reshape(own.shape());
    Strided others = call.check(() -> stack(member.size() - 1, own.extent(0)));
    MemorySegment[] receive = new MemorySegment[member.size()];
    IntFunction<Strided> of =
        rank -> rank == self ? own : others.select(0, rank < self ? rank : rank - 1);
    Arrays.setAll(receive, rank -> of.apply(rank).segment());
    Transfer.allToAll(cut(source, parts), receive).run(transport);
    compute(
        () -> {
          Strided sum = of.apply(0);
          for (int rank = 1; rank < member.size(); rank++) {
            // Until its turn, this rank's own part must not be overwritten.
            Strided next = rank < self ? sum : out;
            combiner.combine(sum, of.apply(rank), next);
            sum = next;
          }
          if (member.size() == 1) {
            out.copyFrom(own);
          }
        });
  }

  /** An exclusive prefix leaves rank 0's result alone. */
  void prefix(Strided result, boolean inclusive) {
    Parts parts = Parts.balanced(rows.rows(), member.size());
    Strided all = call.check(() -> stack(member.size(), parts.counts()[self]));
    MemorySegment[] slots = slots(all);
    Transfer.allToAll(cut(source, parts), slots).run(transport);
    int shift = inclusive ? 0 : 1;
    compute(
        () -> {
          for (int rank = 1; rank < member.size() - shift; rank++) {
            combiner.combine(all.select(0, rank - 1), all.select(0, rank), all.select(0, rank));
          }
        });
    Transfer back = new Transfer();
    for (int rank = shift; rank < member.size(); rank++) {
      back.send(rank, slots[rank - shift]);
    }
    if (self >= shift) {
      MemorySegment[] pieces = cut(result, parts);
      IntStream.range(0, member.size()).forEach(rank -> back.receive(rank, pieces[rank]));
    }
    back.run(transport);
  }

  Strided roomForAll() {
    return stack(member.size(), rows.rows());
  }

  /** One round, so that it completes without this rank's help. */
  Pending startGathering(Strided all) {
    return Transfer.allGather(source.segment(), slots(all)).start(transport, call.backgroundTag());
  }

  void foldGathered(Strided all, Strided result) {
    Strided out = asRows(result);
    out.copyFrom(all.select(0, 0));
    for (int rank = 1; rank < member.size(); rank++) {
      combiner.combine(out, all.select(0, rank), out);
    }
  }

  private void compute(Runnable step) {
    if (combiner.isUsers()) {
      call.agree(
          () -> {
            step.run();
            return true;
          });
    } else {
      step.run();
    }
  }

  private Strided room(long count) {
    return Strided.empty(rows.dtype(), rows.withRows(count).shape());
  }

  /** Room for some ranks' {@code count} rows, along a new first axis. */
  private Strided stack(int ranks, long count) {
    long[] shape = rows.withRows(count).shape();
    return Strided.empty(
        rows.dtype(), LongStream.concat(LongStream.of(ranks), Arrays.stream(shape)).toArray());
  }

  private Strided asRows(Strided result) {
    return result.reshape(rows.shape());
  }

  private Strided slice(Strided array, Parts parts) {
    return array.slice(0, parts.starts()[self], parts.starts()[self] + parts.counts()[self]);
  }

  private MemorySegment[] cut(Strided array, Parts parts) {
    return parts.cut(array.segment(), rows.rowBytes());
  }

  private MemorySegment[] slots(Strided stacked) {
    return Transfer.equalParts(stacked.segment(), member.size());
  }
}
