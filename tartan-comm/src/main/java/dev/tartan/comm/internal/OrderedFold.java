package dev.tartan.comm.internal;

import dev.tartan.array.internal.Strided;
import dev.tartan.comm.internal.format.Descriptor;
import dev.tartan.comm.internal.transport.Pending;
import dev.tartan.comm.internal.transport.Transfer;
import dev.tartan.comm.internal.transport.Transport;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Reductions in rank order over plain messages. Each rank folds one slice of everybody's rows, so
 * it moves and combines about as much as it holds, however many ranks there are.
 */
final class OrderedFold {
  /** Up to this many bytes in all, one round of whole arrays beats two rounds of slices. */
  private static final long GATHERED_BYTES = 16 << 10;

  /** A rank folds this much at a time, so that it is still in the cache when it is sent on. */
  private static final long SLICE_BYTES = 256 << 10;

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
      Strided out = asRows(result);
      long step = Math.ceilDiv(SLICE_BYTES, rows.rowBytes()) * member.size();
      Strided others = roomForOthers(Math.ceilDiv(Math.min(step, rows.rows()), member.size()));
      for (long start = 0; start < rows.rows(); start += step) {
        Strided block = source.slice(0, start, start + step);
        Strided folded = out.slice(0, start, start + step);
        Parts parts = Parts.balanced(block.extent(0), member.size());
        Strided mine = slice(folded, parts);
        foldSlice(block, parts, others, mine);
        transport.allGather(mine.segment(), folded.segment(), cut(folded, parts));
      }
    }
  }

  void toRoot(Strided result, int root) {
    Parts parts = Parts.balanced(rows.rows(), member.size());
    Strided mine =
        call.agree(() -> self == root ? slice(asRows(result), parts) : room(parts.counts()[self]));
    scatter(parts, mine);
    Route.of(self == root ? member.everyone() : Route.NOBODY, new int[] {root})
        .transfer(
            new MemorySegment[] {mine.segment()},
            self == root ? cut(result, parts) : new MemorySegment[0])
        .run(transport);
  }

  /** Folds this rank's part into {@code result}, which may be that part of the source. */
  void scatter(Parts parts, Strided result) {
    long count = parts.counts()[self];
    foldSlice(source, parts, roomForOthers(count), result.reshape(rows.withRows(count).shape()));
  }

  private Strided roomForOthers(long count) {
    return call.agree(() -> room((member.size() - 1) * count));
  }

  private void foldSlice(Strided block, Parts parts, Strided others, Strided out) {
    Strided own = slice(block, parts);
    long count = own.extent(0);
    Strided[] of = new Strided[member.size()];
    MemorySegment[] receive = new MemorySegment[member.size()];
    for (int rank = 0; rank < of.length; rank++) {
      long start = (rank < self ? rank : rank - 1) * count;
      of[rank] = rank == self ? own : others.slice(0, start, start + count);
      receive[rank] = of[rank].segment();
    }
    Transfer.allToAll(cut(block, parts), receive).run(transport);
    compute(
        () -> {
          Strided sum = of[0];
          for (int rank = 1; rank < member.size(); rank++) {
            // Until its turn, this rank's own part must not be overwritten.
            Strided next = rank < self ? sum : out;
            combiner.combine(sum, of[rank], next);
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
    Strided all = call.agree(() -> stack(member.size(), parts.counts()[self]));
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
