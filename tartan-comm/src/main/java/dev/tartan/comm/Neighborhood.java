package dev.tartan.comm;

import dev.tartan.comm.internal.Edges;

/**
 * One rank's edges in a directed graph over a communicator's ranks. Results hold their parts in the
 * order of {@link #sources}; repeated edges pair up in order. {@link Exchange} has more options.
 */
public sealed interface Neighborhood permits Grid, Edges {
  /** Returns the communicator whose ranks these are. Not collective. */
  Communicator comm();

  /** Returns the rank at the start of each incoming edge. Not collective. */
  int[] sources();

  /** Returns the rank at the end of each outgoing edge. Not collective. */
  int[] destinations();

  /**
   * Sends equal parts along the outgoing edges, and receives as many rows along each incoming one.
   * Collective.
   */
  default <A> A neighborAllToAll(A data) {
    return comm().exchange(data).neighborAllToAll(this).data();
  }

  /** Sends the next {@code counts[i]} rows along the i-th outgoing edge. Collective. */
  default <A> Received<A> neighborAllToAllV(A data, long[] counts) {
    return comm().exchange(data).counts(counts).neighborAllToAll(this);
  }

  /** Sends all rows along every outgoing edge, and joins what comes. Collective. */
  default <A> A neighborAllGather(A data) {
    return comm().exchange(data).neighborAllGather(this).data();
  }
}
