package dev.tartan.comm.internal.transport;

import dev.tartan.array.DType;
import dev.tartan.array.Monoid;
import java.lang.foreign.MemorySegment;
import java.util.SortedMap;
import java.util.function.BooleanSupplier;
import java.util.function.LongBinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One rank's end of a group that moves bytes. Every segment is off-heap and already checked.
 *
 * <p>Messages are the only thing a transport must provide. The collectives are written over them
 * here, for any size, and a transport overrides those that it can do better.
 */
public interface Transport {
  /** Matches any source, or any tag. */
  int ANY = -1;

  /** Keeps the user's messages, and so their wildcards, apart from the library's. */
  enum Channel {
    USER,
    LIBRARY
  }

  int rank();

  int size();

  /** A number that the ranks which share this rank's memory have in common. */
  int node();

  Pending send(Channel channel, MemorySegment data, int destination, int tag);

  Pending receive(Channel channel, MemorySegment into, int source, int tag);

  /** The first unreceived user message that matches; null if there is none and not to wait. */
  @Nullable Arrival probe(int source, int tag, boolean wait);

  /** Tells each partner a number, and returns what this rank was told, by sender. */
  SortedMap<Integer, Long> tellPartners(SortedMap<Integer, Long> numbers);

  /**
   * Collective: the group of {@code members}, which are ranks of this one and include the caller.
   */
  Transport subgroup(int[] members);

  /** Gives back what the group holds. */
  void free();

  /**
   * Collective, and safe when the ranks are in different calls: compares their verdicts, and
   * combines their numbers with an associative operator or, without one, gathers them. Every other
   * blocking collective here may be called only after a unanimous vote.
   */
  Ballot vote(long verdict, long number, @Nullable LongBinaryOperator operator);

  /**
   * Collective, where the ranks are threads of one process: returns every rank's offer. Elsewhere
   * it returns null at once.
   */
  default Object @Nullable [] share(Object offer) {
    return null;
  }

  /** Waits for any request of this rank. It may return before the condition holds. */
  void idle(BooleanSupplier until);

  /** Ends the job, with a report of where the ranks are. It does not return. */
  void giveUp(String reason);

  default void broadcast(MemorySegment data, int root) {
    Transfer.broadcast(this, data, root).run(this);
  }

  /**
   * Fills {@code parts[r]}, a slice of {@code whole}, with rank r's; mine may lie there already.
   */
  default void allGather(MemorySegment mine, MemorySegment whole, MemorySegment[] parts) {
    Transfer.allGather(mine, parts).run(this);
  }

  /** Exchanges equal parts of two segments of one size. */
  default void allToAll(MemorySegment send, MemorySegment receive) {
    Transfer.allToAll(Transfer.equalParts(send, size()), Transfer.equalParts(receive, size()))
        .run(this);
  }

  /** The transport's own way to do this reduction, if it has one that gives the monoid's result. */
  default @Nullable NativeReduction nativeReduction(Monoid monoid, DType dtype, long count) {
    return null;
  }
}
