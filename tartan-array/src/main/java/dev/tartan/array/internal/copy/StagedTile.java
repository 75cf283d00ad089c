package dev.tartan.array.internal.copy;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/**
 * Transposes through a buffer that stays in cache. A direct transpose streams through one array and
 * takes single cache lines of the other, waiting for each. Here the source streams into the buffer,
 * and then the target streams out of it.
 */
final class StagedTile implements Tile {
  /** Not from the pool, whose refusal could fail one rank in the middle of an exchange. */
  private static final ThreadLocal<MemorySegment> BUFFER =
      ThreadLocal.withInitial(() -> MemorySegment.NULL);

  private final long bufferBytes;
  private final Tile in;
  private final Tile out;

  StagedTile(Transposer kernel, int elementBytes, long[] sourceRows, long[] targetRows) {
    long rowBytes = (long) targetRows.length * elementBytes;
    // An odd number of cache lines spreads a column over all the sets of a cache.
    long pitch = (Math.ceilDiv(rowBytes, Prefetch.LINE_BYTES) | 1) * Prefetch.LINE_BYTES;
    long[] bufferRows = new long[sourceRows.length];
    Arrays.setAll(bufferRows, row -> row * pitch);
    bufferBytes = sourceRows.length * pitch;
    in = new Tile.Runs(rowBytes, sourceRows, bufferRows);
    out = new BandedTile(kernel, elementBytes, bufferRows, targetRows);
  }

  @Override
  public void copy(long source, long target) {
    if (BUFFER.get().byteSize() < bufferBytes) {
      BUFFER.set(Arena.ofAuto().allocate(bufferBytes, Prefetch.LINE_BYTES));
    }
    long buffer = BUFFER.get().address();
    in.copy(source, buffer);
    out.copy(buffer, target);
  }
}
