package dev.tartan.comm;

import dev.tartan.comm.internal.EncodedObjects;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.function.BinaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A communicator's operations on objects that travel through a {@link Codec}. Every result is
 * decoded afresh, so it shares nothing with an argument. Reductions fold from the left in rank
 * order. If the codec or an operator throws in a collective call, all ranks throw.
 *
 * @param <T> the type of the objects
 */
public sealed interface ObjectCommunicator<T> permits EncodedObjects {
  /** Lifts an operator to lists of one length, for use with {@link Codec#list}. */
  static <T> BinaryOperator<List<T>> elementwise(BinaryOperator<T> operator) {
    return (left, right) -> {
      if (left.size() != right.size()) {
        throw new IllegalArgumentException(
            "lists of %d and %d elements cannot be combined".formatted(left.size(), right.size()));
      }
      return IntStream.range(0, left.size())
          .mapToObj(i -> operator.apply(left.get(i), right.get(i)))
          .toList();
    };
  }

  /** Returns the root's value; the others' is ignored. Collective. */
  T broadcast(@Nullable T value, int root);

  /** Returns every rank's value on the root, and none elsewhere. Collective. */
  List<T> gather(T value, int root);

  /** Returns every rank's value, in rank order. Collective. */
  List<T> allGather(T value);

  /** Returns this rank's element of the root's list; the others' is ignored. Collective. */
  T scatter(@Nullable List<T> values, int root);

  /** Sends the r-th value to rank r, and returns what came, in rank order. Collective. */
  List<T> allToAll(List<T> values);

  /** Sends values by destination, and returns what came by source. Collective. */
  SortedMap<Integer, T> sparseAllToAll(Map<Integer, T> values);

  /** Returns the combination of all ranks' values on the root. Collective. */
  Optional<T> reduce(T value, BinaryOperator<T> operator, int root);

  /** Returns the combination of all ranks' values. Collective. */
  T allReduce(T value, BinaryOperator<T> operator);

  /** Returns the combination of the values of ranks 0 to this one. Collective. */
  T scan(T value, BinaryOperator<T> operator);

  /** Returns the combination of the lower ranks' values, which rank 0 lacks. Collective. */
  Optional<T> exscan(T value, BinaryOperator<T> operator);

  /** Sends a value's bytes under tag 0. Not collective. */
  void send(T value, int destination);

  /** Waits for a value under tag 0. Not collective. */
  T receive(int source);
}
