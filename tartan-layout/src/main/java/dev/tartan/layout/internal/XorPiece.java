package dev.tartan.layout.internal;

import java.util.Arrays;
import java.util.List;

/**
 * The elements that one rank passes to another between linear layouts: element k goes from offset
 * {@code source.offset(k)} to offset {@code target.offset(k)}.
 */
public record XorPiece(int sender, int receiver, Offsets source, Offsets target) {
  /** The offsets {@code origin ^ bases[i] ^ bases[j] ^ ...}, one for each set of bases. */
  public record Offsets(long origin, List<Long> bases) {
    /** The offsets 0, 1, 2, ... below {@code 2^bits}. */
    public static Offsets consecutive(int bits) {
      Long[] bases = new Long[bits];
      Arrays.setAll(bases, bit -> 1L << bit);
      return new Offsets(0, List.of(bases));
    }

    /** The offset whose bases are the set bits of k. */
    public long offset(long k) {
      long offset = origin;
      for (long rest = k; rest != 0; rest &= rest - 1) {
        offset ^= bases.get(Long.numberOfTrailingZeros(rest));
      }
      return offset;
    }

    /** The offsets from {@code chunk << bits} on, {@code 2^bits} of them. */
    public Offsets chunk(long chunk, int bits) {
      return new Offsets(offset(chunk << bits), bases.subList(0, bits));
    }

    /** The largest n such that every aligned group of 2^n offsets is consecutive. */
    public int runBits() {
      int bits = 0;
      while (bits < bases.size() && bases.get(bits) == 1L << bits) {
        bits++;
      }
      long others = origin;
      for (long base : bases.subList(bits, bases.size())) {
        others |= base;
      }
      return Math.min(bits, Long.numberOfTrailingZeros(others));
    }
  }

  /** The base-2 logarithm of the number of elements. */
  public int bits() {
    return source.bases().size();
  }
}
