package dev.tartan.comm;

import static dev.tartan.comm.Contract.assertRefused;
import static dev.tartan.comm.Contract.joined;
import static dev.tartan.comm.Contract.longs;
import static dev.tartan.comm.Contract.strided;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.tartan.array.Monoid;
import dev.tartan.array.NdArray;
import java.util.Arrays;
import java.util.OptionalInt;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Splits, graphs, grids and the neighbour collectives. */
final class TopologyContract {
  private TopologyContract() {}

  static void splitGroupsAndOrders(Communicator comm) {
    int color = -(comm.rank() % 2);
    Communicator half = comm.split(color, -comm.rank());
    long[] members =
        Arrays.stream(longs(comm.size(), r -> comm.size() - 1 - r))
            .filter(r -> r % 2 == -color)
            .toArray();
    assertArrayEquals(members, half.allGather(comm.rank()));
    assertEquals(comm.rank(), members[half.rank()]);
    assertEquals(1, half.split(half.rank()).size());
    half.close();
    assertRefused(IllegalStateException.class, half::barrier, "closed");
  }

  static void nodesCoverAllRanks(Communicator comm) {
    try (Communicator node = comm.splitByNode()) {
      assertEquals(comm.size(), comm.allReduce(node.rank() == 0 ? node.size() : 0, Monoid.SUM));
    }
  }

  /** Rank r has r edges to rank 0, of which rank 0 has none, and the last rank one to itself. */
  static void degreesMayDiffer(Communicator comm) {
    int last = comm.size() - 1;
    IntFunction<int[]> edges =
        r ->
            IntStream.concat(Arrays.stream(new int[r]), IntStream.of(last).filter(s -> s == r))
                .toArray();
    Neighborhood graph = comm.graph(edges.apply(comm.rank()));
    int degree = graph.destinations().length;
    long[] incoming =
        joined(
            comm.size(),
            r ->
                LongStream.range(0, edges.apply(r).length)
                    .filter(edge -> edges.apply(r)[(int) edge] == comm.rank())
                    .map(edge -> 100L * r + edge)
                    .toArray());
    assertArrayEquals(
        Arrays.stream(incoming).mapToInt(label -> (int) label / 100).toArray(), graph.sources());
    long[] labels = longs(degree, edge -> 100L * comm.rank() + edge);
    assertArrayEquals(
        incoming, comm.exchange(labels).receiveCount(1).neighborAllToAll(graph).data());
    assertArrayEquals(
        joined(incoming.length, i -> longs(incoming[i] / 100, _ -> incoming[i] / 100)),
        graph.neighborAllGather(longs(comm.rank(), _ -> comm.rank())));
    long[] repeated = joined(degree, edge -> longs(300L * edge, _ -> labels[edge]));
    assertArrayEquals(
        joined(incoming.length, i -> longs(incoming[i] % 100 * 300, _ -> incoming[i])),
        graph.neighborAllToAllV(repeated, longs(degree, edge -> 300 * edge)).data());
  }

  static void partsComeInSourceOrder(Communicator comm) {
    int self = comm.rank();
    int next = (self + 1) % comm.size();
    int previous = (self + comm.size() - 1) % comm.size();
    Neighborhood graph =
        comm.graph(new int[] {previous, previous, self}, new int[] {next, next, self});
    assertArrayEquals(
        longs(6, i -> 10L * (i < 4 ? previous : self) + i),
        graph.neighborAllToAll(longs(6, i -> 10L * self + i)));
    assertRefused(
        IllegalArgumentException.class, () -> graph.neighborAllToAll(new long[7]), "7 rows", "3 ");
    assertEquals(0, comm.graph(new int[0]).neighborAllToAll(new long[5]).length);
    assertRefused(
        IllegalArgumentException.class,
        () -> comm.graph(new int[] {self}, new int[0]),
        "the sources are [0]");
  }

  static void gridsPairOppositeSides(Communicator comm) {
    Grid torus = comm.grid(new int[2], new boolean[] {true, true});
    int[] extents = torus.extents();
    assertArrayEquals(comm.size() == 4 ? new int[] {2, 2} : new int[] {comm.size(), 1}, extents);
    int row = comm.rank() / extents[1];
    int column = comm.rank() % extents[1];
    assertArrayEquals(new int[] {row, column}, torus.coordinates(comm.rank()));
    assertEquals(OptionalInt.of(comm.rank()), torus.rankAt(row - extents[0], column));
    long[] expected = {
      10L * (Math.floorMod(row - 1, extents[0]) * extents[1] + column) + 1,
      10L * (Math.floorMod(row + 1, extents[0]) * extents[1] + column),
      10L * (row * extents[1] + Math.floorMod(column - 1, extents[1])) + 3,
      10L * (row * extents[1] + Math.floorMod(column + 1, extents[1])) + 2
    };
    assertArrayEquals(expected, torus.neighborAllToAll(longs(4, i -> 10L * comm.rank() + i)));
    NdArray sides = NdArray.of(longs(4, i -> 10L * comm.rank() + i));
    NdArray halo = comm.rank() % 2 == 0 ? sides.copy() : strided(sides);
    comm.exchange(sides).into(halo).neighborAllToAll(torus);
    assertArrayEquals(expected, halo.toLongArray());
    try (Communicator sameColumn = torus.along(0)) {
      assertArrayEquals(
          longs(extents[0], r -> r * extents[1] + column), sameColumn.allGather(comm.rank()));
    }
  }

  static void gridsEndAtTheirBorders(Communicator comm) {
    Grid line = comm.grid(new int[] {comm.size()}, new boolean[1]);
    assertEquals(comm.rank() == 0, line.shift(0, -1).isEmpty());
    assertArrayEquals(
        LongStream.of(comm.rank() - 1, comm.rank() + 1)
            .filter(r -> r >= 0 && r < comm.size())
            .toArray(),
        line.neighborAllGather(new long[] {comm.rank()}));
    assertRefused(
        IllegalArgumentException.class,
        () -> comm.grid(new int[] {11, 0}, new boolean[2]),
        "[11, 0]",
        comm.size() + " ranks");
  }
}
