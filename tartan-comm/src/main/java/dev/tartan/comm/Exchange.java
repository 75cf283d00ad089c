package dev.tartan.comm;

import dev.tartan.comm.internal.RowExchange;

/**
 * A movement of rows being set up. Nothing is checked or run until a final call, which is
 * collective and may be repeated. It reads the data and the options as they are then. What is not
 * given is derived.
 *
 * @param <A> the type of the data and the result
 */
public sealed interface Exchange<A> permits RowExchange {
  /** Sends this many rows to each destination. By default all rows are shared out equally. */
  Exchange<A> count(long rows);

  /** Sends {@code rows[i]} rows to the i-th destination. Gathers refuse it. */
  Exchange<A> counts(long... rows);

  /** Says at which row each destination's part starts. By default they follow each other. */
  Exchange<A> displacements(long... rows);

  /** Expects this many rows from each source. */
  Exchange<A> receiveCount(long rows);

  /**
   * Expects {@code rows[i]} rows from the i-th source. If all ranks say what they expect, the
   * exchange of counts is saved; otherwise none may, except in a gather or scatter.
   */
  Exchange<A> receiveCounts(long... rows);

  /** Says at which row each source's part lands. Rows between parts keep their values, or are 0. */
  Exchange<A> receiveDisplacements(long... rows);

  /** Receives into a buffer of exactly the right shape. */
  default Exchange<A> into(A buffer) {
    return into(buffer, Resize.EXACT);
  }

  /** Receives into a buffer, or into the replacement that the policy allows. */
  Exchange<A> into(A buffer, Resize resize);

  /**
   * Receives into the first rows of a buffer, which keeps its others. The final call refuses a
   * short one. Not collective.
   */
  Exchange<A> intoStart(A buffer);

  /**
   * Receives into a buffer of any shape with the result's number of elements, row by row. Not
   * collective.
   */
  Exchange<A> intoReshaped(A buffer);

  /** Sends the rows to the root. Other ranks get none, and ignore what they said of receiving. */
  Received<A> gather(int root);

  /** Sends the rows to every rank. They may already lie at their place in the buffer. */
  Received<A> allGather();

  /** Sends a part of the root's rows to each rank. Other ranks ignore what they said of sending. */
  Received<A> scatter(int root);

  /** Sends a part to each rank. Without {@link #counts}, it expects as many rows as it sends. */
  Received<A> allToAll();

  /** As {@link #allToAll}, along the edges of a graph or grid of this communicator. */
  Received<A> neighborAllToAll(Neighborhood neighbors);

  /** As {@link #allGather}, along the edges of a graph or grid of this communicator. */
  Received<A> neighborAllGather(Neighborhood neighbors);

  /** Sends a part to each of some distinct ranks, and finds the sources, in ascending order. */
  Received<A> sparseAllToAll(int... destinations);
}
