package dev.tartan.io;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.array.DType;
import dev.tartan.array.Monoid;
import dev.tartan.io.internal.Slabs;
import dev.tartan.layout.Distribution;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RoundTripTest {
  private static final int[] RANKS = {1, 2, 3, 4, 7};

  @TempDir Path folder;

  /** These writers deal a tensor out in rounds of several MiB a rank. */
  @ParameterizedTest
  @ValueSource(strings = {"parquet", "zarr"})
  void aTensorOfSeveralRounds(String extension) {
    Path file = folder.resolve("large." + extension);
    World.run(
        2,
        world -> {
          Tensor tensor = world.split(0).arange(9_000_003).reshape(-1, 3).resplit(1);
          TensorFiles.write(tensor, file);
          Tensor difference = TensorFiles.read(world, file).sub(tensor);
          assertEquals(0, difference.max().toLong() | difference.min().toLong());
        });
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"npy", "npz", "h5", "mtx", "mtx.gz", "tns", "tns.gz", "csv", "tsv.gz", "txt"})
  void whatSomeRanksWroteOthersReadBitForBit(String extension) {
    SplittableRandom random = new SplittableRandom(extension.hashCode());
    for (DType dtype : DType.values()) {
      for (boolean sparse : List.of(false, true)) {
        long[] shape = RandomTensors.shape(random, extension.startsWith("mtx") ? 2 : 4);
        roundTrip(random, extension, dtype, shape, sparse);
      }
    }
  }

  /** These span several blocks, pieces and rounds, and have long runs. */
  @ParameterizedTest
  @CsvSource({
    "npy,false",
    "npz,true",
    "h5,false",
    "mtx,true",
    "mtx,false",
    "tns.gz,true",
    "csv,false"
  })
  void largerTensors(String extension, boolean sparse) {
    SplittableRandom random = new SplittableRandom(extension.hashCode());
    roundTrip(random, extension, DType.INT32, new long[] {3, 100_000}, sparse);
  }

  @ParameterizedTest
  @ValueSource(strings = {"tns", "npz"})
  void aSparseShapePast2To63AndItsFillSurvive(String extension) {
    Path first =
        Reading.save(
            folder.resolve("a.tns"),
            "# tartan dtype=int8 shape=4000000000x5000000000x7 fill=-3|4000000000 1 2 9|");
    Path second = folder.resolve("b." + extension);
    Path third = folder.resolve("c.tns");
    World.run(3, world -> TensorFiles.write(TensorFiles.read(world, first), second));
    World.run(2, world -> TensorFiles.write(TensorFiles.read(world, second), third));
    assertEquals(-1, assertDoesNotThrow(() -> Files.mismatch(first, third)));
  }

  @Test
  void slabsFollowRowMajorOrder() {
    World.run(
        3,
        world -> {
          Tensor counting = world.arange(4 * 5 * 6).reshape(4, 5, 6).resplit(1);
          for (long budget : new long[] {1, 4, 11, 50}) {
            AtomicLong seen = new AtomicLong();
            Slabs.of(
                counting,
                budget,
                (first, elements) -> {
                  assertTrue(elements.size() <= budget);
                  assertArrayEquals(
                      LongStream.range(first, first + elements.size()).toArray(),
                      elements.toLongArray());
                  seen.addAndGet(elements.size());
                });
            assertEquals(counting.size(), world.comm().allReduce(seen.get(), Monoid.SUM));
          }
        });
  }

  private void roundTrip(
      SplittableRandom random, String extension, DType dtype, long[] shape, boolean sparse) {
    Path file = folder.resolve("tensor." + extension);
    long seed = random.nextLong();
    boolean alwaysSparse = extension.startsWith("tns");
    Content written =
        Reading.onRanks(
            RANKS[random.nextInt(RANKS.length)],
            world -> {
              Tensor tensor =
                  RandomTensors.tensor(world, new SplittableRandom(seed), dtype, shape, sparse);
              TensorFiles.write(tensor, file);
              return Content.of(alwaysSparse ? tensor.toSparse() : tensor);
            });
    int ranks = RANKS[random.nextInt(RANKS.length)];
    Distribution wanted = RandomTensors.distribution(random, ranks, shape);
    Content read =
        Reading.onRanks(
            ranks,
            world -> {
              Tensor tensor = TensorFiles.read(world.distributed(wanted), file);
              assertEquals(wanted, tensor.distribution());
              return Content.of(tensor);
            });
    boolean keepsStorage = alwaysSparse || extension.startsWith("mtx") || extension.equals("npz");
    assertTrue(
        read.equals(keepsStorage ? written : written.dense()),
        () -> dtype + " " + wanted + " seed " + seed);
  }
}
