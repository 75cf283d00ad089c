package dev.tartan.array.internal.fft;

/** What is done to each line. The two inverse kinds divide by the length. */
public enum Kind {
  FORWARD,
  INVERSE,
  FROM_REAL,
  TO_REAL;

  /** Returns how many elements are read for a signal of this length. */
  public long sourceExtent(long length) {
    return this == TO_REAL ? length / 2 + 1 : length;
  }

  /** Returns how many results a signal of this length gives. */
  public long resultExtent(long length) {
    return this == FROM_REAL ? length / 2 + 1 : length;
  }

  /** Returns the complex transform of the same direction. */
  public Kind complex() {
    return this == FORWARD || this == FROM_REAL ? FORWARD : INVERSE;
  }

  /** Returns whether the signal is real, and read as half as many complex numbers. */
  boolean isPaired(long length) {
    return this != complex() && length % 2 == 0;
  }

  /** Returns the length of the complex transform that does the work. */
  long complexLength(long length) {
    return isPaired(length) ? length / 2 : length;
  }

  /** Returns the factor of imaginary parts, before and after, that makes a forward transform do. */
  double sign() {
    return complex() == FORWARD ? 1 : -1;
  }

  double scale(long length) {
    return complex() == FORWARD ? 1 : 1.0 / (double) length;
  }
}
