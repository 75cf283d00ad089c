package dev.tartan.io.internal.text;

import java.util.Arrays;

/**
 * What is parsed from one block of text, on its way into the columns. Each number is a word, whose
 * low bytes are the element as its column stores it.
 */
public final class Batch {
  private final long[][] words;
  private final int[] counts;
  private long records;

  Batch(int columns) {
    words = new long[columns][64];
    counts = new int[columns];
  }

  public void add(int column, long word) {
    int count = counts[column]++;
    if (count == words[column].length) {
      words[column] = Arrays.copyOf(words[column], 2 * count);
    }
    words[column][count] = word;
  }

  /** Counts one line of data, whatever it added. */
  public void endRecord() {
    records++;
  }

  long records() {
    return records;
  }

  long[] words(int column) {
    return words[column];
  }

  int count(int column) {
    return counts[column];
  }

  void clear() {
    Arrays.fill(counts, 0);
    records = 0;
  }
}
