package dev.tartan.comm.internal.transport;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Two numbers from every rank, on their way as direct messages. */
public record Sharing(MemorySegment pairs, Pending pending) {
  public static Sharing start(Transport transport, int tag, long first, long second) {
    MemorySegment pairs = Arena.ofAuto().allocate(JAVA_LONG, 2L * transport.size());
    return start(transport, tag, first, second, pairs);
  }

  /** As the other, in memory that the caller provides. */
  public static Sharing start(
      Transport transport, int tag, long first, long second, MemorySegment pairs) {
    MemorySegment[] parts = Transfer.equalParts(pairs, transport.size());
    MemorySegment mine = parts[transport.rank()];
    mine.setAtIndex(JAVA_LONG, 0, first);
    mine.setAtIndex(JAVA_LONG, 1, second);
    return new Sharing(pairs, Transfer.allGather(mine, parts).start(transport, tag));
  }

  /** The pairs, in rank order. */
  public long[] await() {
    pending.await();
    return pairs.toArray(JAVA_LONG);
  }
}
