package dev.tartan.index;

import static dev.tartan.array.DType.FLOAT32;
import static dev.tartan.array.DType.FLOAT64;
import static dev.tartan.array.DType.INT64;
import static dev.tartan.array.DType.INT8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.Index;
import dev.tartan.Indexing;
import dev.tartan.Statistics;
import dev.tartan.Tensor;
import dev.tartan.TensorData;
import dev.tartan.TensorFactory;
import dev.tartan.World;
import dev.tartan.array.NdArray;
import dev.tartan.fixtures.Spreads;
import dev.tartan.layout.Distribution;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Data going into tensors and coming out again. */
class DataTest {
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 7})
  void everyJavaArrayComesBack(int ranks) {
    World.run(
        ranks,
        world -> {
          for (Distribution spread : Spreads.of(ranks, 2, 3)) {
            TensorFactory factory = world.distributed(spread);
            double[] doubles = {1, -0.0, Double.NaN, 4, 5, 6};
            float[] floats = {1, 2, 3, 4, 5, 0.1f};
            long[] longs = {1, 2, 3, 4, 5, Long.MAX_VALUE};
            int[] ints = {1, 2, 3, 4, 5, Integer.MIN_VALUE};
            short[] shorts = {1, 2, 3, 4, 5, -6};
            byte[] bytes = {1, 2, 3, 4, 5, -128};
            boolean[] flags = {true, false, false, true, true, false};
            assertArrayEquals(doubles, factory.of(doubles, 2, 3).toDoubleArray());
            assertArrayEquals(longs, factory.of(longs, 2, 3).toLongArray());
            assertArrayEquals(
                floats, TensorData.allGather(factory.of(floats, 2, 3)).toFloatArray());
            assertArrayEquals(ints, TensorData.allGather(factory.of(ints, 2, 3)).toIntArray());
            assertArrayEquals(
                shorts, TensorData.allGather(factory.of(shorts, 2, 3)).toShortArray());
            assertArrayEquals(bytes, TensorData.allGather(factory.of(bytes, 2, 3)).toByteArray());
            assertArrayEquals(
                flags, TensorData.allGather(factory.of(flags, 2, 3)).toBooleanArray());
          }
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 7})
  void functionsSeeGlobalIndices(int ranks) {
    World.run(
        ranks,
        world -> {
          for (Distribution spread : Spreads.of(ranks, 3, 5, 4)) {
            TensorFactory factory = world.distributed(spread);
            long[] expected = LongStream.range(0, 60).toArray();
            assertArrayEquals(
                expected,
                factory.fromLongFunction(i -> i[0] * 20 + i[1] * 4 + i[2], 3, 5, 4).toLongArray());
            Tensor halves =
                factory.fromFunction(i -> (i[0] * 20.0 + i[1] * 4.0 + (double) i[2]) / 2, 3, 5, 4);
            assertArrayEquals(expected, halves.mul(2).toLongArray());
          }
          assertEquals(2.5, world.fromFunction(_ -> 2.5).toDouble());
          assertThrows(
              ArithmeticException.class, () -> world.fromLongFunction(i -> 1 / (i[0] - 8), 9));
          assertEquals(7, world.scalar(7).toLong());
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 7})
  void unevenShardsJoinWhereTheyLie(int ranks) {
    World.run(
        ranks,
        world -> {
          NdArray mine = NdArray.zeros(INT64, 2, world.rank());
          mine.fill(world.rank());
          Tensor joined = world.split(1).fromLocal(mine);
          mine.fill(-1);
          long[] row =
              LongStream.range(0, ranks).flatMap(r -> LongStream.range(0, r).map(_ -> r)).toArray();
          assertArrayEquals(row, joined.get("1").toLongArray());
          assertArrayEquals(
              new long[] {0, IntStream.range(0, world.rank()).sum()}, TensorData.offsets(joined));
          NdArray own = NdArray.of(new long[] {world.rank() + 5L});
          assertEquals(5, world.replicated().fromLocal(own).local().getLong(0));
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 7})
  void onlyTheRootGetsAGatheredCopy(int ranks) {
    World.run(
        ranks,
        world -> {
          Tensor x = world.arange(12).reshape(3, 4);
          for (Distribution spread : Spreads.of(ranks, 3, 4)) {
            Tensor placed = x.redistribute(spread);
            Optional<NdArray> all = TensorData.gather(placed, ranks / 2);
            assertEquals(world.rank() == ranks / 2, all.isPresent());
            all.ifPresent(
                copy -> assertArrayEquals(LongStream.range(0, 12).toArray(), copy.toLongArray()));
            all.ifPresent(copy -> copy.fill(0));
            TensorData.allGather(placed).fill(0);
            assertEquals(66, placed.sum().toLong());
          }
          TensorData.gather(x.sum(), 0).ifPresent(sum -> assertEquals(66, sum.getLong()));
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 7})
  void aWideIdentitySplitByColumns(int ranks) {
    World.run(
        ranks,
        world -> {
          double[] eye = world.split(1).eye(2L * ranks, 3L * ranks).toDoubleArray();
          for (int at = 0; at < eye.length; at++) {
            assertEquals(at / (3 * ranks) == at % (3 * ranks) ? 1 : 0, eye[at]);
          }
        });
  }

  @Test
  void aWorldSplitsAnAxisThatItCanShare() {
    World.run(
        4,
        world -> {
          assertEquals(OptionalInt.of(0), world.zeros(INT8, 8, 100).splitAxis());
          assertEquals(OptionalInt.of(1), world.zeros(INT8, 3, 100).splitAxis());
          assertTrue(world.zeros(INT8).isReplicated());
          Tensor model = world.split(1).ones(FLOAT32, 8, 8);
          assertEquals(model.distribution(), world.zerosLike(model).distribution());
        });
  }

  @Test
  void aTensorOfTheWholeWorldMeetsIndicesOfASubworld() {
    World.run(
        4,
        world -> {
          Tensor table = world.replicated().arange(10, 20);
          World half = world.subworld(world.rank() / 2);
          Tensor at = half.of(new long[] {3, 1, 3});
          assertArrayEquals(new long[] {13, 11, 13}, table.get(Index.of(at)).toLongArray());
          assertEquals(121, Indexing.with(table, Index.of(at), 0).sum().toLong());
          assertEquals(7, Statistics.bincount(table.get(":3"), at, 0).sum().toLong());
        });
  }

  @Test
  void badInputIsRefusedOnAllRanks() {
    World.run(
        3,
        world -> {
          refused("5 values do not fill shape (2, 3)", () -> world.of(new double[5], 2, 3));
          refused("300 is out of range for INT8", () -> world.full(INT8, 300, 2));
          refused("NaN is out of range", () -> world.full(INT64, Double.NaN, 2));
          refused("step cannot be 0", () -> world.arange(0, 5, 0));
          refused("cannot count", () -> world.arange(Long.MIN_VALUE, Long.MAX_VALUE));
          refused("axis 2", () -> world.split(2).zeros(INT8, 2, 2));
          refused("needs 2 ranks", () -> world.distributed(Distribution.split(2, 0, 4)));
          refused("has shape (4,)", () -> world.distributed(Distribution.split(3, 0, 4)).arange(5));
          refused(
              "rank 2 passed INT8 (1, 3)",
              () -> world.fromLocal(NdArray.zeros(INT8, 1, 2 + world.rank() / 2)));
          refused(
              "rank 1 passed FLOAT64",
              () -> world.fromLocal(NdArray.zeros(world.rank() == 1 ? FLOAT64 : INT8, 1)));
          refused("rank 1 passed no array", () -> world.fromRank(1, null));
          refused("no rank 3", () -> TensorData.gather(world.arange(4), 3));
          refused("only a 0-d tensor", () -> world.arange(4).toDouble());
          refused("\"1;2\" is not", () -> Indexing.get(world.arange(4), "1;2"));
          refused("\"1:2:3:4\" is not", () -> Indexing.get(world.arange(4), "1:2:3:4"));
          assertEquals(6, world.arange(4).sum().toLong());
        });
  }

  private static void refused(String cause, Executable call) {
    String message =
        String.valueOf(assertThrows(IllegalArgumentException.class, call).getMessage());
    assertTrue(message.contains(cause), message);
  }
}
