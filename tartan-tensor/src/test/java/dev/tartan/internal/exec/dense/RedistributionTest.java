package dev.tartan.internal.exec.dense;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.Scope;
import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.array.DType;
import dev.tartan.array.OutOfNativeMemoryException;
import dev.tartan.array.internal.Strided;
import dev.tartan.comm.Communicator;
import dev.tartan.internal.TensorHandle;
import dev.tartan.internal.WorldHandle;
import dev.tartan.internal.exec.common.MeshComms;
import dev.tartan.internal.exec.common.RankWorld;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.Mesh;
import dev.tartan.layout.internal.AxisCopy;
import dev.tartan.layout.internal.Transfer;
import dev.tartan.layout.internal.TransferCost;
import dev.tartan.layout.internal.TransferPlan;
import dev.tartan.testkit.MpiLauncher;
import dev.tartan.testkit.Subprocess;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RedistributionTest {
  private static final List<DType> TYPES =
      List.of(DType.INT16, DType.FLOAT32, DType.INT64, DType.COMPLEX128);

  /** The part that also runs under MPI. */
  static void main(String[] args) {
    World.run(
        world -> {
          randomPairs(world, 30);
          inManyRounds(world);
        });
  }

  @Test
  void worksUnderMpi() {
    MpiLauncher.OPEN_MPI.launch(4, Subprocess.java(List.of(), getClass())).run().succeeded();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 6, 7, 8})
  void anyDistributionReachesAnyOtherWithThePlannedBytes(int ranks) {
    World.run(ranks, world -> randomPairs(world, 100));
  }

  private static void randomPairs(World world, int trials) {
    SplittableRandom random = new SplittableRandom(world.size());
    for (int trial = 0; trial < trials; trial++) {
      // Some are large enough for embedded ranks to read each other's shards.
      long[] shape =
          trial % 9 == 0
              ? new long[] {random.nextLong(2, 4), 101, 83}
              : random.longs(random.nextInt(4), 0, 20).toArray();
      Distribution from = Numbered.anywhere(random, world.size(), shape);
      Distribution to = Numbered.anywhere(random, world.size(), shape);
      DType dtype = TYPES.get(trial % TYPES.size());
      Tensor tensor = Numbered.tensor(world, from, dtype);
      long sent = world.comm().bytesSent();
      long received = world.comm().bytesReceived();
      Tensor moved = tensor.redistribute(to);
      assertEquals(
          TransferPlan.of(Transfer.of(from, to)).elementsSent(world.rank()) * dtype.byteSize(),
          world.comm().bytesSent() - sent);
      assertEquals(
          Math.round(TransferCost.received(from, to, world.rank())) * dtype.byteSize(),
          world.comm().bytesReceived() - received);
      assertEquals(to, moved.distribution());
      Numbered.check(moved);
      Numbered.check(tensor);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 4, 6})
  void permutationsAndStridedBoxesAreFusedIntoTheMove(int ranks) {
    World.run(
        ranks,
        world -> {
          SplittableRandom random = new SplittableRandom(5);
          long[] shape = {7, 11, 5};
          for (int trial = 0; trial < 30; trial++) {
            Tensor tensor = Numbered.tensor(world, Numbered.anywhere(random, ranks, shape));
            Numbered.check(
                tensor.transpose(2, 0, 1).redistribute(Numbered.anywhere(random, ranks, 5, 7, 11)),
                i -> Numbered.position(shape, i[1], i[2], i[0]));
            Distribution sliced = Numbered.anywhere(random, ranks, 7, 4, 5);
            Transfer backwards =
                Transfer.along(tensor.distribution(), sliced, AxisCopy.slice(1, 10, -3, 4));
            Numbered.check(
                TensorHandle.tensor(
                    Redistribution.transfer(DenseShard.of(TensorHandle.value(tensor)), backwards)),
                i -> Numbered.position(shape, i[0], 10 - 3 * i[1], i[2]));
          }
        });
  }

  @Test
  void largeShardsMoveInRounds() {
    World.run(3, RedistributionTest::inManyRounds);
  }

  private static void inManyRounds(World world) {
    long[] shape = {350, 71, 90};
    int ranks = world.size();
    Tensor rows = Numbered.tensor(world, Distribution.split(ranks, 0, shape), DType.COMPLEX128);
    Distribution dealt = Distribution.replicated(ranks, shape).withCyclic(2, 4, "ranks");
    Numbered.check(rows.resplit(1).redistribute(dealt).resplit(0));
    Numbered.check(rows.transpose().resplit(1), i -> Numbered.position(shape, i[2], i[1], i[0]));
  }

  @Test
  void shardsOfWidthsTwoToFiveGatherInOrder() {
    World.run(
        4,
        world -> {
          Distribution uneven =
              Distribution.replicated(4, 3, 14).withBlocks(1, new long[] {0, 2, 5, 9, 14}, "ranks");
          Tensor tensor = Numbered.tensor(world, uneven);
          assertEquals(2 + world.rank(), tensor.local().extent(1));
          assertArrayEquals(
              LongStream.range(0, 42).toArray(), tensor.replicate().local().toLongArray());
        });
  }

  @Test
  void whatARankAlreadyHasIsNotCopied() {
    World.run(
        3,
        world -> {
          Tensor whole = Numbered.tensor(world, Distribution.replicated(3, 6, 2));
          assertSame(whole, whole.replicate());
          assertSame(
              Strided.of(whole.local()).buffer(), Strided.of(whole.resplit(1).local()).buffer());
        });
  }

  @Test
  void equalGroupsShareACommunicator() {
    World.run(
        8,
        world -> {
          RankWorld own = WorldHandle.ranks(world);
          Mesh cube = Mesh.of("x", 2, "y", 2, "z", 2);
          assertSame(world.comm(), MeshComms.along(own, cube, 0, 1, 2));
          Communicator rows = MeshComms.along(own, cube, 1, 2);
          assertSame(rows, MeshComms.along(own, Mesh.of("a", 2, "b", 4), 1));
          assertEquals(world.rank() % 4, rows.rank());
          assertEquals(
              world.rank() % 2 * 2 + world.rank() / 4, MeshComms.along(own, cube, 2, 0).rank());
          assertEquals(1, MeshComms.along(own, cube).size());
        });
  }

  @Test
  void allRanksRefuseTogetherAndCarryOn() {
    World.run(
        3,
        world -> {
          Tensor tensor = Numbered.tensor(world, Distribution.split(3, 0, 2, 5));
          for (Distribution bad :
              List.of(Distribution.split(2, 0, 2, 5), Distribution.split(3, 0, 5, 2))) {
            assertThrows(IllegalArgumentException.class, () -> tensor.redistribute(bad));
          }
          RuntimeException mismatch =
              assertThrows(
                  RuntimeException.class,
                  () -> (world.rank() == 0 ? tensor.replicate() : tensor.resplit(1)).ndim());
          assertTrue(String.valueOf(mismatch.getMessage()).contains("redistribute"));
          Tensor released;
          try (Scope _ = world.scope()) {
            released = tensor.resplit(1).resplit(0);
          }
          assertThrows(IllegalStateException.class, released::replicate);

          long[] huge = {3, 1L << 45};
          Distribution rows = Distribution.split(3, 0, huge);
          Strided repeated = Strided.scalar(DType.INT64, 1L).broadcastTo(1, huge[1]);
          Distribution onOne = rows.withBlocks(0, new long[] {0, 0, 3, 3}, "ranks");
          assertThrows(
              OutOfNativeMemoryException.class,
              () -> new DenseShard(WorldHandle.ranks(world), rows, repeated).redistribute(onOne));
          Numbered.check(tensor.resplit(1));
        });
  }
}
