package dev.tartan.comm.internal.transport;

import java.lang.foreign.MemorySegment;

/** A reduction that the transport does itself. Source and target are disjoint, or the same. */
public interface NativeReduction {
  void toAll(MemorySegment source, MemorySegment target);

  /** Only the root's target is used, and it is not the source. */
  void toRoot(MemorySegment source, MemorySegment target, int root);

  Pending startToAll(MemorySegment source, MemorySegment target);
}
