package dev.tartan.index;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.tartan.Index;
import dev.tartan.Indexing;
import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.Mesh;
import dev.tartan.layout.Placement;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Reads and writes at a position that a tensor holds, as a loop's counter is. */
class SinglePositionTest {
  private static final int ROWS = 5;
  private static final int COLUMNS = 6;

  private static List<Distribution> distributions(int ranks) {
    Mesh named = Mesh.of("x", ranks);
    Mesh grid = Mesh.of("x", ranks % 2 == 0 ? 2 : 1, "y", ranks % 2 == 0 ? ranks / 2 : ranks);
    return List.of(
        Distribution.replicated(ranks, ROWS, COLUMNS),
        Distribution.split(ranks, 0, ROWS, COLUMNS),
        Distribution.split(ranks, 1, ROWS, COLUMNS),
        Distribution.of(named, List.of(Placement.blocks(named, ROWS, 0), Placement.whole(COLUMNS))),
        Distribution.of(
            named, List.of(Placement.whole(ROWS), Placement.cyclic(named, COLUMNS, 1, 0))),
        Distribution.of(
            grid, List.of(Placement.blocks(grid, ROWS, 0), Placement.blocks(grid, COLUMNS, 1))));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 7})
  void aSliceLiesWhereAListOfOnePositionLeavesIt(int ranks) {
    World.run(
        ranks,
        world -> {
          for (Distribution distribution : distributions(ranks)) {
            Tensor x =
                world
                    .arange((long) ROWS * COLUMNS)
                    .reshape(ROWS, COLUMNS)
                    .redistribute(distribution);
            for (long at : new long[] {0, 3, 4}) {
              long[] row = LongStream.range(0, COLUMNS).map(j -> at * COLUMNS + j).toArray();
              long[] column = LongStream.range(0, ROWS).map(i -> i * COLUMNS + at).toArray();
              requireSlice(row, x, at, 0);
              requireSlice(row, x.transpose(), at - ROWS, 1);
              requireSlice(column, x, at, 1);
              requireSlice(new long[] {row[2]}, x.get(":, 2"), at, 0);
            }
          }
        });
  }

  private static void requireSlice(long[] expected, Tensor x, long at, int axis) {
    Tensor position = x.world().scalar(at);
    Tensor slice = Indexing.take(x, position, axis);
    assertArrayEquals(expected, slice.toLongArray());
    Tensor listed = Indexing.take(x, position.reshape(1), axis).reshape(slice.shape());
    assertEquals(listed.distribution(), slice.distribution());
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3, 4, 7})
  void writingAReplicatedTensorSendsNothing(int ranks) {
    World.run(
        ranks,
        world -> {
          Tensor x = world.replicated().arange(4);
          long before = world.comm().bytesSent();
          Tensor written = x.with(Index.of(world.scalar(-2L)), world.scalar(9L));
          assertEquals(before, world.comm().bytesSent());
          assertArrayEquals(new long[] {0, 1, 9, 3}, written.local().toLongArray());
        });
  }
}
