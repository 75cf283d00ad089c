package dev.tartan.index;

import static dev.tartan.array.DType.FLOAT64;
import static dev.tartan.array.DType.INT8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.Elementwise;
import dev.tartan.Index;
import dev.tartan.Indexing;
import dev.tartan.Reductions;
import dev.tartan.Shapes;
import dev.tartan.Sorting;
import dev.tartan.Statistics;
import dev.tartan.Tensor;
import dev.tartan.TensorData;
import dev.tartan.World;
import dev.tartan.array.Monoid;
import java.util.Arrays;
import java.util.Comparator;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Sizes at which threads, radix levels and traffic show. */
class ScaleTest {
  private static final int COUNT = 300_000;

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void longSkewedVectorsSortAsJavaSortsThem(int ranks) {
    Tensor normal = World.local().random(5).normal(COUNT);
    double[] values =
        Elementwise.round(Elementwise.exp(normal.mul(4)))
            .mul(Elementwise.sign(normal.add(1)))
            .add(0.0)
            .toDoubleArray();
    long[] order =
        IntStream.range(0, COUNT)
            .boxed()
            .sorted(Comparator.comparingDouble(i -> values[i]))
            .mapToLong(i -> i)
            .toArray();
    double[] sorted = Arrays.stream(values).sorted().toArray();
    World.run(
        ranks,
        world -> {
          Tensor x = world.of(values);
          assertArrayEquals(sorted, Sorting.sort(x).toDoubleArray());
          assertArrayEquals(order, Sorting.argsort(x).toLongArray());
          assertArrayEquals(sorted, Indexing.take(x, world.of(order), 0).toDoubleArray());
          assertArrayEquals(
              Arrays.copyOf(order, 700), Sorting.topK(x, 700, 0, false).indices().toLongArray());
          assertArrayEquals(
              Arrays.stream(sorted).distinct().toArray(), Sorting.unique(x).toDoubleArray());
          assertEquals(
              (sorted[COUNT / 2 - 1] + sorted[COUNT / 2]) / 2, Statistics.median(x).toDouble());
        });
  }

  @Test
  void manyBinsAreSplit() {
    World.run(
        3,
        world -> {
          Tensor counts = Statistics.bincount(world.of(new long[] {2_000_000, 5, 5, 900_000}));
          assertTrue(counts.splitAxis().isPresent());
          assertArrayEquals(
              new long[] {5, 900_000, 2_000_000}, Sorting.flatNonzero(counts).toLongArray());
          assertEquals(2, Indexing.get(counts, "5").toLong());
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3, 4, 7})
  void aSplitAxisReverses(int ranks) {
    World.run(
        ranks,
        world ->
            assertArrayEquals(
                LongStream.of(9, 8, 7, 6, 5, 4, 3, 2, 1, 0).toArray(),
                Indexing.get(world.split(0).arange(10), Index.step(-1)).toLongArray()));
  }

  @Test
  void nothingGathersTheTensor() {
    World.run(
        7,
        world -> {
          Tensor x = world.random(1).uniform(700, 100);
          Tensor flat = x.reshape(-1);
          Tensor order = world.random(2).permutation(flat.size());
          Tensor sorted = Sorting.sort(flat);
          Tensor mask = Elementwise.greater(x, 0.5);
          // A gather would bring a rank six shards.
          receivesAtMost(0.01, x, () -> Indexing.get(x, "100:500:3, ::-1"));
          receivesAtMost(0.02, x, () -> Indexing.get(x, Index.of(mask)));
          receivesAtMost(0.02, x, () -> TensorData.format(x));
          receivesAtMost(0.2, x, () -> Sorting.topK(flat, 10));
          receivesAtMost(0.02, x, () -> Statistics.histogram(x, 10));
          receivesAtMost(0.02, x, () -> Shapes.diagonal(x));
          receivesAtMost(1.1, x, () -> Shapes.flip(x));
          receivesAtMost(1.1, x, () -> x.reshape(2, -1));
          receivesAtMost(1.1, x, () -> Sorting.sort(flat));
          receivesAtMost(1.1, x, () -> Statistics.median(x));
          receivesAtMost(2, x, () -> Sorting.sort(x, 0));
          receivesAtMost(2, x, () -> Sorting.argsort(flat));
          receivesAtMost(1.2, x, () -> Sorting.unique(x));
          receivesAtMost(2, x, () -> Indexing.take(flat, order, 0));
          receivesAtMost(2, x, () -> Indexing.scatter(flat, Index.of(order), flat, Monoid.SUM));
          receivesAtMost(2, x, () -> Sorting.searchsorted(sorted, flat));
        });
  }

  private static void receivesAtMost(double shards, Tensor x, Supplier<Object> operation) {
    long before = x.world().comm().bytesReceived();
    Object result = operation.get();
    double received =
        (double) (x.world().comm().bytesReceived() - before)
            / (double) (x.local().size() * Double.BYTES);
    assertTrue(received <= shards, () -> received + " shards were received for " + result);
  }

  @Test
  void aHugeTensorPrintsItsCorners() {
    World.run(
        3,
        world -> {
          Tensor huge =
              Shapes.broadcastTo(world.arange(9).reshape(9, 1).astype(FLOAT64), 9, 1L << 50);
          assertTrue(TensorData.format(huge).endsWith(" [8. 8. 8. ... 8. 8. 8.]]"));
        });
  }

  /** Needs about 7 GiB; run it with {@code TARTAN_SLOW_TESTS=true}. */
  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  @EnabledIfEnvironmentVariable(named = "TARTAN_SLOW_TESTS", matches = "true")
  void moreThanTwoToThe31Elements(int ranks) {
    long size = (1L << 31) + 1002;
    World.run(
        ranks,
        world -> {
          Tensor x = Indexing.with(world.ones(INT8, size), Index.at(size - 2), 7);
          assertEquals(size + 6, x.sum().toLong());
          assertEquals(size - 2, Reductions.argmax(x).toLong());
          assertEquals("[2 2 2 ... 2 8 2]", TensorData.format(x.add(1)));
          assertArrayEquals(
              new long[] {size - 2}, Sorting.flatNonzero(Elementwise.greater(x, 1)).toLongArray());
          assertEquals(1, Reductions.argmax(Shapes.flip(x)).toLong());
          assertEquals(7, Indexing.get(x.reshape(5, -1), "4, -2").toLong());
          assertArrayEquals(
              new long[] {7, 1},
              Indexing.take(x, world.of(new long[] {size - 2, 0}), 0).toLongArray());
        });
  }
}
