package dev.tartan.array.internal.contract;

import dev.tartan.array.internal.Simd;

/** The shape of a register tile, which follows from the machine's vector unit. */
public final class Registers {
  private static final boolean ARM = "aarch64".equals(System.getProperty("os.arch"));

  /** AVX-512 and ARM have 32 vector registers; AVX2 and SSE have 16. */
  private static final boolean PLENTY = ARM || Simd.VECTOR_BYTES >= 64;

  /** Whether multiply-add is one instruction. Without it, Java emulates the exact result slowly. */
  public static final boolean FUSED = ARM || Simd.VECTOR_BYTES >= 32;

  /**
   * Whether masked loads and stores are native. Emulated ones touch the masked lanes too, which may
   * belong to another thread or to no array at all.
   */
  public static final boolean MASKED = Simd.VECTOR_BYTES >= 64;

  /** The rows of a tile. The JIT loads all of a step's factors first, so they need room too. */
  public static final int TILE_ROWS = PLENTY ? 8 : 4;

  /** The most vectors in a row of a tile. */
  static final int TILE_VECTORS = 2;

  /** The distance between the rows of a finished tile in memory. */
  public static final long TILE_ROW_BYTES = (long) TILE_VECTORS * Simd.VECTOR_BYTES;

  private Registers() {}
}
