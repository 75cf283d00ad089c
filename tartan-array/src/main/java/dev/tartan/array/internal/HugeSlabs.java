package dev.tartan.array.internal;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.LongStream;

/**
 * Middling blocks, cut side by side from regions of huge pages. Alone each would get small pages,
 * which MPI's copies between processes must pin one by one. A freed block keeps its address for the
 * next of its capacity. A page goes back only when no block uses it, since discarding a part would
 * split it.
 */
final class HugeSlabs {

  static final long LEAST_CAPACITY = 512 << 10;

  private static final long REGION_BYTES = 32 << 20;
  private static final Map<Long, Deque<Long>> FREED = new HashMap<>();
  private static final Map<Long, Integer> USERS_BY_PAGE = new HashMap<>();
  private static long next;
  private static long end;

  private HugeSlabs() {}

  /** Returns the address of a block, or 0 if the system has none. */
  static synchronized long take(long capacity) {
    long address = find(capacity);
    if (address != 0) {
      pagesOf(address, capacity).forEach(page -> USERS_BY_PAGE.merge(page, 1, Integer::sum));
    }
    return address;
  }

  private static LongStream pagesOf(long address, long capacity) {
    long first = address - address % SystemMemory.HUGE_PAGE;
    return LongStream.iterate(
        first, page -> page < address + capacity, page -> page + SystemMemory.HUGE_PAGE);
  }

  private static long find(long capacity) {
    Deque<Long> freed = FREED.get(capacity);
    if (freed != null && !freed.isEmpty()) {
      return freed.pop();
    }
    if (end - next < capacity) {
      long region = SystemMemory.allocate(REGION_BYTES);
      if (region == 0) {
        return 0;
      }
      next = region;
      end = region + REGION_BYTES;
    }
    next += capacity;
    return next - capacity;
  }

  static synchronized void give(long address, long capacity) {
    FREED.computeIfAbsent(capacity, _ -> new ArrayDeque<>()).push(address);
    for (long page : pagesOf(address, capacity).toArray()) {
      if (USERS_BY_PAGE.merge(page, -1, Integer::sum) == 0) {
        SystemMemory.discard(page, SystemMemory.HUGE_PAGE);
      }
    }
  }
}
