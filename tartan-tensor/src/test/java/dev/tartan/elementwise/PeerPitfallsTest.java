package dev.tartan.elementwise;

import static dev.tartan.array.DType.FLOAT64;
import static dev.tartan.array.DType.INT8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.tartan.Elementwise;
import dev.tartan.Index;
import dev.tartan.Indexing;
import dev.tartan.Reductions;
import dev.tartan.Tensor;
import dev.tartan.World;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Calls that other distributed array libraries get wrong. */
class PeerPitfallsTest {
  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void argmaxWithMoreRanksThanRows(int split) {
    World.run(
        4,
        world -> {
          Tensor x = world.arange(6).reshape(2, 3).resplit(split);
          assertEquals(5, Reductions.argmax(x).toLong());
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void meanOfUnevenShards(int split) {
    World.run(
        2,
        world ->
            assertEquals(5.5, world.arange(12).reshape(3, 4).resplit(split).mean().toDouble()));
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3, 7})
  void reversedSliceOfASplitAxis(int ranks) {
    World.run(
        ranks,
        world -> {
          Tensor x = world.split(0).arange(10);
          Tensor reversed = Indexing.get(x, "::-1");
          assertArrayEquals(
              LongStream.range(0, 10).map(i -> 9 - i).toArray(), reversed.toLongArray());
          assertEquals(0, Reductions.var(x.add(reversed)).toDouble());
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3, 4})
  void wideIdentitySplitByColumns(int p) {
    long[] expected =
        IntStream.range(0, 6 * p * p).mapToLong(i -> i / (3 * p) == i % (3 * p) ? 1 : 0).toArray();
    World.run(
        p, world -> assertArrayEquals(expected, world.split(1).eye(2L * p, 3L * p).toLongArray()));
  }

  @Test
  void maximumOfIntegersAndDoubles() {
    World.run(
        2,
        world -> {
          Tensor larger =
              Elementwise.maximum(world.split(0).arange(3), world.of(new double[] {0.5, 0.5, 2.5}));
          assertEquals(FLOAT64, larger.dtype());
          assertArrayEquals(new double[] {0.5, 1, 2.5}, larger.toDoubleArray());
        });
  }

  /** Needs 7 GiB of memory. */
  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  @EnabledIfEnvironmentVariable(named = "TARTAN_SLOW_TESTS", matches = "true")
  void moreElementsThanAnIntCounts(int ranks) {
    long n = (1L << 31) + 1000;
    World.run(
        ranks,
        world -> {
          Tensor x = Indexing.with(world.split(0).ones(INT8, n).add(1), Index.at(n - 7), 5L);
          assertEquals(2 * n + 3, x.sum().toLong());
          assertEquals(n - 7, Reductions.argmax(x).toLong());
          assertEquals(n - 1, Reductions.countNonzero(Elementwise.less(x, 3)).toLong());
        });
  }
}
