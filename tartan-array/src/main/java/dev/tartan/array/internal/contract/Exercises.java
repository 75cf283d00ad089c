package dev.tartan.array.internal.contract;

import static dev.tartan.array.internal.contract.Registers.TILE_ROWS;
import static dev.tartan.array.internal.contract.Registers.TILE_ROW_BYTES;

import dev.tartan.array.internal.Simd;
import dev.tartan.array.internal.copy.Axis;
import dev.tartan.array.internal.copy.Nests;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** Short runs of a kernel's loops on zeros, which take all their branches and allocate nothing. */
final class Exercises {
  private static final int DEPTH = 8;
  private static final long HALF_BYTES = 16L * Simd.VECTOR_BYTES * TILE_ROWS;

  private final SimdKernel kernel;
  private final int lanes;
  private final MemorySegment memory = Arena.ofAuto().allocate(2 * HALF_BYTES, 64);
  private final long in = memory.address();
  private final long out = in + HALF_BYTES;
  private final TileSteps steps = new TileSteps(DEPTH, TILE_ROW_BYTES, TILE_ROW_BYTES, -1);
  private final long[] rows =
      Nests.offsets(List.of(new Axis(TILE_ROWS, 0, 0, 2 * TILE_ROW_BYTES)), Axis.Role.C);
  private final OffsetTables box =
      new OffsetTables(List.of(new Axis(2, 0, 0, HALF_BYTES / 2), new Axis(3, 0, 0, 0)));

  Exercises(SimdKernel kernel, int elementBytes) {
    this.kernel = kernel;
    lanes = Simd.VECTOR_BYTES / elementBytes;
  }

  void narrowTile() {
    kernel.tile1(steps, in, in, rows, 0, out);
  }

  void wideTile() {
    kernel.tile2(steps, in, in, rows, 0, out, out + Simd.VECTOR_BYTES);
  }

  void stores() {
    for (int i = 0; i < 2; i++) {
      kernel.store(in, out, rows, 0, TILE_ROWS, 2 * lanes - 1, i == 0);
      kernel.store(in, out, rows, 0, TILE_ROWS, lanes + 1, i == 0);
      kernel.store(in, out, rows, 0, TILE_ROWS, lanes, i == 0);
    }
  }

  void dots(boolean bMoves) {
    for (int i = 0; i < 2; i++) {
      kernel.dots(in, in, out, box, 10 * lanes + 1, bMoves, i == 0);
      kernel.dots(in, in, out, box, lanes, bMoves, i == 0);
    }
  }

  void axpys(boolean bMoves) {
    for (int i = 0; i < 2; i++) {
      kernel.axpys(in, in, out, box, 10 * lanes + 1, bMoves, i == 0);
      kernel.axpys(in, in, out, box, lanes, bMoves, i == 0);
    }
  }
}
