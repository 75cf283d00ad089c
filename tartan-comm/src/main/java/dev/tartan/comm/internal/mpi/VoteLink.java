package dev.tartan.comm.internal.mpi;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.tartan.comm.internal.transport.Doubling;
import dev.tartan.comm.internal.transport.Tags;
import dev.tartan.comm.internal.transport.Wait;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.function.Supplier;

/** A vote's messages as bare MPI calls, since every collective begins with them. */
final class VoteLink implements Doubling.Link {
  private static final long SENDING = Arena.global().allocate(JAVA_LONG).address();
  private static final long RECEIVING = Arena.global().allocate(JAVA_LONG).address();

  private final long comm;
  private final Progress progress;
  private final Supplier<Wait> wait;
  private int partner;

  VoteLink(long comm, int[] jobRanks, Progress progress) {
    this.comm = comm;
    this.progress = progress;
    this.wait = () -> Wait.on(partner, jobRanks, () -> "the other ranks");
  }

  @Override
  public void swap(int to, MemorySegment out, long bytes, int from, MemorySegment in) {
    partner = Math.max(to, from);
    // The send first, so that posting the receive overlaps its journey.
    if (to != Doubling.NOBODY) {
      Mpi.ISEND.call(out.address(), bytes, Mpi.BYTE, to, Tags.VOTE, comm, SENDING);
    }
    if (from != Doubling.NOBODY) {
      Mpi.IRECV.call(in.address(), in.byteSize(), Mpi.BYTE, from, Tags.VOTE, comm, RECEIVING);
    }
    if (to != Doubling.NOBODY && !isComplete(SENDING)) {
      progress.until(() -> isComplete(SENDING), wait);
    }
    if (from != Doubling.NOBODY) {
      progress.until(() -> isComplete(RECEIVING), wait);
    }
  }

  private static boolean isComplete(long request) {
    Mpi.TEST.call(request, Mpi.NUMBER.address(), Mpi.STATUS.address());
    return Mpi.resultInt() != 0;
  }
}
