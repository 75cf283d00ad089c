package dev.tartan.sparse;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.Scope;
import dev.tartan.Shapes;
import dev.tartan.Sparse;
import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.array.DType;
import dev.tartan.array.Duplicates;
import dev.tartan.array.NdArray;
import dev.tartan.array.OutOfNativeMemoryException;
import dev.tartan.array.internal.sparse.Scalar;
import dev.tartan.fixtures.Spreads;
import dev.tartan.internal.TensorHandle;
import dev.tartan.internal.exec.sparse.SparseShard;
import dev.tartan.layout.Distribution;
import java.util.Arrays;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SparseTest {
  private static final long HUGE = 1L << 40;

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 7})
  void duplicatesCountInOrderOfRank(int ranks) {
    World.run(
        ranks,
        world -> {
          double own = 10 * (world.rank() + 1);
          NdArray[] at = {NdArray.of(new int[] {2, 0, 2}), NdArray.of(new long[] {1, 0, 1})};
          NdArray values = NdArray.of(new double[] {own + 1, 0, own});
          Map<Duplicates, Double> expected =
              Map.of(
                  Duplicates.SUM,
                  10.0 * ranks * (ranks + 1) + ranks,
                  Duplicates.MIN,
                  10.0,
                  Duplicates.MAX,
                  10.0 * ranks + 1,
                  Duplicates.FIRST,
                  11.0,
                  Duplicates.LAST,
                  10.0 * ranks);
          for (Distribution target : Spreads.of(ranks, 3, 2)) {
            for (Duplicates rule : expected.keySet().stream().sorted().toList()) {
              Tensor t = Sparse.fromCoordinates(world, target, at, values, rule);
              assertEquals(target, t.distribution());
              assertEquals(2, Sparse.nnz(t), "the explicit zero stays");
              assertArrayEquals(
                  new double[] {0, 0, 0, 0, 0, expected.get(rule)}, t.toDoubleArray());
            }
          }
        });
  }

  @Test
  void oneRanksMistakeIsRefusedByAll() {
    World.run(
        3,
        world -> {
          long last = world.rank() == 2 ? 1 : 0;
          long[] shape = {4};
          double[] one = {1};
          assertRefused(
              "coordinate 4 of entry 0",
              () -> Sparse.fromCoordinates(world, shape, new long[][] {{3 + last}}, one));
          assertRefused(
              "coordinate -1",
              () -> Sparse.fromCoordinates(world, shape, new long[][] {{-last}}, one));
          assertRefused(
              "as many integer coordinates",
              () ->
                  Sparse.fromCoordinates(
                      world, shape, new long[][] {new long[1 + (int) last]}, one));
          assertRefused(
              "rank 2, unlike rank 0, gave shape (5,)",
              () -> Sparse.fromCoordinates(world, new long[] {4 + last}, new long[][] {{0}}, one));
          long[][] twice = {{world.rank() == 0 ? 0 : 3}};
          assertRefused(
              "position [3] is given 2 times",
              () -> Sparse.fromCoordinates(world, shape, twice, one, Duplicates.REFUSE));
          Tensor usable = Sparse.fromCoordinates(world, shape, twice, one);
          assertRefused("no 2", () -> Sparse.mapStored(usable, v -> v == 2 ? refuse("no 2") : v));
          assertRefused("toSparse", () -> Sparse.nnz(usable.toDense()));
          assertRefused("the fill 0.5", () -> usable.astype(DType.INT32).withFill(0.5));
          assertRefused("the fill 300", () -> usable.astype(DType.UINT8).withFill(300));
          assertArrayEquals(new double[] {1, 0, 0, 2}, usable.toDoubleArray());
        });
  }

  private static double refuse(String message) {
    throw new IllegalArgumentException(message);
  }

  private static void assertRefused(String cause, Executable call) {
    String message = assertThrows(RuntimeException.class, call).getMessage();
    assertTrue(message.contains(cause), message);
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 4, 7})
  void skewedEntriesFromOneRankAreSharedEvenly(int ranks) {
    World.run(
        ranks,
        world -> {
          int count = world.rank() == 1 ? 60_000 : 0;
          long[] rows =
              new SplittableRandom(1)
                  .doubles(count)
                  .mapToLong(u -> (long) (u * u * u * 1e6))
                  .toArray();
          long[] columns = LongStream.range(0, count).toArray();
          long[] shape = {1_000_000, 60_000};
          double[] values = new double[count];
          Tensor skewed =
              Sparse.fromCoordinates(world, shape, new long[][] {rows, columns}, values);
          Tensor oneRow =
              Sparse.fromCoordinates(world, shape, new long[][] {new long[count], columns}, values);
          assertEquals(0, skewed.splitAxis().orElseThrow());
          assertEquals(1, oneRow.splitAxis().orElseThrow());
          for (Tensor t : new Tensor[] {skewed, oneRow, Sparse.rebalance(skewed.resplit(0))}) {
            assertEquals(60_000.0 / ranks, (double) Sparse.localValues(t).size(), 6_000.0 / ranks);
          }
        });
  }

  @Test
  void structureIsVisibleAndCanBeChanged() {
    World.run(
        3,
        world -> {
          long r = world.rank();
          Tensor t =
              Sparse.fromCoordinates(
                  world, new long[] {3, 3}, new long[][] {{r}, {2 - r}}, new double[] {(double) r});
          assertArrayEquals(new long[] {r}, Sparse.localCoordinates(t, 0).toLongArray());
          assertArrayEquals(new long[] {2 - r}, Sparse.localCoordinates(t, -1).toLongArray());
          assertTrue(Sparse.localValues(t).isReadOnly());
          assertArrayEquals(
              new long[] {0, 0, 1, 0, 1, 0, 1, 0, 0}, Sparse.pattern(t.withFill(5)).toLongArray());
          assertArrayEquals(
              new double[] {7, 7, 1, 7, 2, 7, 3, 7, 7},
              Sparse.mapStored(t.withFill(7), v -> v + 1).toDoubleArray());
          assertEquals(2, Sparse.nnz(Sparse.prune(t)));
          assertEquals(1, Sparse.nnz(t.mul(Shapes.diag(world.arange(3).toSparse()))));
          assertEquals(
              Long.MAX_VALUE,
              t.astype(DType.INT64).withFill(Double.POSITIVE_INFINITY).max().toLong());
          assertArrayEquals(
              new double[] {0, 0, Double.NaN, 0, Double.NaN, 0, Double.NaN, 0, 0},
              t.mul(world.zeros(DType.FLOAT64, 3, 3).div(0.0)).toDoubleArray(),
              "an unstored zero annihilates NaN, and a stored one does not");
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3, 4})
  void memoryFollowsTheEntriesPastTwoToThe63(int ranks) {
    World.run(
        ranks,
        world -> {
          long[][] at = {{0, 5, HUGE - 1}, {HUGE - 1, 5, 0}, {7, 5, 7}};
          Tensor t =
              Sparse.fromCoordinates(
                  world,
                  new long[] {HUGE, HUGE, HUGE},
                  at,
                  new double[] {1, 2, 3},
                  Duplicates.LAST);
          assertEquals(12, t.add(t.transpose(1, 0, 2)).sum().toDouble());
          assertEquals(4, t.sum(0, 1).max().toDouble());
          assertEquals(0, t.min().toDouble());
          assertEquals(0x1p120, t.add(1).sum().toDouble());
          assertEquals(1, t.div(t.sum()).sum().toDouble(), 1e-15);
          Tensor scaled = t.mul(t.sum(1, 2).reshape(HUGE, 1, 1));
          assertEquals(3, Sparse.nnz(scaled));
          assertEquals(14, scaled.sum().toDouble());
          Tensor regrouped = t.reshape(1L << 60, -1).replicate();
          assertArrayEquals(
              new long[] {(1 << 20) - 1, 5L << 20, (HUGE - 1) << 20},
              Sparse.localCoordinates(regrouped, 0).toLongArray());
          assertArrayEquals(
              new long[] {(1L << 60) - HUGE + 7, 5 * HUGE + 5, 7},
              Sparse.localCoordinates(regrouped, 1).toLongArray());
          assertThrows(RuntimeException.class, t::toDense);
          assertThrows(OutOfNativeMemoryException.class, () -> t.sum(0, 1).toDense());
        });
  }

  @Test
  void aShippedCopyOutlivesTheLoopStepButNotItsOwner() {
    World.run(
        3,
        world -> {
          Distribution whole = Distribution.replicated(3, 1000);
          SparseShard first;
          try (Scope _ = world.scope()) {
            SparseShard owner =
                (SparseShard) TensorHandle.value(world.split(0).arange(1000).toSparse());
            try (Scope _ = world.scope()) {
              first = owner.shipped(whole);
            }
            assertSame(
                first.block(), owner.withFill(Scalar.of(DType.INT64, 1)).shipped(whole).block());
            assertEquals(499_500, Arrays.stream(TensorHandle.tensor(first).toLongArray()).sum());
          }
          assertThrows(IllegalStateException.class, first::toDense);
        });
  }
}
