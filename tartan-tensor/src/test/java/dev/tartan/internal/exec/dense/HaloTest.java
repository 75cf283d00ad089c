package dev.tartan.internal.exec.dense;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.tartan.Halo;
import dev.tartan.Layouts;
import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.IndexRuns;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HaloTest {
  @Test
  void sixPlanesHaveAHaloOnSevenRanks() {
    World.run(
        7,
        world -> {
          Tensor tensor = Numbered.tensor(world, Distribution.split(7, 0, 6, 10, 10));
          Layouts.halo(tensor, 2);
          long before = world.comm().bytesReceived();
          Halo halo = Layouts.halo(tensor, 2);
          long from = world.rank() == 6 ? 6 : Math.max(0, world.rank() - 2);
          long to = Math.min(6, world.rank() + 3);
          assertArrayEquals(
              LongStream.range(100 * from, 100 * to).toArray(), halo.padded().toLongArray());
          assertEquals(800 * Math.max(0, to - from - 1), world.comm().bytesReceived() - before);
          assertArrayEquals(tensor.local().toLongArray(), halo.interior().toLongArray());
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 7, 8})
  void aRimHoldsTheSurroundingElementsOnAnyMesh(int ranks) {
    World.run(
        ranks,
        world -> {
          SplittableRandom random = new SplittableRandom(ranks);
          for (int trial = 0; trial < 50; trial++) {
            long[] shape = random.longs(random.nextInt(4), 0, 9).toArray();
            long[] widths = random.longs(shape.length, 0, 5).toArray();
            boolean[] periodic = new boolean[shape.length];
            for (int axis = 0; axis < shape.length; axis++) {
              periodic[axis] = random.nextBoolean();
            }
            Tensor tensor = Numbered.tensor(world, Numbered.anywhere(random, ranks, shape));
            check(Layouts.halo(tensor, widths, periodic), world.rank(), widths, periodic);
          }
        });
  }

  private static void check(Halo halo, int rank, long[] widths, boolean[] periodic) {
    long[] shape = halo.distribution().shape();
    long[] first = new long[shape.length];
    long[] padded = halo.distribution().localShape(rank);
    boolean empty = LongStream.of(padded).anyMatch(extent -> extent == 0);
    for (int axis = 0; axis < shape.length && !empty; axis++) {
      IndexRuns own = halo.distribution().indices(rank, axis);
      long from = own.first() - widths[axis];
      long to = own.first() + own.size() + widths[axis];
      first[axis] = periodic[axis] ? from : Math.max(0, from);
      padded[axis] = (periodic[axis] ? to : Math.min(shape[axis], to)) - first[axis];
      assertEquals(own.first() - first[axis], halo.before(axis));
    }
    long[] expected =
        Numbered.shard(
            Distribution.replicated(1, padded),
            0,
            local -> {
              long[] index = new long[shape.length];
              Arrays.setAll(index, a -> Math.floorMod(first[a] + local[a], shape[a]));
              return Numbered.position(shape, index);
            });
    assertArrayEquals(padded, halo.padded().shape());
    assertArrayEquals(expected, halo.padded().toLongArray(), halo.distribution()::toString);
  }

  @Test
  void senselessWidthsAreRefused() {
    World.run(
        2,
        world -> {
          Tensor tensor = Numbered.tensor(world, Distribution.split(2, 0, 5));
          assertThrows(IllegalArgumentException.class, () -> Layouts.halo(tensor, -1));
          assertThrows(
              IllegalArgumentException.class, () -> Layouts.periodicHalo(tensor, Long.MAX_VALUE));
          assertThrows(
              IllegalArgumentException.class,
              () -> Layouts.halo(tensor, new long[] {1, 1}, new boolean[2]));
          assertEquals(5, Layouts.halo(tensor, Long.MAX_VALUE).padded().size());
        });
  }
}
