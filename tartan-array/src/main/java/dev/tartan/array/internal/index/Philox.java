package dev.tartan.array.internal.index;

/**
 * The Philox 4x32-10 generator of Salmon, Moraes, Dror and Shaw: a keyed bijection from a 128-bit
 * counter to two random longs, so any part of a sequence can be computed without the rest.
 *
 * <p>Library generators hand over one number a call. This one runs each round over a batch of
 * counters, in a loop that the JIT vectorises, which is several times faster.
 */
final class Philox {
  private static final int ROUNDS = 10;
  private static final long MULTIPLIER_0 = 0xD2511F53L;
  private static final long MULTIPLIER_1 = 0xCD9E8D57L;
  private static final long KEY_STEP_0 = 0x9E3779B9L;
  private static final long KEY_STEP_1 = 0xBB67AE85L;
  private static final long LOW_HALF = 0xFFFFFFFFL;

  private final long key;
  private final long[] low;
  private final long[] high;
  private final long[] words;

  /** Makes room for up to {@code capacity} words at a time. */
  Philox(long key, int capacity) {
    this.key = key;
    this.low = new long[capacity / 2 + 1];
    this.high = new long[low.length];
    this.words = new long[2 * low.length];
  }

  /**
   * Computes {@code count} words of a stream, which is the counter's upper half, from word {@code
   * first}. They start at index {@code first % 2} of an array that the next call overwrites.
   */
  long[] generate(long stream, long first, int count) {
    int blocks = (int) (first % 2 + count + 1) / 2;
    for (int i = 0; i < blocks; i++) {
      low[i] = first / 2 + i;
      high[i] = stream;
    }
    for (int round = 0; round < ROUNDS; round++) {
      long key0 = (key + round * KEY_STEP_0) & LOW_HALF;
      long key1 = ((key >>> 32) + round * KEY_STEP_1) & LOW_HALF;
      round(low, high, blocks, key0, key1);
    }
    for (int i = 0; i < blocks; i++) {
      words[2 * i] = low[i];
      words[2 * i + 1] = high[i];
    }
    return words;
  }

  /** Computes one word of a stream. */
  static long word(long key, long stream, long position) {
    return new Philox(key, 1).generate(stream, position, 1)[(int) (position % 2)];
  }

  private static void round(long[] low, long[] high, int blocks, long key0, long key1) {
    for (int i = 0; i < blocks; i++) {
      long a = low[i];
      long b = high[i];
      low[i] = Long.rotateLeft((b & LOW_HALF) * MULTIPLIER_1, 32) ^ (a >>> 32) ^ key0;
      high[i] = Long.rotateLeft((a & LOW_HALF) * MULTIPLIER_0, 32) ^ (b >>> 32) ^ key1;
    }
  }
}
