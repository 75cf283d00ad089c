package dev.tartan.internal.fft;

/** What is done to each line. */
enum Kind {
  FORWARD,
  INVERSE,
  FROM_REAL,
  TO_REAL;

  /** Returns how many results a signal of this length gives. */
  long resultExtent(long length) {
    return this == FROM_REAL ? length / 2 + 1 : length;
  }
}
