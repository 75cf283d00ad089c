package dev.tartan.comm.internal.transport;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** A number from every rank, on its way as direct messages. */
public record Sharing(MemorySegment numbers, Pending pending) {
  public static Sharing start(Transport transport, int tag, long number) {
    MemorySegment numbers = Arena.ofAuto().allocate(JAVA_LONG, transport.size());
    numbers.setAtIndex(JAVA_LONG, transport.rank(), number);
    MemorySegment[] parts = Transfer.equalParts(numbers, transport.size());
    return new Sharing(
        numbers, Transfer.allGather(parts[transport.rank()], parts).start(transport, tag));
  }

  /** The numbers, in rank order. */
  public long[] await() {
    pending.await();
    return numbers.toArray(JAVA_LONG);
  }
}
