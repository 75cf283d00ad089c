package dev.tartan.comm.internal.remote;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tartan.comm.internal.transport.Inquiry;
import dev.tartan.comm.internal.transport.Interrupts;
import dev.tartan.comm.internal.transport.Traffic;
import dev.tartan.comm.internal.transport.Wait;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Where one rank's frames arrive, and where its thread waits for them. It belongs to the thread
 * that made it; other threads may only {@link #deliver} and {@link #lose}.
 */
public final class Station {
  /** Carries frames to the job's stations, in order between each two, without waiting. */
  public interface Wire {
    void send(int rank, byte[] frame);
  }

  private record Delivery(int from, Frame frame) {}

  private static final long NANOS_BETWEEN_STEPS = 50_000_000;

  private final int rank;
  private final int size;
  private final Wire wire;
  private final BooleanSupplier cancelled;
  private final Thread thread = Thread.currentThread();
  private final Queue<Delivery> deliveries = new ConcurrentLinkedQueue<>();
  private final Queue<Inquiry.Note> notes = new ArrayDeque<>();
  private final Set<Integer> left = ConcurrentHashMap.newKeySet();
  private final Messages messages;
  private final Inquiry inquiry;
  private volatile @Nullable String failure;
  private boolean interruptible;
  private boolean interruptedByFailure;

  /** Makes it. Once {@code cancelled} holds, the rank's next wait fails. */
  public Station(int rank, int size, Wire wire, BooleanSupplier cancelled) {
    this.rank = rank;
    this.size = size;
    this.wire = wire;
    this.cancelled = cancelled;
    this.messages = new Messages(rank, this::send);
    this.inquiry = new Inquiry(rank, size, new Notes(), System::nanoTime);
  }

  /** Takes a frame that another station gave to its wire. */
  public void deliver(int from, byte[] encoded) {
    Frame frame = Frame.decode(encoded);
    switch (frame.kind()) {
      case FAILED -> fail(new String(frame.payload().toArray(JAVA_BYTE), UTF_8));
      case LEFT -> left.add(from);
      default -> deliveries.add(new Delivery(from, frame));
    }
    LockSupport.unpark(thread);
  }

  /** Says that nothing more will come from a rank, which is a failure before the job's end. */
  public void lose(int peer, String why) {
    if (!left.contains(peer) || !left.contains(rank)) {
      fail("rank " + peer + " was lost: " + why);
    }
  }

  /** Waits for a condition of the wire's own, such as being connected. */
  public void await(BooleanSupplier condition) {
    while (!condition.getAsBoolean()) {
      requireAlive();
      LockSupport.parkNanos(1_000_000);
    }
  }

  int rank() {
    return rank;
  }

  int size() {
    return size;
  }

  Messages messages() {
    return messages;
  }

  @Nullable String failure() {
    return failure;
  }

  private synchronized void fail(String why) {
    if (failure == null) {
      failure = why;
      LockSupport.unpark(thread);
      // A rank that computes would otherwise keep its place from the next attempt.
      if (interruptible) {
        interruptedByFailure = true;
        thread.interrupt();
      }
    }
  }

  /** Sets whether another rank's failure interrupts this one, and takes back such an interrupt. */
  synchronized void setInterruptible(boolean now) {
    interruptible = now;
    if (interruptedByFailure) {
      interruptedByFailure = false;
      boolean _ = Thread.interrupted();
    }
  }

  /** Fails the job on all ranks, unless it has failed already. Returns the reason that holds. */
  String failAll(String why) {
    setInterruptible(false);
    fail(why);
    String reason = String.valueOf(failure);
    tellOthers(Frame.of(Frame.Kind.FAILED, reason.getBytes(UTF_8)));
    return reason;
  }

  /** Returns once all ranks have left, with no frame still on its way. */
  void leave() {
    until(inquiry::isSettled, () -> Wait.LEFT);
    left.add(rank);
    tellOthers(Frame.of(Frame.Kind.LEFT, new byte[0]));
    until(() -> left.size() == size, () -> Wait.LEFT);
  }

  private void tellOthers(Frame frame) {
    for (int other = 0; other < size; other++) {
      if (other != rank) {
        send(other, frame);
      }
    }
  }

  private void send(int to, Frame frame) {
    wire.send(to, frame.encode());
  }

  private void requireAlive() {
    if (cancelled.getAsBoolean()) {
      fail("the job was cancelled");
    }
    if (failure != null) {
      throw new IllegalStateException("stopped because " + failure);
    }
  }

  /** Handles the frames that have come. */
  void progress() {
    requireAlive();
    for (Delivery next = deliveries.poll(); next != null; next = deliveries.poll()) {
      if (next.frame.kind() == Frame.Kind.NOTE) {
        notes.add(new Inquiry.Note(next.from, next.frame.payload().toArray(JAVA_BYTE)));
      } else {
        messages.accept(next.from, next.frame);
      }
    }
  }

  void until(BooleanSupplier condition, Supplier<Wait> wait) {
    long start = System.nanoTime();
    long lastStep = start;
    for (progress(); !condition.getAsBoolean(); progress()) {
      long now = System.nanoTime();
      if (now - lastStep > NANOS_BETWEEN_STEPS) {
        if (lastStep == start) {
          inquiry.begin(wait.get());
        }
        lastStep = now;
        String deadlock = inquiry.step();
        if (deadlock != null) {
          throw new IllegalStateException(failAll(deadlock));
        }
        if (failure == null && Interrupts.endWaitSince(start)) {
          RuntimeException cause = Interrupts.cause();
          failAll("rank " + rank + " was " + cause.getMessage());
          throw cause;
        }
      }
      LockSupport.parkNanos(NANOS_BETWEEN_STEPS);
    }
  }

  private final class Notes implements Inquiry.Line {
    @Override
    public void tell(int other, byte[] note) {
      send(other, Frame.of(Frame.Kind.NOTE, note));
    }

    @Override
    public Inquiry.@Nullable Note hear() {
      return notes.poll();
    }

    @Override
    public List<Traffic> traffic() {
      return messages.traffic();
    }
  }
}
