package dev.tartan.array.internal;

import static java.util.Objects.requireNonNull;

import java.lang.foreign.Arena;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Blocks from the JDK's arenas, which work everywhere, but zero memory and are slow to close. */
final class ArenaBlocks {
  private static final Map<Long, Arena> BY_ADDRESS = new ConcurrentHashMap<>();

  private ArenaBlocks() {}

  /** Returns the address of a new block, or 0 if the system has none. */
  @SuppressWarnings("MustBeClosedChecker") // free closes it.
  static long allocate(long bytes, long alignment) {
    Arena arena = Arena.ofShared();
    try {
      long address = arena.allocate(bytes, alignment).address();
      BY_ADDRESS.put(address, arena);
      return address;
    } catch (OutOfMemoryError refused) {
      arena.close();
      return 0;
    }
  }

  static void free(long address) {
    requireNonNull(BY_ADDRESS.remove(address)).close();
  }
}
