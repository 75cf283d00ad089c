package dev.tartan.comm;

import dev.tartan.comm.internal.ReceivedRows;

/**
 * What an {@link Exchange} brought. Nothing here is collective.
 *
 * @param <A> the type of the data
 */
public sealed interface Received<A> permits ReceivedRows {
  /** Returns all parts in one array, uncopied: the caller's buffer, if that was used. */
  A data();

  /** Returns the rank from which each part came. */
  int[] sources();

  /** Returns the rows in each part. */
  long[] counts();

  /** Returns the row at which each part starts. */
  long[] displacements();

  /** Returns one part: a view of an {@code NdArray}, or a copy from a Java array. */
  A part(int index);
}
