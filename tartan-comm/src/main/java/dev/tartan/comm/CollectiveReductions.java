package dev.tartan.comm;

import dev.tartan.array.Monoid;
import java.util.Arrays;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.function.BinaryOperator;
import java.util.function.DoubleBinaryOperator;
import java.util.function.LongBinaryOperator;

/**
 * The reductions of a {@link Communicator}. Arrays are combined element by element, must have one
 * shape on all ranks, and are left unchanged; {@link #reduction} also writes into a given array.
 *
 * <p>A {@link Monoid} is declared commutative, so ranks may be combined in any order. A plain
 * function is folded from the left in rank order. All ranks get the same bits.
 */
public sealed interface CollectiveReductions permits Communicator {
  /** Begins a reduction of {@code data} with a monoid. */
  <A> Reduce<A> reduction(A data, Monoid monoid);

  /** Begins a reduction of records of primitives, folded in rank order. */
  <R extends Record> Reduce<R[]> reduction(R[] records, BinaryOperator<R> operator);

  /** Begins a reduction of floating-point elements, folded in rank order. */
  <A> Reduce<A> reductionOfDoubles(A data, DoubleBinaryOperator operator);

  /** Begins a reduction of integer elements, folded in rank order. */
  <A> Reduce<A> reductionOfLongs(A data, LongBinaryOperator operator);

  /** Returns the combination of all ranks' numbers. Collective. */
  long allReduce(long value, Monoid monoid);

  /** Returns the combination of all ranks' numbers. Collective. */
  double allReduce(double value, Monoid monoid);

  /** Returns the combination of all ranks' flags. Collective. */
  default boolean allReduce(boolean value, Monoid monoid) {
    return allReduce(value ? 1L : 0L, monoid) != 0;
  }

  /** Returns the combination of all ranks' arrays. Collective. */
  default <A> A allReduce(A data, Monoid monoid) {
    return reduction(data, monoid).toAll();
  }

  /** Folds the ranks' records of primitives in rank order. Collective. */
  <R extends Record> R allReduce(R value, BinaryOperator<R> operator);

  /** Starts {@link #allReduce(Object, Monoid)}. Collective. */
  default <A> Request<A> startAllReduce(A data, Monoid monoid) {
    return reduction(data, monoid).startToAll();
  }

  /** Returns the combination of all ranks' numbers on the root. Collective. */
  default OptionalLong reduce(long value, Monoid monoid, int root) {
    return Arrays.stream(reduce(new long[] {value}, monoid, root)).findFirst();
  }

  /** Returns the combination of all ranks' numbers on the root. Collective. */
  default OptionalDouble reduce(double value, Monoid monoid, int root) {
    return Arrays.stream(reduce(new double[] {value}, monoid, root)).findFirst();
  }

  /** Returns the combination on the root, and an empty array elsewhere. Collective. */
  default <A> A reduce(A data, Monoid monoid, int root) {
    return reduction(data, monoid).toRoot(root);
  }

  /** Returns this rank's rows of the combination; see {@link Reduce#scatter}. Collective. */
  default <A> A reduceScatter(A data, Monoid monoid, long... counts) {
    return reduction(data, monoid).scatter(counts);
  }

  /** Returns the combination of the numbers of ranks 0 to this one. Collective. */
  long scan(long value, Monoid monoid);

  /** Returns the combination of the numbers of ranks 0 to this one. Collective. */
  double scan(double value, Monoid monoid);

  /** Returns the combination of the arrays of ranks 0 to this one. Collective. */
  default <A> A scan(A data, Monoid monoid) {
    return reduction(data, monoid).scan();
  }

  /** Returns the combination of the lower ranks' numbers: on rank 0, the identity. Collective. */
  long exscan(long value, Monoid monoid);

  /** Returns the combination of the lower ranks' numbers: on rank 0, the identity. Collective. */
  double exscan(double value, Monoid monoid);

  /** Returns the combination of the lower ranks' arrays: on rank 0, identities. Collective. */
  default <A> A exscan(A data, Monoid monoid) {
    return reduction(data, monoid).exscan();
  }
}
