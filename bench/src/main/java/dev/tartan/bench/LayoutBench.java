package dev.tartan.bench;

import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.array.NdArray;
import java.io.IOException;

/** Moves a matrix between splits, alone and inside an addition. */
final class LayoutBench implements Suite {
  private static final long N = 4096;

  @Override
  public void run(World world, String name, Stopwatch watch) throws IOException {
    switch (name) {
      case "resplit-rows-to-columns" -> {
        Tensor rows = numbered(world, 0);
        watch.measure(() -> rows.resplit(1), LayoutBench::checksum);
      }
      case "resplit-columns-to-rows" -> {
        Tensor columns = numbered(world, 1);
        watch.measure(() -> columns.resplit(0), LayoutBench::checksum);
      }
      case "mixed-split-add" -> {
        Tensor rows = numbered(world, 0);
        Tensor columns = numbered(world, 1);
        watch.measure(() -> rows.add(columns), LayoutBench::checksum);
      }
      default -> throw new IllegalArgumentException("no case " + name);
    }
  }

  private static Tensor numbered(World world, int axis) {
    return world.split(axis).fromFunction(index -> (double) (index[0] * N + index[1]), N, N);
  }

  /** This rank's shard, weighted by position so that a misplaced element shows. */
  private static double checksum(Tensor result) {
    NdArray shard = result.local().reshape(-1);
    double sum = 0;
    for (long i = 0; i < shard.size(); i++) {
      sum += shard.getDouble(i) * (double) (i % 7);
    }
    return sum;
  }
}
