package dev.tartan.arrow.internal;

/** Says that valid data has no counterpart on the other side. */
final class Unconvertible extends IllegalArgumentException {
  private static final long serialVersionUID = 1L;

  Unconvertible(String reason) {
    super(reason);
  }
}
