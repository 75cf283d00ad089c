package dev.tartan.comm;

import org.jspecify.annotations.Nullable;

/**
 * The collectives of a {@link Communicator} that move data unchanged. Each returns new data and
 * derives its counts; {@link #exchange} takes counts and a receive buffer.
 */
public sealed interface Collectives permits Communicator {
  /**
   * Returns the root's value, with its type and shape. The root gets its own back, uncopied. Other
   * ranks may pass null, except that for records they pass any value of the class. Collective.
   */
  <A> A broadcast(@Nullable A value, int root);

  /** Overwrites each rank's array with the root's, which has the same shape. Collective. */
  <A> A broadcastInto(A array, int root);

  /** Begins a call that moves {@code data}, which only a scatter's receivers may leave null. */
  <A> Exchange<A> exchange(@Nullable A data);

  /** Returns every rank's number, in rank order. Collective. */
  long[] allGather(long value);

  /** Returns every rank's number, in rank order. Collective. */
  double[] allGather(double value);

  /** Joins the ranks' arrays along axis 0, where their extents may differ. Collective. */
  default <A> A allGather(A data) {
    return exchange(data).allGather().data();
  }

  /** Returns every rank's number on the root, and none elsewhere. Collective. */
  default long[] gather(long value, int root) {
    return gather(new long[] {value}, root);
  }

  /** Returns every rank's number on the root, and none elsewhere. Collective. */
  default double[] gather(double value, int root) {
    return gather(new double[] {value}, root);
  }

  /** As {@link #allGather(Object)} on the root; other ranks get no rows. Collective. */
  default <A> A gather(A data, int root) {
    return exchange(data).gather(root).data();
  }

  /**
   * Cuts the root's array along axis 0, the first parts one row longer if need be, and returns this
   * rank's. Other ranks pass what they would to {@link #broadcast}. Collective.
   */
  default <A> A scatter(@Nullable A data, int root) {
    return this.<A>exchange(data).scatter(root).data();
  }

  /** Sends the r-th of equal parts to rank r, and joins what comes in rank order. Collective. */
  default <A> A allToAll(A data) {
    return exchange(data).allToAll().data();
  }

  /** Sends the next {@code counts[r]} rows to each rank r. Collective. */
  default <A> Received<A> allToAllV(A data, long[] counts) {
    return exchange(data).counts(counts).allToAll();
  }

  /**
   * Sends the next {@code counts[i]} rows to {@code destinations[i]}, without the receivers knowing
   * who writes to them. Collective, but its cost follows the number of partners.
   */
  default <A> Received<A> sparseAllToAll(A data, int[] destinations, long[] counts) {
    return exchange(data).counts(counts).sparseAllToAll(destinations);
  }
}
