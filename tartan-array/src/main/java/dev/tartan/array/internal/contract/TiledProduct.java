package dev.tartan.array.internal.contract;

import static dev.tartan.array.internal.contract.Registers.TILE_ROWS;

import dev.tartan.array.internal.SemiringOps;
import dev.tartan.array.internal.Simd;

/** Multiplies two panels, one register tile at a time. */
final class TiledProduct {
  /** Room for one finished tile, and for a vector read that starts in its last element. */
  static final long SCRATCH_BYTES = (TILE_ROWS + 1) * Registers.TILE_ROW_BYTES;

  private final SimdKernel kernel;
  private final int elementBytes;
  private final int lanes;
  private final int tileColumns;
  private final long tile;

  TiledProduct(Job job, SimdKernel kernel, long scratch) {
    this.kernel = kernel;
    elementBytes = job.dtype().byteSize();
    lanes = Simd.VECTOR_BYTES / elementBytes;
    // A fused multiply-add needs no register for the product.
    boolean fused =
        Registers.FUSED
            && job.dtype().isFloating()
            && job.ring().kind() == SemiringOps.Kind.PLUS_TIMES;
    tileColumns = lanes * (Registers.PLENTY || fused ? Registers.TILE_VECTORS : 2);
    tile = scratch;
  }

  boolean isExactFor(Panel panel) {
    return kernel.tilesAreExact(panel.address(), panel.depth(), panel.rowBytes(), panel.width());
  }

  /** Writes or adds the product of {@code a}'s transpose and {@code b}. */
  void multiply(Panel a, Panel b, Destination c, boolean add) {
    long[] rows = c.rows();
    int run = c.run();
    // Where the output's next bytes are the next row's, going down first writes it in order.
    boolean downFirst = rows.length > 1 && rows[1] == (long) run * elementBytes && run < b.width();
    int strip = downFirst ? Math.max(run, tileColumns / run * run) : b.width();
    for (int first = 0; first < b.width(); first += strip) {
      int end = Math.min(first + strip, b.width());
      for (int i = 0; i < rows.length; i += TILE_ROWS) {
        multiplyRows(a, i, b, first, end, c, add);
      }
    }
  }

  private void multiplyRows(
      Panel a, int i, Panel b, int first, int end, Destination c, boolean add) {
    long x = a.address() + (long) i * elementBytes;
    long[] rows = c.rows();
    long[] columns = c.columns();
    int endRow = Math.min(i + TILE_ROWS, rows.length);
    int runEnd = first + c.run();
    for (int j = first; j < end; ) {
      // Four vectors go faster as two and two than as three and one.
      boolean four = end - j > 3 * lanes && end - j <= 4 * lanes;
      int width = Math.min(four ? 2 * lanes : tileColumns, end - j);
      long y = b.address() + (long) j * elementBytes;
      if (width > 2 * lanes) {
        kernel.tile3(a.depth(), x, a.rowBytes(), y, b.rowBytes(), tile);
      } else if (width > lanes) {
        kernel.tile2(a.depth(), x, a.rowBytes(), y, b.rowBytes(), tile);
      } else {
        kernel.tile1(a.depth(), x, a.rowBytes(), y, b.rowBytes(), tile);
      }
      for (int start = j, tileEnd = j + width; j < tileEnd; ) {
        int count = Math.min(runEnd, tileEnd) - j;
        long from = tile + (long) (j - start) * elementBytes;
        kernel.store(from, c.address() + columns[j], rows, i, endRow, count, add);
        j += count;
        runEnd += j == runEnd ? c.run() : 0;
      }
    }
  }
}
