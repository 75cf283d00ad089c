package dev.tartan.array.internal.copy;

import java.util.Arrays;

/** Transposes a source that is in cache, streaming through a few rows of the target at a time. */
final class BandedTile implements Tile {
  private final Transposer kernel;
  private final int elementBytes;
  private final long[] sourceRows;
  private final int lastBand;
  private final long[][] bands;

  BandedTile(Transposer kernel, int elementBytes, long[] sourceRows, long[] targetRows) {
    this.kernel = kernel;
    this.elementBytes = elementBytes;
    this.sourceRows = sourceRows;
    int rows = Math.min(targetRows.length, elementBytes < Long.BYTES ? 16 : Transposer.BAND_ROWS);
    // The last band overlaps the one before it.
    lastBand = targetRows.length - rows;
    bands = new long[Math.ceilDiv(targetRows.length, rows)][];
    for (int i = 0; i < bands.length; i++) {
      int first = Math.min(i * rows, lastBand);
      bands[i] = Arrays.copyOfRange(targetRows, first, first + rows);
    }
  }

  @Override
  public void copy(long source, long target) {
    long targetBytes = (long) sourceRows.length * elementBytes;
    for (int i = 0; i < bands.length; i++) {
      if (targetBytes < Prefetch.SHORTEST_STREAM_BYTES) {
        Prefetch.rows(target, bands[i], targetBytes);
      }
      long column = Math.min(i * bands[i].length, lastBand);
      kernel.transpose(source + column * elementBytes, sourceRows, target, bands[i]);
    }
  }
}
