package dev.tartan.comm.internal.mpi;

import dev.tartan.array.internal.Parallel;
import dev.tartan.comm.internal.transport.Tags;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;

/**
 * An all-reduce in which each rank combines one slice and hands it round, a cache's worth at a
 * time. MPI's own goes through whole-array temporaries, which for large arrays and few ranks costs
 * more than the messages do.
 */
record SlicedAllReduce(MpiTransport transport, long type, int elementBytes, long operator) {
  private static final int MOST_RANKS = 8;
  private static final long LEAST_BYTES = 4 << 20;
  private static final long SLICE_BYTES = 256 << 10;
  private static final long SCRATCH = Arena.global().allocate(SLICE_BYTES, 64).address();

  private static final MpiFunction SENDRECV = Mpi.bind("MPI_Sendrecv", "pihiipihiihp");
  private static final MpiFunction REDUCE_LOCAL = Mpi.bind("MPI_Reduce_local", "ppihh");

  static boolean suits(int ranks, long bytes) {
    return ranks <= MOST_RANKS && bytes >= LEAST_BYTES;
  }

  void run(MemorySegment source, MemorySegment target) {
    long step = SLICE_BYTES * transport.size();
    try {
      for (long done = 0; done < source.byteSize(); done += step) {
        long count = Math.min(step, source.byteSize() - done) / elementBytes;
        reduceBlock(source.address() + done, target.address() + done, count);
      }
    } finally {
      Reference.reachabilityFence(source);
      Reference.reachabilityFence(target);
    }
  }

  private void reduceBlock(long source, long target, long count) {
    int self = transport.rank();
    int ranks = transport.size();
    long own = target + offset(count, self);
    long length = length(count, self);
    for (int shift = 1; shift < ranks; shift++) {
      int to = (self + shift) % ranks;
      int from = (self + ranks - shift) % ranks;
      // The first part lands in the target, which saves copying this rank's own part there.
      boolean lands = shift == 1 && source != target;
      swap(source + offset(count, to), length(count, to), to, lands ? own : SCRATCH, length, from);
      REDUCE_LOCAL.call(
          lands ? source + offset(count, self) : SCRATCH, own, length, type, operator);
    }
    for (int shift = 1; shift < ranks; shift++) {
      int from = (self + ranks - shift) % ranks;
      swap(
          own,
          length,
          (self + shift) % ranks,
          target + offset(count, from),
          length(count, from),
          from);
    }
  }

  private long offset(long count, int rank) {
    return Parallel.boundary(count, transport.size(), rank) * elementBytes;
  }

  private long length(long count, int rank) {
    return (offset(count, rank + 1) - offset(count, rank)) / elementBytes;
  }

  private void swap(long send, long sendCount, int to, long receive, long receiveCount, int from) {
    int tag = Tags.COLLECTIVE;
    SENDRECV.call(
        send,
        sendCount,
        type,
        to,
        tag,
        receive,
        receiveCount,
        type,
        from,
        tag,
        transport.comm(),
        Mpi.STATUS.address());
  }
}
