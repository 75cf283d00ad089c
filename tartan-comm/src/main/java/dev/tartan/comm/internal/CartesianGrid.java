package dev.tartan.comm.internal;

import dev.tartan.array.internal.Axes;
import dev.tartan.comm.Communicator;
import dev.tartan.comm.Grid;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A grid of ranks, and the edges to this rank's neighbours in it. */
public final class CartesianGrid extends Edges implements Grid {
  @SuppressWarnings("ArrayRecordComponent") // Never compared or changed.
  private record Shape(int[] extents, boolean[] periodic) {
    int[] coordinates(int rank) {
      int[] position = new int[extents.length];
      int rest = rank;
      for (int axis = extents.length - 1; axis >= 0; axis--) {
        position[axis] = rest % extents[axis];
        rest /= extents[axis];
      }
      return position;
    }

    OptionalInt rankAt(long[] position) {
      int rank = 0;
      for (int axis = 0; axis < extents.length; axis++) {
        int wrapped = Math.floorMod(position[axis], extents[axis]);
        if (wrapped != position[axis] && !periodic[axis]) {
          return OptionalInt.empty();
        }
        rank = rank * extents[axis] + wrapped;
      }
      return OptionalInt.of(rank);
    }

    OptionalInt shift(int rank, int axis, int steps) {
      long[] position = widen(coordinates(rank));
      position[axis] += steps;
      return rankAt(position);
    }

    Route route(int rank) {
      IntStream.Builder neighbors = IntStream.builder();
      IntStream.Builder order = IntStream.builder();
      int count = 0;
      for (int axis = 0; axis < extents.length; axis++) {
        int[] pair =
            IntStream.concat(shift(rank, axis, -1).stream(), shift(rank, axis, 1).stream())
                .toArray();
        for (int i = 0; i < pair.length; i++) {
          neighbors.add(pair[i]);
          // When both neighbours are one rank, what it sends downwards comes first, from above.
          order.add(count + pair.length - 1 - i);
        }
        count += pair.length;
      }
      int[] ranks = neighbors.build().toArray();
      return new Route(ranks, ranks, order.build().toArray());
    }
  }

  private final Member member;
  private final Shape shape;

  private CartesianGrid(RankCommunicator comm, Shape shape, long identity) {
    super(comm, shape.route(comm.rank()), identity);
    this.member = comm.member();
    this.shape = shape;
  }

  /** Collective. */
  static CartesianGrid of(RankCommunicator comm, int[] extents, boolean[] periodic) {
    Call call = comm.member().call("grid");
    return call.agree(
        () -> {
          if (extents.length != periodic.length) {
            throw new IllegalArgumentException(
                "%d extents need as many periodic flags, not %d"
                    .formatted(extents.length, periodic.length));
          }
          Shape shape = new Shape(complete(extents, comm.size()), periodic.clone());
          call.fact("extents", widen(shape.extents)).fact("periodic", Arrays.toString(periodic));
          return new CartesianGrid(comm, shape, call.sequence());
        });
  }

  private static long[] widen(int[] numbers) {
    return Arrays.stream(numbers).asLongStream().toArray();
  }

  private static int[] complete(int[] extents, int ranks) {
    int rest = ranks;
    for (int extent : extents) {
      rest = extent == 0 ? rest : extent > 0 && rest % extent == 0 ? rest / extent : 0;
    }
    int free = (int) Arrays.stream(extents).filter(extent -> extent == 0).count();
    Deque<Integer> factors = rest == 0 ? null : factors(rest, free, rest);
    if (factors == null) {
      throw new IllegalArgumentException(
          "a grid of extents " + Arrays.toString(extents) + " cannot hold " + ranks + " ranks");
    }
    return Arrays.stream(extents).map(extent -> extent == 0 ? factors.pop() : extent).toArray();
  }

  /** Descending factors of a product, up to {@code limit}, the largest as small as it can be. */
  private static @Nullable Deque<Integer> factors(int product, int count, int limit) {
    if (count == 0) {
      return product == 1 ? new ArrayDeque<>() : null;
    }
    for (int largest = 1; largest <= Math.min(limit, product); largest++) {
      Deque<Integer> rest =
          product % largest == 0 ? factors(product / largest, count - 1, largest) : null;
      if (rest != null) {
        rest.push(largest);
        return rest;
      }
    }
    return null;
  }

  @Override
  public int[] extents() {
    return shape.extents.clone();
  }

  @Override
  public int[] coordinates(int rank) {
    return shape.coordinates(member.requireRank("rank", rank));
  }

  @Override
  public OptionalInt rankAt(int... coordinates) {
    if (coordinates.length != shape.extents.length) {
      throw new IllegalArgumentException(
          coordinates.length + " coordinates were given for " + shape.extents.length + " axes");
    }
    return shape.rankAt(widen(coordinates));
  }

  @Override
  public OptionalInt shift(int axis, int steps) {
    return shape.shift(member.rank(), Axes.normalize(axis, shape.extents.length), steps);
  }

  @Override
  public Communicator along(int... axes) {
    Call call = member.call("along");
    int[] corner = shape.coordinates(member.rank());
    int[] varying =
        call.agree(
            () -> {
              int[] distinct = Axes.distinct(axes, corner.length);
              call.fact("axes", widen(distinct));
              return distinct;
            });
    Arrays.stream(varying).forEach(axis -> corner[axis] = 0);
    return comm().split(rankAt(corner).orElseThrow());
  }
}
