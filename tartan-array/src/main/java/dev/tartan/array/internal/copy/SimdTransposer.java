package dev.tartan.array.internal.copy;

import dev.tartan.array.internal.Simd;
import dev.tartan.array.internal.Warmup;
import dev.tartan.array.internal.simd.Transposers;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One SIMD transposing kernel, which is handed out once it is compiled. */
final class SimdTransposer {
  /** The widest first. */
  static final List<SimdTransposer> ALL =
      List.of(
          new SimdTransposer(4, 8),
          new SimdTransposer(4, 4),
          new SimdTransposer(2, 8),
          new SimdTransposer(1, 16));

  /** Scalar code takes about 30 ms for so many elements. */
  private static final long WORTH_COMPILING = 1 << 25;

  /** Ragged, and longer than a cache line. */
  private static final int EXERCISED_SIDE = 70;

  final Warmup warmup = new Warmup(WORTH_COMPILING, this::prepare);
  private final int elementBytes;
  private final int side;

  private SimdTransposer(int elementBytes, int side) {
    this.elementBytes = elementBytes;
    this.side = side;
  }

  /**
   * Returns the kernel for so many elements in rows no shorter than {@code side}, if it is ready.
   */
  static @Nullable Transposer find(int elementBytes, long side, long elements) {
    for (SimdTransposer each : ALL) {
      if (each.elementBytes == elementBytes && each.side <= side) {
        return each.warmup.ready(elements) ? Transposers.widest(elementBytes, each.side) : null;
      }
    }
    return null;
  }

  private @Nullable Runnable prepare() {
    Transposer kernel = Simd.AVAILABLE ? Transposers.widest(elementBytes, side) : null;
    if (kernel == null) {
      return null;
    }
    long[] rows = new long[EXERCISED_SIDE];
    Arrays.setAll(rows, row -> (long) row * EXERCISED_SIDE * elementBytes);
    long bytes = rows[1] * rows.length;
    MemorySegment memory = Arena.ofAuto().allocate(2 * bytes);
    return () -> kernel.transpose(memory.address(), rows, memory.address() + bytes, rows);
  }
}
