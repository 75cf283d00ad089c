package dev.tartan.array.internal.elementwise;

/** A leaf loop that combines a few rows into one. The output may be the first row. */
public interface Fold {
  /** The number of rows that is combined pairwise; others go one after another. */
  int WAYS = 8;

  /** Combines {@code count} rows of {@code n} elements, which start {@code step} bytes apart. */
  void run(long out, long rows, long step, int count, int n);
}
