package dev.tartan.array.internal.fuse;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;

/** Plans places in a block of memory. The one freed last is reused first, as it is still cached. */
final class Offsets {
  private final Map<Long, Deque<Long>> free = new HashMap<>();
  private long size;

  /** Returns a place that nothing else has used. */
  long fresh(long bytes) {
    long offset = size;
    size += Workspace.aligned(bytes);
    return offset;
  }

  long take(long bytes) {
    Deque<Long> places = free.get(bytes);
    return places == null || places.isEmpty() ? fresh(bytes) : places.pop();
  }

  void release(long offset, long bytes) {
    free.computeIfAbsent(bytes, _ -> new ArrayDeque<>()).push(offset);
  }

  long size() {
    return size;
  }
}
