package dev.tartan.comm.internal.mpi;

import static java.util.Objects.requireNonNull;

import dev.tartan.comm.internal.transport.Arrival;
import dev.tartan.comm.internal.transport.Pending;
import dev.tartan.comm.internal.transport.Traffic;
import dev.tartan.comm.internal.transport.Wait;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An MPI request. Until it is complete, {@link Progress} keeps it and its buffers reachable. */
final class MpiRequest implements Pending {
  private static final long BULKY_BYTES = 64 << 10;

  private final long handle;
  private final Progress progress;
  private final List<MemorySegment> buffers;
  private final @Nullable Traffic traffic;
  private final Supplier<Wait> wait;
  private boolean confirmed;
  private boolean complete;
  private int error;
  private @Nullable Arrival arrival;

  /**
   * Takes the request that the last call left in {@link Mpi#HANDLE}.
   *
   * @param traffic null for a collective
   */
  MpiRequest(
      Progress progress,
      List<MemorySegment> buffers,
      @Nullable Traffic traffic,
      Supplier<Wait> wait) {
    this.handle = Mpi.resultHandle();
    this.progress = progress;
    this.buffers = buffers;
    this.traffic = traffic;
    this.wait = wait;
    progress.started(this);
  }

  @Nullable Traffic traffic() {
    return traffic;
  }

  boolean isBulky() {
    return buffers.getFirst().byteSize() > BULKY_BYTES;
  }

  boolean isConfirmed() {
    return confirmed;
  }

  @Override
  public Pending confirm() {
    confirmed = true;
    return this;
  }

  /** As {@link #test}, keeping an error for the request's owner. */
  boolean poll() {
    if (!complete) {
      int code = Mpi.TEST.invoke(Mpi.pointerTo(handle), Mpi.NUMBER.address(), Mpi.STATUS.address());
      if (code != 0 || Mpi.resultInt() != 0) {
        finish(code);
      }
    }
    return complete;
  }

  @Override
  public boolean isMatched() {
    return poll();
  }

  @Override
  public boolean test() {
    poll();
    Mpi.TEST.check(error);
    return complete;
  }

  @Override
  public void await() {
    if (confirmed) {
      progress.untilSurely(this::test);
    } else {
      progress.until(this::test, wait);
    }
  }

  private void finish(int code) {
    complete = true;
    progress.completed(this);
    boolean isReceive = traffic != null && !traffic.isSend();
    boolean truncated = code != 0 && isReceive && Mpi.isTruncation(code);
    error = truncated ? 0 : code;
    if (isReceive && error == 0) {
      arrival = Mpi.arrival(truncated);
    }
  }

  @Override
  public Arrival arrival() {
    return requireNonNull(arrival);
  }
}
