package dev.tartan.array.internal.contract;

import static dev.tartan.array.internal.contract.Registers.TILE_ROWS;
import static dev.tartan.array.internal.contract.Registers.TILE_ROW_BYTES;

import dev.tartan.array.internal.Simd;
import dev.tartan.array.internal.copy.Axis;
import dev.tartan.array.internal.copy.Nests;
import java.util.List;

/**
 * Multiplies two panels, one register tile at a time. A tile goes straight to the output if each of
 * its vectors lies there in one piece, and otherwise by way of a spare tile.
 */
final class TiledProduct {
  /** Room for the spare tile, and for a vector read that starts in its last element. */
  static final long SCRATCH_BYTES = (TILE_ROWS + 1) * TILE_ROW_BYTES;

  private static final long[] SPARE_ROWS =
      Nests.offsets(List.of(new Axis(TILE_ROWS, 0, 0, TILE_ROW_BYTES)), Axis.Role.C);

  private final SimdKernel kernel;
  private final int elementBytes;
  private final int lanes;
  private final long spare;
  private final Panel a;
  private final Panel b;
  private final Destination c;
  private final TileSteps direct;
  private final TileSteps spared;

  /** Prepares to write or add the product of {@code a}'s transpose and {@code b}. */
  TiledProduct(SimdKernel kernel, Panel a, Panel b, Destination c, boolean add, long spare) {
    this.kernel = kernel;
    this.a = a;
    this.b = b;
    this.c = c;
    this.spare = spare;
    elementBytes = a.elementBytes();
    lanes = Simd.VECTOR_BYTES / elementBytes;
    direct = new TileSteps(a.depth(), a.rowBytes(), b.rowBytes(), add ? -1 : 0);
    spared = new TileSteps(a.depth(), a.rowBytes(), b.rowBytes(), 0);
  }

  void run() {
    long[] rows = c.rows();
    int run = c.runEnds()[0];
    // Where the output's next bytes are the next row's, going down first writes it in order.
    boolean downFirst = rows.length > 1 && rows[1] == (long) run * elementBytes && run < b.width();
    int strip = downFirst ? wholeTiles(run) : b.width();
    for (int first = 0; first < b.width(); first += strip) {
      int end = Math.min(first + strip, b.width());
      for (int i = 0; i < rows.length; i += TILE_ROWS) {
        multiplyRows(i, first, end);
      }
    }
  }

  /** The fewest columns that are whole runs and whole tiles. */
  private int wholeTiles(int run) {
    return run * Math.max(1, 2 * lanes / Integer.lowestOneBit(run));
  }

  private void multiplyRows(int i, int first, int end) {
    long[] rows = c.rows();
    long[] columns = c.columns();
    long x = a.address() + (long) i * elementBytes;
    long y = b.address() + (long) first * elementBytes;
    int j = first;
    if (i + TILE_ROWS <= rows.length) {
      for (; j + 2 * lanes <= end; j += 2 * lanes, y += 2L * Simd.VECTOR_BYTES) {
        if (isOnePiece(j) && isOnePiece(j + lanes)) {
          long left = c.address() + columns[j];
          kernel.tile2(direct, x, y, rows, i, left, c.address() + columns[j + lanes]);
        } else {
          multiplyAside(x, y, i, j, j + 2 * lanes);
        }
      }
      if (j + lanes == end && isOnePiece(j)) {
        kernel.tile1(direct, x, y, rows, i, c.address() + columns[j]);
        return;
      }
    }
    for (; j < end; j += 2 * lanes, y += 2L * Simd.VECTOR_BYTES) {
      multiplyAside(x, y, i, j, Math.min(j + 2 * lanes, end));
    }
  }

  private boolean isOnePiece(int j) {
    return c.runEnds()[j] >= j + lanes;
  }

  private void multiplyAside(long x, long y, int i, int first, int end) {
    if (end - first > lanes) {
      kernel.tile2(spared, x, y, SPARE_ROWS, 0, spare, spare + Simd.VECTOR_BYTES);
    } else {
      kernel.tile1(spared, x, y, SPARE_ROWS, 0, spare);
    }
    int endRow = Math.min(i + TILE_ROWS, c.rows().length);
    boolean add = direct.addMask() != 0;
    for (int j = first; j < end; j = c.runEnds()[j]) {
      long from = spare + (long) (j - first) * elementBytes;
      int count = Math.min(c.runEnds()[j], end) - j;
      kernel.store(from, c.address() + c.columns()[j], c.rows(), i, endRow, count, add);
    }
  }
}
