package dev.tartan.array.internal.fuse;

import dev.tartan.array.internal.Raw;
import dev.tartan.array.internal.elementwise.Loop;

/**
 * Combines the folded tiles of a group as a balanced tree, so that a sum's rounding error grows
 * with the logarithm of its length. After n tiles, its stack has an entry for each bit set in n.
 *
 * @param port leads to the array of results; its slot is where the next tile is folded to
 * @param stack the place of the stack in a workspace
 * @param entryBytes the bytes of one of its entries
 * @param partial the place of this total among the results of one part of a group
 */
record Total(Port port, Loop pair, long stack, long entryBytes, long partial) {

  /** Points the slot at the top of the stack, after {@code count} tiles. */
  void open(long count, Workspace at) {
    port.slot.packAt(entry(Long.bitCount(count), at), at);
  }

  /** Takes in the tile that came after {@code count} others. */
  void close(long count, Workspace at) {
    merge(Long.bitCount(count), Long.numberOfTrailingZeros(~count), at);
  }

  /** Returns the address of the result of {@code count} tiles. */
  long finish(long count, Workspace at) {
    merge(Long.bitCount(count) - 1, Long.bitCount(count) - 1, at);
    return entry(0, at);
  }

  /** Takes in a result that lies elsewhere, after {@code count} others. */
  void add(long result, long count, Workspace at) {
    Raw.copy(result, entry(Long.bitCount(count), at), entryBytes);
    close(count, at);
  }

  private void merge(int top, int times, Workspace at) {
    int n = port.slot.rows(at) * port.slot.columns(at);
    for (int level = top; level > top - times; level--) {
      pair.run(entry(level - 1, at), entry(level - 1, at), entry(level, at), 0, n);
    }
  }

  private long entry(int level, Workspace at) {
    return at.address + stack + level * entryBytes;
  }
}
