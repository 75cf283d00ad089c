package dev.tartan.comm.internal.mpi;

import static java.util.Objects.requireNonNull;

import dev.tartan.comm.internal.transport.Arrival;
import dev.tartan.comm.internal.transport.Pending;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An MPI request. */
final class MpiRequest implements Pending {
  private final long handle;
  private final Progress progress;
  private final int[] peers;
  private final List<MemorySegment> buffers;
  private final boolean isReceive;
  private boolean complete;
  private @Nullable Arrival arrival;

  /**
   * Takes the request that the last call left in {@link Mpi#HANDLE}.
   *
   * @param peers the ranks of the job, any one of which can complete it
   */
  MpiRequest(Progress progress, int[] peers, List<MemorySegment> buffers, boolean isReceive) {
    this.buffers = buffers;
    this.handle = Mpi.resultHandle();
    this.progress = progress;
    this.peers = peers;
    this.isReceive = isReceive;
  }

  @Override
  public boolean test() {
    if (!complete) {
      int code = Mpi.TEST.invoke(Mpi.pointerTo(handle), Mpi.NUMBER.address(), Mpi.STATUS.address());
      if (code != 0 || Mpi.resultInt() != 0) {
        finish(Mpi.TEST, code);
      }
    }
    return complete;
  }

  @Override
  public void await() {
    try {
      if (progress.polls()) {
        progress.until(this::test, peers);
      } else if (!complete) {
        finish(Mpi.WAIT, Mpi.WAIT.invoke(Mpi.pointerTo(handle), Mpi.STATUS.address()));
      }
    } finally {
      Reference.reachabilityFence(buffers);
    }
  }

  private void finish(MpiFunction function, int code) {
    complete = true;
    boolean truncated = code != 0 && isReceive && Mpi.isTruncation(code);
    if (!truncated) {
      function.check(code);
    }
    if (isReceive) {
      arrival = Mpi.arrival(truncated);
    }
  }

  @Override
  public Arrival arrival() {
    return requireNonNull(arrival);
  }
}
