package dev.tartan.comm.internal.mpi;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.tartan.comm.internal.transport.Arrival;
import dev.tartan.comm.internal.transport.Inquiry;
import dev.tartan.comm.internal.transport.Pending;
import dev.tartan.comm.internal.transport.Traffic;
import dev.tartan.comm.internal.transport.Transport;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Carries an inquiry's notes over the job's own communicator. */
final class InquiryLine implements Inquiry.Line {
  private record Incoming(int from, MemorySegment bytes, Pending pending) {}

  private final Transport control;
  private final List<Pending> outgoing = new ArrayList<>();
  private final List<Incoming> incoming = new ArrayList<>();
  private Progress watched;

  InquiryLine(Transport control, Progress watched) {
    this.control = control;
    this.watched = watched;
  }

  /** Reports the transfers of another body from now on, and returns whose it reported before. */
  Progress watch(Progress body) {
    Progress before = watched;
    watched = body;
    return before;
  }

  @Override
  public void tell(int rank, byte[] note) {
    MemorySegment bytes = Arena.ofAuto().allocateFrom(JAVA_BYTE, note);
    outgoing.add(control.send(Transport.Channel.USER, bytes, rank, 0));
  }

  @Override
  public Inquiry.@Nullable Note hear() {
    outgoing.removeIf(Pending::test);
    Arrival next = control.probe(Transport.ANY, 0, false);
    if (next != null) {
      MemorySegment bytes = Arena.ofAuto().allocate(next.bytes());
      Pending pending = control.receive(Transport.Channel.USER, bytes, next.source(), 0);
      incoming.add(new Incoming(next.source(), bytes, pending));
    }
    for (int i = 0; i < incoming.size(); i++) {
      if (incoming.get(i).pending.test()) {
        Incoming note = incoming.remove(i);
        return new Inquiry.Note(note.from, note.bytes.toArray(JAVA_BYTE));
      }
    }
    return null;
  }

  @Override
  public List<Traffic> traffic() {
    return watched.traffic();
  }

  /** Completes the sends, once all their notes have been heard. */
  void flush() {
    outgoing.forEach(Pending::await);
  }
}
