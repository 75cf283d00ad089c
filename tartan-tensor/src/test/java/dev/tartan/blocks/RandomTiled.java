package dev.tartan.blocks;

import dev.tartan.Elementwise;
import dev.tartan.Tensor;
import dev.tartan.Tiled;
import dev.tartan.World;
import dev.tartan.array.DType;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Seeded structures, and tensors that have them. All ranks draw the same. */
final class RandomTiled {
  private RandomTiled() {}

  /** Labels in any order: integers, integers modulo 3, or pairs of both. */
  static Tiled sectors(SplittableRandom random, long... shape) {
    int[] moduli = new int[][] {{0}, {3}, {0, 2}}[random.nextInt(3)];
    Tiled tiled = Tiled.of(shape).moduli(moduli).charge(random.ints(moduli.length, 0, 2).toArray());
    for (int axis = 0; axis < shape.length; axis++) {
      int[][] labels = new int[(int) shape[axis]][];
      Arrays.setAll(labels, _ -> random.ints(moduli.length, -1, 2).toArray());
      tiled = tiled.sectors(axis, random.nextBoolean() ? 1 : -1, labels);
    }
    return tiled;
  }

  static Tiled blocks(SplittableRandom random, long... shape) {
    long[][] sizes = new long[shape.length][];
    for (int axis = 0; axis < shape.length; axis++) {
      long extent = shape[axis];
      long size = random.nextLong(1, 2 + extent / 2);
      sizes[axis] =
          IntStream.range(0, (int) Math.ceilDiv(extent, size))
              .mapToLong(block -> Math.min(size, extent - block * size))
              .toArray();
    }
    int[][] blocks = new int[random.nextInt(1, 6)][];
    Arrays.setAll(
        blocks, _ -> Arrays.stream(sizes).mapToInt(s -> random.nextInt(s.length)).toArray());
    return Tiled.of(shape).blocks(sizes, blocks);
  }

  static Tiled sectorsOrBlocks(SplittableRandom random, long... shape) {
    return random.nextInt(3) == 0 ? blocks(random, shape) : sectors(random, shape);
  }

  static Tensor tensor(World world, SplittableRandom random, Tiled tiled, DType dtype) {
    long[] shape = tiled.zeros(world, dtype).shape();
    Tensor values = world.random(random.nextLong()).normal(shape);
    if (dtype.isComplex()) {
      values = Elementwise.complex(values, world.random(random.nextLong()).normal(shape));
    }
    return tiled.project(values.astype(dtype));
  }
}
