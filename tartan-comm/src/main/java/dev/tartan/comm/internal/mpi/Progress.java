package dev.tartan.comm.internal.mpi;

import dev.tartan.comm.internal.transport.Inquiry;
import dev.tartan.comm.internal.transport.Interrupts;
import dev.tartan.comm.internal.transport.Traffic;
import dev.tartan.comm.internal.transport.Wait;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * How this process waits. MPI's own waits cannot be left, so they serve only where all ranks are
 * known to be in one call. Every other wait polls here, and after a while looks for a deadlock.
 */
@SuppressWarnings("ThreadPriorityCheck") // The awaited rank may need this core.
final class Progress {
  private static final int QUICK_POLLS = 2000;
  private static final long NANOS_BETWEEN_STEPS = 10_000_000;
  private static final long LONGEST_NAP_NANOS = 2_000_000;

  /** A nap adds at most this fraction to a wait. */
  private static final int NAPS_PER_WAIT = 100;

  private final boolean crowded;
  private final Set<MpiRequest> incomplete = new LinkedHashSet<>();
  private @Nullable Inquiry inquiry;
  private int bulky;

  /** Makes it for ranks that outnumber their cores, or that do not. */
  Progress(boolean crowded) {
    this.crowded = crowded;
  }

  /**
   * Whether even collectives are polled, since MPI's waits would starve other ranks. It is the same
   * on all ranks, as blocking and non-blocking collectives do not match in MPI.
   */
  boolean isCrowded() {
    return crowded;
  }

  /** From now on, ends the job when a wait is interrupted or can never end. */
  void watch(Inquiry by) {
    inquiry = by;
  }

  void started(MpiRequest request) {
    incomplete.add(request);
    bulky += request.isBulky() ? 1 : 0;
  }

  void completed(MpiRequest request) {
    incomplete.remove(request);
    bulky -= request.isBulky() ? 1 : 0;
  }

  int incompleteRequests() {
    return incomplete.size();
  }

  List<Traffic> traffic() {
    List.copyOf(incomplete).forEach(MpiRequest::poll);
    return incomplete.stream()
        .map(MpiRequest::traffic)
        .filter(Objects::nonNull)
        .distinct()
        .toList();
  }

  /** Polls for a condition that all ranks are known to be working towards. */
  void untilSurely(BooleanSupplier condition) {
    while (!condition.getAsBoolean()) {
      if (crowded) {
        Thread.yield();
      }
    }
  }

  /** Polls for a condition that may never hold. */
  void until(BooleanSupplier condition, Supplier<Wait> wait) {
    for (int poll = 0; poll < QUICK_POLLS && !crowded; poll++) {
      if (condition.getAsBoolean()) {
        return;
      }
    }
    patiently(condition, wait);
  }

  private void patiently(BooleanSupplier condition, Supplier<Wait> wait) {
    long start = System.nanoTime();
    long lastStep = start;
    boolean begun = false;
    while (!condition.getAsBoolean()) {
      long now = System.nanoTime();
      if (inquiry != null && now - lastStep > NANOS_BETWEEN_STEPS) {
        lastStep = now;
        if (Interrupts.endWaitSince(start)) {
          MpiJob.abort(Interrupts.cause());
        }
        begun = inquire(inquiry, begun, wait);
      }
      // Large transfers move only while they are polled.
      if (bulky > 0 || now - start < NANOS_BETWEEN_STEPS) {
        Thread.yield();
      } else {
        LockSupport.parkNanos(Math.min(LONGEST_NAP_NANOS, (now - start) / NAPS_PER_WAIT));
      }
    }
  }

  /** Returns whether the inquiry knows of this wait. A collective under way counts as work. */
  private boolean inquire(Inquiry by, boolean begun, Supplier<Wait> wait) {
    if (List.copyOf(incomplete).stream().anyMatch(each -> each.isConfirmed() && !each.poll())) {
      return false;
    }
    if (!begun) {
      by.begin(wait.get());
    }
    String deadlock = by.step();
    if (deadlock != null) {
      MpiJob.abort(new IllegalStateException(deadlock));
    }
    return true;
  }
}
