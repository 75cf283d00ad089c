package dev.tartan.array.internal.index;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Raw;
import java.util.random.RandomGenerator;

/**
 * One tensor's worth of random numbers, each a function of the seed, the draw and its position.
 *
 * <p>The element at position i uses word i of the {@link Philox} stream that the draw numbers. A
 * sampler that rejects that word takes word i of further streams, so a rejection never shifts its
 * neighbours.
 */
public record RandomDraw(long seed, long draw) {
  private static final int BATCH = 2000;
  private static final int DRAW_BITS = 48;

  /** Turns the words {@code from..to} into the elements from position {@code first}. */
  private interface Sampler {
    void sample(long[] words, int from, int to, long address, long first);
  }

  /** Fills INT64 elements with random bits. */
  public RunFiller bits() {
    return inBatches(
        Long.BYTES,
        (words, from, to, address, _) -> {
          for (int i = from; i < to; i++, address += Long.BYTES) {
            Raw.setLong(address, words[i]);
          }
        });
  }

  /** Fills FLOAT32 or FLOAT64 elements evenly from 0 up to 1. */
  public RunFiller uniform(DType dtype) {
    return dtype == DType.FLOAT32 ? uniformFloats() : uniformDoubles();
  }

  private RunFiller uniformDoubles() {
    return inBatches(
        Double.BYTES,
        (words, from, to, address, _) -> {
          for (int i = from; i < to; i++, address += Double.BYTES) {
            Raw.setDouble(address, (double) (words[i] >>> 11) * 0x1p-53);
          }
        });
  }

  /** Not a rounded double, which could reach 1. */
  private RunFiller uniformFloats() {
    return inBatches(
        Float.BYTES,
        (words, from, to, address, _) -> {
          for (int i = from; i < to; i++, address += Float.BYTES) {
            Raw.setFloat(address, (float) (words[i] >>> 40) * 0x1p-24f);
          }
        });
  }

  /** Fills FLOAT32 or FLOAT64 elements from the standard normal distribution. */
  public RunFiller normal(DType dtype) {
    int size = dtype.byteSize();
    return inBatches(
        size,
        (words, from, to, address, first) -> {
          ElementWords element = new ElementWords();
          for (int i = from; i < to; i++, address += size) {
            element.start(first++, words[i]);
            double value = element.nextGaussian();
            if (size == Float.BYTES) {
              Raw.setFloat(address, (float) value);
            } else {
              Raw.setDouble(address, value);
            }
          }
        });
  }

  /** Fills INT64 elements evenly from {@code low} up to {@code high}, by Lemire's method. */
  public RunFiller integers(long low, long high) {
    long range = high - low;
    long biased = Long.remainderUnsigned(-range, range);
    return inBatches(
        Long.BYTES,
        (words, from, to, address, first) -> {
          for (int i = from; i < to; i++, address += Long.BYTES) {
            long word = words[i];
            for (long retry = 0; Long.compareUnsigned(word * range, biased) < 0; retry++) {
              word = spareWord(first + i - from, retry);
            }
            Raw.setLong(address, low + Math.unsignedMultiplyHigh(word, range));
          }
        });
  }

  private RunFiller inBatches(int elementBytes, Sampler sampler) {
    return (address, first, count) -> {
      Philox philox = new Philox(seed, (int) Math.min(count, BATCH));
      for (long done = 0; done < count; done += BATCH) {
        int size = (int) Math.min(count - done, BATCH);
        int from = (int) ((first + done) % 2);
        long[] words = philox.generate(draw, first + done, size);
        sampler.sample(words, from, from + size, address + done * elementBytes, first + done);
      }
    };
  }

  private long spareWord(long position, long retry) {
    return Philox.word(seed, draw + ((retry + 1) << DRAW_BITS), position);
  }

  /** The words that one element may use. */
  private final class ElementWords implements RandomGenerator {
    private long position;
    private long firstWord;
    private long used;

    void start(long newPosition, long word) {
      position = newPosition;
      firstWord = word;
      used = 0;
    }

    @Override
    public long nextLong() {
      return used++ == 0 ? firstWord : spareWord(position, used - 2);
    }
  }
}
