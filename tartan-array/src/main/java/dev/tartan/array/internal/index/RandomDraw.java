package dev.tartan.array.internal.index;

import dev.tartan.array.internal.Raw;
import java.util.random.RandomGenerator;
import org.apache.commons.rng.core.source64.Philox4x64;
import org.jspecify.annotations.Nullable;

/**
 * One tensor's worth of random numbers, each a function of the seed, the draw and its position.
 *
 * <p>The element at position i uses word i of a Philox 4x64-10 sequence, the one that NumPy calls
 * {@code Philox(key=seed).jumped(draw)}. A sampler that rejects that word goes on in a sequence of
 * the element's own, so a rejection never shifts its neighbours.
 */
public record RandomDraw(long seed, long draw) {
  private static final int WORDS_PER_BLOCK = 4;

  /** Fills INT64 elements with random bits. */
  public RunFiller bits() {
    return (address, first, count) -> {
      Philox4x64 words = wordsFrom(first);
      for (long i = 0; i < count; i++) {
        Raw.setLong(address + i * Long.BYTES, words.nextLong());
      }
    };
  }

  /** Fills FLOAT64 elements evenly from 0 up to 1. */
  public RunFiller uniformDoubles() {
    return (address, first, count) -> {
      Philox4x64 words = wordsFrom(first);
      for (long i = 0; i < count; i++) {
        Raw.setDouble(address + i * Double.BYTES, (double) (words.nextLong() >>> 11) * 0x1p-53);
      }
    };
  }

  /** Fills FLOAT32 elements evenly from 0 up to 1, which a rounded double could reach. */
  public RunFiller uniformFloats() {
    return (address, first, count) -> {
      Philox4x64 words = wordsFrom(first);
      for (long i = 0; i < count; i++) {
        Raw.setFloat(address + i * Float.BYTES, (float) (words.nextLong() >>> 40) * 0x1p-24f);
      }
    };
  }

  /** Fills FLOAT64 elements from the standard normal distribution. */
  public RunFiller normals() {
    return (address, first, count) -> {
      Philox4x64 words = wordsFrom(first);
      ElementWords element = new ElementWords();
      for (long i = 0; i < count; i++) {
        element.start(first + i, words.nextLong());
        Raw.setDouble(address + i * Double.BYTES, element.nextGaussian());
      }
    };
  }

  /** Fills INT64 elements evenly from {@code low} up to {@code high}, by Lemire's method. */
  public RunFiller integers(long low, long high) {
    long range = high - low;
    long biased = Long.remainderUnsigned(-range, range);
    return (address, first, count) -> {
      Philox4x64 words = wordsFrom(first);
      ElementWords element = new ElementWords();
      for (long i = 0; i < count; i++) {
        element.start(first + i, words.nextLong());
        long word = element.nextLong();
        while (Long.compareUnsigned(word * range, biased) < 0) {
          word = element.nextLong();
        }
        Raw.setLong(address + i * Long.BYTES, low + Math.unsignedMultiplyHigh(word, range));
      }
    };
  }

  private Philox4x64 wordsFrom(long position) {
    Philox4x64 words = new Philox4x64(new long[] {seed, 0, position / WORDS_PER_BLOCK, 0, draw, 0});
    for (long skipped = 0; skipped < position % WORDS_PER_BLOCK; skipped++) {
      words.nextLong();
    }
    return words;
  }

  /** The words that one element may use. */
  private final class ElementWords implements RandomGenerator {
    private long position;
    private long firstWord;
    private boolean fresh;
    private @Nullable Philox4x64 further;

    void start(long newPosition, long word) {
      position = newPosition;
      firstWord = word;
      fresh = true;
      further = null;
    }

    @Override
    public long nextLong() {
      if (fresh) {
        fresh = false;
        return firstWord;
      }
      if (further == null) {
        further = new Philox4x64(new long[] {seed, 0, 0, position, draw, 1});
      }
      return further.nextLong();
    }
  }
}
