package dev.tartan.comm;

import dev.tartan.comm.internal.Operation;

/**
 * An operation under way. It keeps its arrays' memory alive, even past their scope; until it is
 * complete, do not write to them or read what it receives into. The end of the body waits for
 * sends, and fails if any other request was never seen to complete.
 *
 * @param <T> the type of its result
 */
public sealed interface Request<T> permits Operation {
  /** Returns whether it is complete, without waiting. Only {@link #await} reports a failure. */
  boolean test();

  /** Waits until it is complete and returns its result, the same at every call. */
  T await();
}
