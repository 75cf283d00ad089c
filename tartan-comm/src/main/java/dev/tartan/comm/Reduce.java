package dev.tartan.comm;

import dev.tartan.comm.internal.Reduction;

/**
 * A reduction being set up. Nothing is checked or run until a final call, which is collective and
 * may be repeated.
 *
 * @param <A> the type of the data and the result
 */
public sealed interface Reduce<A> permits Reduction {
  /**
   * Stores the result in {@code target}, which must have its type and shape. The source itself
   * means in place; a view that overlaps it otherwise is refused. A rank that gets no result
   * ignores its target.
   */
  Reduce<A> into(A target);

  /** Stores the result in the source. */
  Reduce<A> inPlace();

  /** Returns the combination on every rank. */
  A toAll();

  /** Starts {@link #toAll}. The request owns the source and the target until it is complete. */
  Request<A> startToAll();

  /** Returns the combination on the root, and an empty array elsewhere. */
  A toRoot(int root);

  /**
   * Cuts the combination along axis 0 and returns this rank's part.
   *
   * @param counts each rank's rows, the same on all ranks; if none, as equal as they can be
   */
  A scatter(long... counts);

  /** Returns the combination of ranks 0 to this one. */
  A scan();

  /**
   * Returns the combination of the lower ranks. Rank 0 gets the monoid's identity, or an empty
   * array if the operator is a plain function.
   */
  A exscan();
}
