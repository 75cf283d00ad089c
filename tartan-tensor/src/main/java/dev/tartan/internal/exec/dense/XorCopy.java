package dev.tartan.internal.exec.dense;

import dev.tartan.array.internal.Parallel;
import dev.tartan.array.internal.Raw;
import dev.tartan.array.internal.Strided;
import dev.tartan.layout.internal.XorPiece.Offsets;
import java.lang.ref.Reference;

/** Copies between offsets that are XORs of bases, a tile at a time, through a table each side. */
final class XorCopy {
  private static final int TILE_BITS = 10;
  private static final long BYTES_PER_THREAD = 1 << 17;

  private XorCopy() {}

  /** Copies element {@code from.offset(k)} to {@code to.offset(k)}. The arrays are contiguous. */
  static void copy(Strided source, Offsets from, Strided target, Offsets to) {
    int bits = from.bases().size();
    int runBits = Math.min(from.runBits(), to.runBits());
    int tileBits = Math.min(bits, Math.max(runBits, TILE_BITS));
    long element = source.dtype().byteSize();
    long[] fromTable = table(from, runBits, tileBits, element);
    long[] toTable = table(to, runBits, tileBits, element);
    long run = element << runBits;
    long sourceAddress = source.address();
    long targetAddress = target.address();
    try {
      Parallel.ranges(
          1L << (bits - tileBits),
          Math.ceilDiv(BYTES_PER_THREAD, element << tileBits),
          (first, end) -> {
            for (long tile = first; tile < end; tile++) {
              long fromTile = from.offset(tile << tileBits) * element;
              long toTile = to.offset(tile << tileBits) * element;
              for (int i = 0; i < fromTable.length; i++) {
                move(
                    sourceAddress + (fromTile ^ fromTable[i]),
                    targetAddress + (toTile ^ toTable[i]),
                    run);
              }
            }
          });
    } finally {
      Reference.reachabilityFence(source);
      Reference.reachabilityFence(target);
    }
  }

  /** The runs of one tile, in bytes. Element sizes are powers of two, so XOR still adds them. */
  private static long[] table(Offsets offsets, int runBits, int tileBits, long element) {
    long[] table = new long[1 << (tileBits - runBits)];
    for (int i = 1; i < table.length; i++) {
      long base = offsets.bases().get(runBits + Integer.numberOfTrailingZeros(i));
      table[i] = table[i & (i - 1)] ^ (base * element);
    }
    return table;
  }

  private static void move(long source, long target, long bytes) {
    if (bytes == Long.BYTES) {
      Raw.setLong(target, Raw.getLong(source));
    } else if (bytes == Integer.BYTES) {
      Raw.setInt(target, Raw.getInt(source));
    } else {
      Raw.copy(source, target, bytes);
    }
  }
}
