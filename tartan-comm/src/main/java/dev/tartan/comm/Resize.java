package dev.tartan.comm;

/**
 * What happens when a receive buffer has the wrong number of rows. Arrays cannot change size, so
 * resizing means that the result holds another array: keep it for the next call.
 */
public enum Resize {
  /** The call is refused. */
  EXACT,
  /** A short buffer is replaced. A long one is filled from its start and keeps its other rows. */
  GROW,
  /** The buffer is replaced by one of exactly the right size. */
  FIT
}
