package dev.tartan.blocks;

import static dev.tartan.Comparisons.assertClose;
import static dev.tartan.array.DType.COMPLEX128;
import static dev.tartan.array.DType.FLOAT64;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.Tensor;
import dev.tartan.Tiled;
import dev.tartan.World;
import java.util.Arrays;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TiledReshapeTest {
  private static final int CASES = Integer.getInteger("tartan.test.cases", 8);

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 7})
  void anyReshapeEqualsTheDenseOne(int ranks) {
    World.run(
        ranks,
        world -> {
          SplittableRandom random = new SplittableRandom(ranks);
          for (int i = 0; i < CASES; i++) {
            long[] factors = random.longs(random.nextInt(1, 5), 1, 6).toArray();
            long side = random.nextBoolean() ? 10 : 2;
            Tiled structure =
                switch (i % 4) {
                  case 0 -> Tiled.of(side, factors[0], side).antisymmetric(0, 2);
                  case 1 -> RandomTiled.sectors(random, side, side, factors[0]).hermitian(0, 1);
                  default -> RandomTiled.sectorsOrBlocks(random, factors);
                };
            Tensor x =
                RandomTiled.tensor(world, random, structure, i % 3 == 0 ? COMPLEX128 : FLOAT64);
            Tensor dense = x.toDense();
            for (int step = 0; step < 3; step++) {
              long[] shape = anyShape(random, x.size());
              x = x.reshape(shape);
              assertTrue(Tiled.isTiled(x));
              assertClose(x.toDense(), dense.reshape(shape), 0, 0);
              // The structure that it claims must hold.
              assertClose(Tiled.like(x).from(dense.reshape(shape), 0).toDense(), x.toDense(), 0, 0);
            }
          }
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void splittingBringsBackTheSectorsThatWereJoined(int ranks) {
    World.run(
        ranks,
        world -> {
          SplittableRandom random = new SplittableRandom(ranks);
          for (int i = 0; i < CASES; i++) {
            long[] shape = random.longs(4, 1, 5).toArray();
            Tiled structure = RandomTiled.sectors(random, shape);
            Tensor x = RandomTiled.tensor(world, random, structure, FLOAT64);
            Tensor matrix = x.reshape(shape[0] * shape[1], -1);
            assertEquals(Tiled.storedSize(x), Tiled.storedSize(matrix));
            Tiled back = Tiled.like(matrix.mul(2).transpose().transpose().reshape(shape));
            for (int axis = 0; axis < shape.length; axis++) {
              assertArrayEquals(structure.labels(axis), back.labels(axis), Arrays.toString(shape));
              assertEquals(structure.direction(axis), back.direction(axis));
            }
          }
        });
  }

  @Test
  void aJoinedAxisAddsTheLabelsByTheirDirections() {
    World.run(
        2,
        world -> {
          Tiled structure =
              Tiled.of(2, 3, 2)
                  .sectors(0, -1, new int[] {0, 1})
                  .sectors(1, 1, new int[] {5, 0, 1})
                  .sectors(2, 1, new int[] {0, 1});
          Tiled joined = Tiled.like(structure.fromFunction(world, _ -> 1).reshape(6, 2));
          assertEquals(-1, joined.direction(0));
          assertArrayEquals(new int[][] {{-5}, {0}, {-1}, {-4}, {1}, {0}}, joined.labels(0));
        });
  }

  @Test
  void anAxisThatWasNeverJoinedSplitsIntoSectorsIfItsLabelsAreSums() {
    World.run(
        2,
        world -> {
          Tiled sums = Tiled.of(4).sectors(0, 1, new int[] {2, 0, 0, -2});
          Tiled split = Tiled.like(sums.fromFunction(world, _ -> 1).reshape(2, 2));
          assertArrayEquals(new int[][] {{2}, {0}}, split.labels(0));
          assertArrayEquals(new int[][] {{0}, {-2}}, split.labels(1));
          Tiled others = Tiled.of(4).sectors(0, 1, new int[] {0, 1, 1, 0});
          Tensor blocks = others.fromFunction(world, _ -> 1).reshape(2, 2);
          assertEquals(2, Tiled.storedSize(blocks));
          assertThrows(IllegalStateException.class, () -> Tiled.like(blocks).labels(0));
        });
  }

  @Test
  void thePairExchangeBecomesASymmetricMatrixAndBack() {
    World.run(
        3,
        world -> {
          Tiled pairs = Tiled.of(9, 9, 9, 9).pairExchange(0, 1, 2, 3);
          Tensor x = RandomTiled.tensor(world, new SplittableRandom(1), pairs, FLOAT64);
          Tensor matrix = x.reshape(81, 81);
          assertTrue(Tiled.storedSize(x) < 0.7 * x.size());
          assertEquals(Tiled.storedSize(x), Tiled.storedSize(matrix));
          assertEquals(Tiled.storedSize(x), Tiled.storedSize(matrix.reshape(x.shape())));
          assertClose(matrix.toDense(), x.toDense().reshape(81, 81), 0, 0);
        });
  }

  @Test
  void emptyTensorsAndSingleNumbers() {
    World.run(
        2,
        world -> {
          Tensor empty = Tiled.of(0, 3, 3).symmetric(1, 2).zeros(world, FLOAT64);
          assertArrayEquals(new long[] {5, 0}, empty.reshape(5, 0).toDense().shape());
          Tensor one = Tiled.of(1, 1).symmetric(0, 1).fromFunction(world, _ -> 7);
          assertEquals(7, one.reshape().toDouble());
          assertThrows(IllegalArgumentException.class, () -> one.reshape(2));
        });
  }

  private static long[] anyShape(SplittableRandom random, long size) {
    long[] shape = new long[random.nextInt(1, 5)];
    Arrays.fill(shape, 1);
    long rest = size;
    for (long prime = 2; rest > 1; prime++) {
      for (; rest % prime == 0; rest /= prime) {
        shape[random.nextInt(shape.length)] *= prime;
      }
    }
    return shape;
  }
}
